//! King and pawn against king, so that a rule of thumb can be held against the truth.

use shakmaty::{Chess, Color, Position};

use crate::coach::bitbase;

/// Any won position reaches its next pawn move within this many plies.
pub const LONGEST_WAIT: u32 = 22;

/// A position of king and pawn against king, far enough from the 50-move rule to ignore it.
#[derive(Clone, Copy, Debug)]
pub struct Kpk {
    /// The side with the pawn.
    pub strong: Color,
    /// Whether the pawn wins with best play.
    pub is_won: bool,
    /// Whether it would win with the other side to move; `None` if a king is in check.
    pub is_won_after_pass: Option<bool>,
}

impl Kpk {
    /// `position`, if it is of this kind.
    pub fn of(position: &Chess) -> Option<Self> {
        let board = position.board();
        let pawn = board.pawns().single_square().filter(|_| board.occupied().count() == 3)?;
        let is_won = |position: &Chess| bitbase::winner(position).flatten().is_some();
        (position.halfmoves() <= 100 - LONGEST_WAIT).then_some(Self {
            strong: board.color_at(pawn)?,
            is_won: is_won(position),
            is_won_after_pass: position.clone().swap_turn().ok().map(|passed| is_won(&passed)),
        })
    }
}
