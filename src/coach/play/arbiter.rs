//! The arbiter of touch-move: remembers what the player has touched in this turn.

use shakmaty::{Chess, Move, Position, Square};

use super::notice::Notice;
use super::touch::Touches;
use crate::rules::words::PlacedPiece;

/// In a game without touch-move it sees no touches, and so objects to nothing.
#[derive(Default)]
pub struct Arbiter {
    pub touches: Touches,
    /// The player has said "j'adoube", and has not yet touched anything since.
    is_adjusting: bool,
}

impl Arbiter {
    /// Hears "j'adoube", perhaps with the squares meant.
    pub fn adjust(&mut self, position: &Chess, squares: &[Square]) -> Notice {
        self.is_adjusting = true;
        if squares.is_empty() {
            Notice::NextTouchFree(self.touches.duty(position))
        } else {
            self.touch(position, squares)
        }
    }

    /// Sees the player touch the pieces on `squares`, in order.
    pub fn touch(&mut self, position: &Chess, squares: &[Square]) -> Notice {
        let board = position.board();
        if let Some(&empty) = squares.iter().find(|&&at| !board.occupied().contains(at)) {
            return Notice::NoPiece(empty);
        }
        let pieces = PlacedPiece::all(board, squares.iter().copied());
        if std::mem::take(&mut self.is_adjusting) {
            return Notice::Adjusted(pieces, self.touches.duty(position));
        }
        self.bind(&pieces);
        Notice::Touched(pieces, self.touches.duty(position))
    }

    /// Counts `pieces` as touched, whatever was said before.
    pub fn bind(&mut self, pieces: &[PlacedPiece]) {
        self.is_adjusting = false;
        pieces.iter().for_each(|&piece| self.touches.add(piece));
    }

    /// Why the legal move `m` may not be played, if it may not.
    pub fn objection(&self, position: &Chess, m: Move) -> Option<Notice> {
        let (is_rook_first, duty) = (self.touches.bars_castling(m), self.touches.duty(position));
        let is_allowed = self.touches.allowed(position).contains(&m);
        (!is_allowed).then_some(Notice::Objection { is_rook_first, duty })
    }
}
