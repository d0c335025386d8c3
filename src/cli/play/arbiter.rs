//! The arbiter of `--touch-move`: remembers what the player touched, and counts illegal moves.

use shakmaty::{Chess, Move, Position, Square};

use crate::coach::play::touch::{Duty, Touches};
use crate::rules::words::{PlacedPiece, list};

#[derive(Default)]
pub struct Arbiter {
    pub touches: Touches,
    /// The player has said "j'adoube", and has not yet touched anything since.
    is_adjusting: bool,
    pub illegal_moves: u32,
}

impl Arbiter {
    /// Hears "j'adoube", perhaps with the squares meant. Returns what the arbiter says.
    pub fn adjust(&mut self, position: &Chess, squares: &[Square]) -> String {
        self.is_adjusting = true;
        if squares.is_empty() {
            format!("Your next touch is free.{}", self.reminder(position))
        } else {
            self.touch(position, squares)
        }
    }

    /// Sees the player touch the men on `squares`, in order. Returns what the arbiter says.
    pub fn touch(&mut self, position: &Chess, squares: &[Square]) -> String {
        if let Some(empty) = squares.iter().find(|&&at| !position.board().occupied().contains(at)) {
            return format!("There is no piece on {empty}.");
        }
        let men = PlacedPiece::all(position.board(), squares.iter().copied());
        let names = list(&men, "and");
        if std::mem::take(&mut self.is_adjusting) {
            return format!("You adjust {names}.{}", self.reminder(position));
        }
        self.bind(men);
        let duty = self.touches.duty(position);
        let why = if duty == Duty::Free { " that obliges you to nothing, so" } else { "" };
        format!("You touch {names}:{why} {duty}.")
    }

    /// Counts `men` as touched, whatever was said before.
    pub fn bind(&mut self, men: Vec<PlacedPiece>) {
        self.is_adjusting = false;
        men.into_iter().for_each(|man| self.touches.add(man));
    }

    /// The duty that stands, as a sentence to follow another; nothing if there is none.
    pub fn reminder(&self, position: &Chess) -> String {
        match self.touches.duty(position) {
            Duty::Free => String::new(),
            duty => format!(" By the touch-move rule, {duty}."),
        }
    }

    /// Why the legal move `m` may not be played, if it may not.
    pub fn objection(&self, position: &Chess, m: Move) -> Option<String> {
        if self.touches.allowed(position).contains(&m) {
            return None;
        }
        let why = if self.touches.bars_castling(m) {
            "You touched that rook before the king, so you may not castle on that side."
        } else {
            "That move is not allowed now."
        };
        Some(format!("{why}{}", self.reminder(position)))
    }

    /// A move has been completed, so the next turn starts with nothing touched.
    pub fn next_turn(&mut self) {
        *self = Self { illegal_moves: self.illegal_moves, ..Self::default() };
    }
}
