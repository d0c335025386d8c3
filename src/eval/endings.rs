//! The endings that are judged by hand, because games teach the network little of them.
//!
//! - Mop-up: driving a king to the edge. The network is trained on winning chances, so to it all
//!   such positions look alike, and it would give a shallow search nothing to steer by.
//! - Endings in which a lead seldom wins. They are rare, and the network goes by the material.

use shakmaty::{Bitboard, Color, File, Role, Square};

use crate::board::{Board, exchange_value};

const WON: i32 = 2500;

/// What outweighs a lone defender whatever the squares: a queen against a rook, but not a piece.
const CRUSHING_LEAD: i32 = 500;

/// What a drawish lead is divided by. Some is left, so that the leader still sets problems.
const SHRINK: i32 = 16;

/// The mover's score, if one side has at most a piece beside its king, and is being hunted down.
#[inline(always)]
pub fn mop_up_score(board: &Board) -> Option<i32> {
    let is_outnumbered = |side| board.by_color(side).count() <= 2;
    if is_outnumbered(Color::White) || is_outnumbered(Color::Black) {
        bare_king_score(board).or_else(|| lone_defender_score(board))
    } else {
        None
    }
}

/// The defender falls once its king is cornered and it has to leave that king's side.
#[cold]
fn lone_defender_score(board: &Board) -> Option<i32> {
    let lead = board.material_lead(board.turn());
    let winner = if lead > 0 { board.turn() } else { !board.turn() };
    let (hunter, prey) = (board.king(winner), board.king(!winner));
    let defender = board.by_color(!winner).without(prey).single_square()?;
    let heavy = (board.by_role(Role::Rook) | board.by_role(Role::Queen)) & board.by_color(winner);
    if lead.abs() < CRUSHING_LEAD || board.by_role(Role::Pawn).any() || heavy.is_empty() {
        return None;
    }
    let score = 3 * lead.abs() / 2
        + 40 * cornering(prey)
        + 20 * (14 - walking_distance(hunter, prey))
        + 10 * defender.distance(prey) as i32;
    Some(score.min(WON) * lead.signum())
}

/// The mover's score, if one king is bare and the other side's pieces can force mate.
#[inline(always)]
pub fn bare_king_score(board: &Board) -> Option<i32> {
    let is_armed = |color| board.by_color(color).more_than_one();
    if is_armed(board.turn()) && is_armed(!board.turn()) { None } else { mating_score(board) }
}

#[cold]
fn mating_score(board: &Board) -> Option<i32> {
    let mover_wins = board.by_color(board.turn()).more_than_one();
    let winner = if mover_wins { board.turn() } else { !board.turn() };
    let (hunter, prey) = (board.king(winner), board.king(!winner));
    let bishops = board.by_role(Role::Bishop);
    let dark_bishop = bishops.intersects(Bitboard::DARK_SQUARES);

    let cornered = if (board.by_role(Role::Rook) | board.by_role(Role::Queen)).any()
        || (dark_bishop && bishops.intersects(Bitboard::LIGHT_SQUARES))
    {
        40 * cornering(prey)
    } else if bishops.any() && board.by_role(Role::Knight).any() {
        // Mate is possible only in the corners that the bishop can reach.
        let seen = if dark_bishop { prey } else { prey.flip_horizontal() };
        80 * (7 - seen.file() as i32 - seen.rank() as i32).abs()
    } else {
        return None;
    };
    let material = board.material(winner).min(5000);
    let score = WON + material + cornered + 20 * (14 - walking_distance(hunter, prey));
    Some(if mover_wins { score } else { -score })
}

/// From 0 in the centre to 6 in a corner.
fn cornering(king: Square) -> i32 {
    let steps_to_edge = |coordinate: i32| coordinate.min(7 - coordinate);
    6 - steps_to_edge(king.file() as i32) - steps_to_edge(king.rank() as i32)
}

fn walking_distance(a: Square, b: Square) -> i32 {
    (a.file().distance(b.file()) + a.rank().distance(b.rank())) as i32
}

/// The mover's `score`, nearer to zero if the side that it favours can hardly win.
#[inline(always)]
pub fn shrink_if_drawish(board: &Board, score: i32) -> i32 {
    let leader = if score > 0 { board.turn() } else { !board.turn() };
    let pawns = board.pieces(leader, Role::Pawn);
    let on_one_edge = [File::A, File::H].iter().any(|&file| pawns.is_subset(file));
    if on_one_edge && is_drawish(board, leader) { score / SHRINK } else { score }
}

/// For a `leader` whose pawns, if it has any, are all on one rook's file.
#[cold]
fn is_drawish(board: &Board, leader: Color) -> bool {
    let pieces = |side| board.by_color(side) & !board.by_role(Role::Pawn).with(board.king(side));
    let only = |role| pieces(leader) == board.pieces(leader, role);
    let Some(pawn) = board.pieces(leader, Role::Pawn).first() else {
        let pawns = board.by_role(Role::Pawn).count() as i32 * exchange_value(Role::Pawn);
        let small_lead = board.material_lead(leader) + pawns <= exchange_value(Role::Bishop);
        return pieces(leader).count() <= 2
            && (small_lead || only(Role::Knight) || pawn_holds_queen(board, leader));
    };
    // Only a bishop of the corner's colour can drive the king out of it.
    let corner = Square::from_coords(pawn.file(), (!leader).backrank());
    let its_colour =
        if corner.is_dark() { Bitboard::DARK_SQUARES } else { Bitboard::LIGHT_SQUARES };
    only(Role::Bishop)
        && pieces(leader).is_disjoint(its_colour)
        && board.king(!leader).distance(corner) <= 1
}

/// A guarded pawn on a7 or c7 seldom loses to a lone queen, as the way to win it is stalemate.
fn pawn_holds_queen(board: &Board, leader: Color) -> bool {
    let rook_and_bishop_pawns = Bitboard(0xa5 << leader.fold_wb(8, 48));
    let is_beside = |side, pawn| board.king(side).distance(pawn) == 1;
    let pawn = (board.by_role(Role::Pawn) & rook_and_bishop_pawns).first();
    board.occupied().count() == 4
        && board.pieces(leader, Role::Queen).any()
        && pawn.is_some_and(|pawn| is_beside(!leader, pawn) && !is_beside(leader, pawn))
}
