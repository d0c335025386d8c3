//! Captures and threats at the start of one line that the other line lacks. These causes say what
//! happens on the board, and not how the material stands in the end.

use shakmaty::{Bitboard, Color, Position, Role};

use super::evidence::{Cause, Evidence};
use super::kind::CauseKind::*;
use super::material::{Continuation, best_capture, loose_men, value};
use crate::rules::words::{list, role_name};

/// What comes within so many plies of the other line too is not the move's doing.
const SOON: usize = 8;
/// Neither a pawn nor a tempo explains such a fall in the score.
pub const GRAVE_FALL: i32 = 550;

/// The reply takes a man that the better move keeps.
pub fn man_left(it: &Evidence) -> Option<Cause> {
    let (played, reply) = (it.played.moves[0], *it.played.moves.get(1)?);
    let (role, square) = (reply.capture()?, reply.to());
    let price = best_capture(&it.played.positions[1], Some(square));
    let is_free = price - played.capture().map_or(0, value) >= value(role).min(2);
    let falls_anyway = it.best.moves.iter().take(SOON).skip(1).step_by(2).any(|mv| {
        mv.capture() == Some(role) && [Some(square), played.from()].contains(&Some(mv.to()))
    });
    let is_trifle = role == Role::Pawn && (it.costs_a_piece() || it.fall() > GRAVE_FALL);
    let (kind, claim) = if square == played.to() {
        (UnsoundSacrifice, format!("gives up the {} for too little", role_name(role)))
    } else {
        (LeavesEnPrise, format!("leaves the {} on {square} to be taken", role_name(role)))
    };
    (is_free && !falls_anyway && !is_trifle).then(|| it.claim(kind, claim, 2))
}

/// One side's first move attacks two pieces, of which the king may be one.
pub fn fork(it: &Evidence) -> Option<Cause> {
    [!it.mover, it.mover].into_iter().find_map(|side| attack(it, side, 2))
}

/// It attacks one, which has to react.
pub fn threat(it: &Evidence) -> Option<Cause> {
    [!it.mover, it.mover].into_iter().find_map(|side| attack(it, side, 1))
}

/// One side's first move is a check that is no trade, and in the other line it does not check at once.
pub fn check(it: &Evidence) -> Option<Cause> {
    [!it.mover, it.mover].into_iter().find_map(|side| {
        let (line, other) = (it.line_for(side), it.line_for(!side));
        let ply = line.first_move_of(side);
        let checks = |line: &Continuation| ply < line.moves.len() && line.is_check(ply);
        let ways = [(AllowsThreat, "allows"), (MissesCheck, "misses the chance to give")];
        (checks(line) && !checks(other) && !line.is_trade(ply) && !line.is_trade(ply + 1))
            .then(|| it.say(side, ways, "a strong check", ply + 1))
    })
}

fn attack(it: &Evidence, side: Color, least: usize) -> Option<Cause> {
    let (line, other) = (it.line_for(side), it.line_for(!side));
    let ply = line.first_move_of(side);
    let (mv, board) = (*line.moves.get(ply)?, line.positions[ply + 1].board());
    let hit = targets(line, ply);
    let comes_anyway = (ply..other.moves.len().min(SOON)).step_by(2).any(|at| {
        (at == ply || other.moves[at].to() == mv.to()) && targets(other, at).count() >= hit.count()
    });
    let is_taken = ply + 1 < line.moves.len() && line.is_recapture(ply + 1);
    if hit.count() < least || hit.is_subset(board.kings()) || comes_anyway || is_taken {
        return None;
    }
    let name = |square| Some(format!("the {} on {square}", role_name(board.role_at(square)?)));
    let ways = [(AllowsThreat, "allows"), (MissesThreat, "misses")];
    let how = if hit.more_than_one() { "a fork of" } else { "a strong attack on" };
    let what = format!("{how} {}", list(hit.into_iter().filter_map(name), "and"));
    Some(it.say(side, ways, &what, ply + 1))
}

/// The pieces that the man which moves at `ply` newly threatens, and the king if it checks.
fn targets(line: &Continuation, ply: usize) -> Bitboard {
    let (mv, after) = (line.moves[ply], &line.positions[ply + 1]);
    let board = after.board();
    let is_at_risk = |&square: &_| {
        board.role_at(square).map_or(0, value) > value(mv.role())
            || board.attacks_to(square, after.turn(), board.occupied()).is_empty()
    };
    let attacked = board.attacks_from(mv.to()) & after.us() & !board.pawns();
    (attacked & !loose_men(&line.positions[ply], 2)).into_iter().filter(is_at_risk).collect()
}
