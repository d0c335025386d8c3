//! The safety of the kings: checks, the ways out of them, pins, and mates in one.

use shakmaty::{Bitboard, Chess, Color, Move, Position, Role, Square, attacks};

use crate::rules::words::PlacedPiece;
use crate::rules::{Reason, diagnose, fits_move_list, san};

/// The legal answers to a check.
#[derive(Debug, Default)]
pub struct WaysOut {
    /// Moves that capture a checking piece.
    pub captures: Vec<Move>,
    /// Moves that put a piece in its way.
    pub blocks: Vec<Move>,
    /// The other moves of the king.
    pub flights: Vec<Move>,
}

/// Sorts the legal moves of a side that is in check.
pub fn ways_out(position: &Chess) -> WaysOut {
    let checkers = position.checkers();
    let mut ways = WaysOut::default();
    for m in position.legal_moves() {
        if victim(m).is_some_and(|square| checkers.contains(square)) {
            ways.captures.push(m);
        } else if m.role() == Role::King {
            ways.flights.push(m);
        } else {
            ways.blocks.push(m);
        }
    }
    ways
}

/// Where the piece that `m` captures stands.
pub fn victim(m: Move) -> Option<Square> {
    match m {
        Move::EnPassant { from, to } => Some(diagnose::passed_square(from, to)),
        _ => m.is_capture().then(|| m.to()),
    }
}

/// The squares next to the mover's king that it cannot go to, each with the reason.
pub fn barred_flights(position: &Chess) -> Vec<(Square, Reason)> {
    let king = king(position, position.turn());
    let barred = |to| Some((to, diagnose::fault(position, king, to, None)?));
    attacks::king_attacks(king.square).into_iter().filter_map(barred).collect()
}

/// The king of `color`.
pub fn king(position: &Chess, color: Color) -> PlacedPiece {
    let square = position.board().king_of(color).expect("a position has both kings");
    PlacedPiece { color, role: Role::King, square }
}

/// A piece that alone shields its king from an enemy piece.
#[derive(Debug, PartialEq, Eq)]
pub struct Pin {
    /// The pinned piece.
    pub shield: PlacedPiece,
    /// The enemy piece.
    pub by: PlacedPiece,
}

/// The pins against the king of `color`.
pub fn pins(position: &Chess, color: Color) -> Vec<Pin> {
    let (board, king) = (position.board(), king(position, color).square);
    let aiming = board.attacks_to(king, !color, Bitboard::EMPTY) & board.sliders();
    let pin = |by: PlacedPiece| {
        let shield = (attacks::between(king, by.square) & board.occupied()).single_square()?;
        let shield = PlacedPiece::at(board, shield).filter(|shield| shield.color == color)?;
        Some(Pin { shield, by })
    };
    PlacedPiece::all(board, aiming).into_iter().filter_map(pin).collect()
}

/// The position after a legal move, if its moves can be listed.
pub fn after(position: &Chess, mv: Move) -> Option<Chess> {
    position.clone().play(mv).ok().filter(fits_move_list)
}

pub fn mate_in_one(position: &Chess) -> Option<Move> {
    let mates = |&mv: &Move| after(position, mv).is_some_and(|it| it.is_checkmate());
    position.legal_moves().into_iter().find(mates)
}

/// The mate that the side not to move would give, if it were, in SAN.
pub fn mate_threat(position: &Chess) -> Option<String> {
    let passed = position.clone().swap_turn().ok().filter(fits_move_list)?;
    mate_in_one(&passed).map(|mv| san(&passed, mv))
}
