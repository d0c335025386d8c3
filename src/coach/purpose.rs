//! What a move achieves, as a teacher would put it.
//!
//! Each purpose is a fact about the board or the engine's line. It need not be why the engine
//! likes the move.

use std::fmt;

use shakmaty::{Bitboard, Board, Chess, Color, Move, Position, Role, Square, attacks};

use super::analyst::{Opinion, ahead};
use super::cause::material::{Continuation, value};
use super::explain::pawn_endings::{Opposition, races};
use super::judge::Evaluation;
use super::king::{mate_in_one, mate_threat, pins, victim};
use crate::rules::dead::is_dead;
use crate::rules::words::{PlacedPiece, list, role_name};
use crate::rules::{Ending, Game, san};

/// No more purposes are given for one move.
const MOST_PURPOSES: usize = 2;
/// A pawn won later than so many plies is too far off to be the point of a move.
const HORIZON: usize = 5;
/// The last move number at which development and the centre are the point.
const OPENING_MOVES: u32 = 15;
/// The longest mate that is spelled out, in moves.
const LONGEST_MATE_SHOWN: u32 = 4;

/// One thing that a move achieves. It displays as a predicate: "develops the knight".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Purpose {
    Ends(Ending),
    LeavesDeadPosition,
    /// In so many moves, this one included, by this line.
    ForcesMate(u32, String),
    OnlyMove,
    Recaptures(Square),
    WinsPiece(PlacedPiece),
    /// These spoils, by this line.
    WinsMaterial(String, String),
    Takes(PlacedPiece),
    /// Gives the first for the second.
    Trades(Role, Role),
    Promotes(Role),
    AnswersCheck,
    /// By this move.
    StopsMate(String),
    ThreatensMate(String),
    Escapes(Role),
    Protects(PlacedPiece),
    Forks(Vec<PlacedPiece>),
    Pins(PlacedPiece),
    Castles,
    Develops(Role),
    Attacks(PlacedPiece),
    ContestsCentre,
    FreesBishop(Square),
    TakesOpenFile,
    PushesPassedPawn,
    TakesOpposition,
    CentralisesKing,
}

impl Purpose {
    /// The main purposes of the legal move `m`, after which the engine's opinion is `after`.
    pub fn find(game: &Game, m: Move, after: &Opinion) -> Vec<Self> {
        let position = game.position();
        let mut next = game.as_at(game.plies());
        if next.push(m).is_err() {
            return Vec::new();
        }
        let line: Vec<Move> = [m].into_iter().chain(after.line.iter().copied()).collect();
        if let Some(ending) = next.outcome() {
            return vec![Self::Ends(ending)];
        }
        if is_dead(next.position()) {
            return vec![Self::LeavesDeadPosition];
        }
        if let Evaluation::Mate(winner, moves) = after.evaluation
            && winner == position.turn()
        {
            return vec![Self::ForcesMate(moves + 1, spell(position, &line))];
        }
        if position.legal_moves().len() == 1 {
            return vec![Self::OnlyMove];
        }
        let mut found = Vec::from_iter(m.promotion().map(Self::Promotes));
        found.extend(material(game, &line));
        // What a piece attacks for one ply, before it is taken, is of no interest.
        if !matches!(found.last(), Some(Self::Trades(..) | Self::WinsMaterial(..))) {
            found.extend(tactics(game, m, &next));
            found.extend(strategy(position, m, next.position()));
        }
        found.truncate(MOST_PURPOSES);
        found
    }

    /// What the legal move `m` takes and threatens, with no word on what comes of it.
    pub fn on_the_board(game: &Game, m: Move) -> Vec<Self> {
        let taken = victim(m).and_then(|at| PlacedPiece::at(game.position().board(), at));
        let (next, position) = (ahead(game, &[m]), game.position());
        let found = taken.map(Self::Takes).into_iter().chain(tactics(game, m, &next));
        found
            .chain(strategy(position, m, next.position()))
            .filter(|it| *it != Self::AnswersCheck)
            .take(MOST_PURPOSES)
            .collect()
    }
}

/// Legal moves in a row, in SAN.
pub fn spell(position: &Chess, line: &[Move]) -> String {
    let mut position = position.clone();
    let spell = |&m: &Move| {
        let text = san(&position, m);
        position.play_unchecked(m);
        text
    };
    line.iter().map(spell).collect::<Vec<_>>().join(" ")
}

/// What the first move of `line` has won or traded, once the captures are over.
fn material(game: &Game, line: &[Move]) -> Option<Purpose> {
    let (position, m) = (game.position(), line[0]);
    let last = game.moves().last().copied().flatten();
    if m.is_capture() && last.is_some_and(|last| last.is_capture() && last.to() == m.to()) {
        return Some(Purpose::Recaptures(m.to()));
    }
    let (us, taken) =
        (position.turn(), victim(m).and_then(|at| PlacedPiece::at(position.board(), at)));
    let is_taken_back = line.get(1).is_some_and(|reply| reply.to() == m.to());
    let sequel = Continuation::new(game, line);
    let gain = sequel.direct_gain(us).filter(|gain| gain.points > 1 || gain.plies <= HORIZON);
    match (gain, taken) {
        (Some(gain), Some(taken)) if gain.plies == 1 => Some(Purpose::WinsPiece(taken)),
        (Some(gain), _) if !line[..gain.plies].iter().any(|m| m.is_promotion()) => {
            let spoils = sequel.spoils(us, gain.plies).describe("");
            Some(Purpose::WinsMaterial(spoils, spell(position, &line[..gain.plies])))
        }
        (None, Some(taken)) if is_taken_back && value(taken.role) <= value(m.role()) => {
            Some(Purpose::Trades(m.role(), taken.role))
        }
        (_, taken) => taken.map(Purpose::Takes),
    }
}

/// The threats that `m` meets and makes.
fn tactics(game: &Game, m: Move, next: &Game) -> Vec<Purpose> {
    let (position, us) = (game.position(), game.position().turn());
    let (before, after) = (position.board(), next.position().board());
    let mut found = Vec::from_iter(position.is_check().then_some(Purpose::AnswersCheck));
    if mate_in_one(next.position()).is_none() {
        found.extend(mate_threat(position).map(Purpose::StopsMate));
    }
    found.extend(mate_threat(next.position()).map(Purpose::ThreatensMate));

    let (was_loose, is_loose) = (en_prise(before, us), en_prise(after, us));
    let is_safe = !is_loose.contains(m.to()) && !m.is_castle();
    if is_safe && !m.is_capture() && m.from().is_some_and(|from| was_loose.contains(from)) {
        found.push(Purpose::Escapes(m.role()));
    }
    let protected = was_loose & !is_loose & after.attacks_from(m.to());
    found.extend(PlacedPiece::all(after, protected).pop().map(Purpose::Protects));

    let newly_loose = en_prise(after, !us) & !en_prise(before, !us);
    let targets = after.attacks_from(m.to()) & (newly_loose | after.by_piece((!us).king()));
    let old_pins = pins(position, !us);
    let pin = pins(next.position(), !us)
        .into_iter()
        .find(|pin| pin.by.square == m.to() && old_pins.iter().all(|old| old.shield != pin.shield));
    found.extend(match (&PlacedPiece::all(after, targets)[..], pin) {
        _ if !is_safe => None,
        (both @ [_, _, ..], _) => Some(Purpose::Forks(both.to_vec())),
        (_, Some(pin)) if pin.shield.role != Role::Pawn => Some(Purpose::Pins(pin.shield)),
        (&[target], _) if target.role != Role::King => Some(Purpose::Attacks(target)),
        _ => None,
    });
    found
}

/// The rule of thumb that `m` follows.
fn strategy(position: &Chess, m: Move, next: &Chess) -> Option<Purpose> {
    let (board, us, from, to) = (position.board(), position.turn(), m.from()?, m.to());
    let pieces = board.occupied() & !board.pawns() & !board.kings();
    let is_opening = position.fullmoves().get() <= OPENING_MOVES && pieces.count() >= 10;
    let off_centre =
        |square: Square| Bitboard::CENTER.into_iter().map(|c| c.distance(square)).min();
    let is_open = |square: Square| (board.pawns() & square.file()).is_empty();
    match m.role() {
        _ if m.is_castle() => Some(Purpose::Castles),
        role @ (Role::Knight | Role::Bishop) if is_opening && from.rank() == us.backrank() => {
            Some(Purpose::Develops(role))
        }
        Role::Pawn if is_opening && !m.is_capture() => {
            if attacks::pawn_attacks(us, to).with(to).intersects(Bitboard::CENTER) {
                return Some(Purpose::ContestsCentre);
            }
            let at_home = position.our(Role::Bishop) & us.backrank();
            let freed = at_home & attacks::bishop_attacks(from, Bitboard::FULL);
            freed.first().map(Purpose::FreesBishop)
        }
        Role::Pawn => {
            let is_passed = races(next).iter().any(|race| race.pawn.square == to);
            is_passed.then_some(Purpose::PushesPassedPawn)
        }
        Role::Rook if is_open(to) && !is_open(from) && board.pawns().count() >= 8 => {
            Some(Purpose::TakesOpenFile)
        }
        Role::King if pieces.is_empty() && Opposition::of(next).is_some() => {
            Some(Purpose::TakesOpposition)
        }
        Role::King if pieces.count() <= 4 && off_centre(to) < off_centre(from) => {
            Some(Purpose::CentralisesKing)
        }
        _ => None,
    }
}

/// What `color` has that is attacked, and either undefended or worth more than its attacker.
fn en_prise(board: &Board, color: Color) -> Bitboard {
    let is_loose = |placed: &PlacedPiece| {
        let attackers = |side| board.attacks_to(placed.square, side, board.occupied());
        let is_lesser = |from| board.role_at(from).map(value) < Some(value(placed.role));
        attackers(!color).into_iter().any(|from| attackers(color).is_empty() || is_lesser(from))
    };
    let all = PlacedPiece::all(board, board.by_color(color) & !board.kings());
    all.into_iter().filter(is_loose).map(|placed| placed.square).collect()
}

impl fmt::Display for Purpose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Purpose::*;
        match self {
            Ends(Ending::Checkmate(_)) => write!(f, "gives checkmate"),
            Ends(draw) => write!(f, "draws the game by {draw}"),
            ForcesMate(moves @ ..=LONGEST_MATE_SHOWN, line) => {
                write!(f, "forces mate in {moves} ({line})")
            }
            ForcesMate(moves, _) => write!(f, "forces mate in {moves}"),
            LeavesDeadPosition => write!(f, "draws the game, as now neither side can ever mate"),
            OnlyMove => write!(f, "is the only legal move"),
            Recaptures(square) => write!(f, "recaptures on {square}"),
            WinsPiece(piece) => write!(f, "wins {piece}"),
            WinsMaterial(spoils, line) => write!(f, "wins {spoils} ({line})"),
            Takes(piece) => write!(f, "takes {piece}"),
            Trades(given, taken) if given == taken => write!(f, "trades {}s", role_name(*given)),
            Trades(given, taken) => {
                write!(f, "trades a {} for a {}", role_name(*given), role_name(*taken))
            }
            Promotes(role) => write!(f, "makes a {}", role_name(*role)),
            AnswersCheck => write!(f, "answers the check"),
            StopsMate(mate) => write!(f, "stops the threat of {mate}"),
            ThreatensMate(mate) => write!(f, "threatens {mate}"),
            Escapes(role) => write!(f, "takes the {} out of danger", role_name(*role)),
            Protects(piece) => write!(f, "protects {piece}"),
            Forks(pieces) => write!(f, "forks {}", list(pieces, "and")),
            Pins(piece) => write!(f, "pins {piece}"),
            Castles => write!(f, "gets the king out of the centre"),
            Develops(role) => write!(f, "develops the {}", role_name(*role)),
            Attacks(piece) => write!(f, "attacks {piece}"),
            ContestsCentre => write!(f, "fights for the centre"),
            FreesBishop(square) => write!(f, "opens a way for the bishop on {square}"),
            TakesOpenFile => write!(f, "puts the rook on an open file"),
            PushesPassedPawn => write!(f, "advances a passed pawn"),
            TakesOpposition => write!(f, "takes the opposition"),
            CentralisesKing => write!(f, "brings the king towards the centre"),
        }
    }
}
