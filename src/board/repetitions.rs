//! What a game's past means for a move that is chosen without a search.

use std::collections::HashMap;

use super::Board;
use crate::cpu::SCALAR;

/// How often each position has occurred since the last capture or pawn move.
pub struct Repetitions(HashMap<u64, u32>);

impl Repetitions {
    /// Counts `board` and the positions before it, whose keys are given oldest first.
    pub fn new(board: &Board, earlier_keys: &[u64]) -> Self {
        let recent = earlier_keys.iter().rev().take(board.halfmove_clock() as usize);
        let mut counts = HashMap::new();
        for &key in recent.chain([&board.key()]) {
            *counts.entry(key).or_default() += 1;
        }
        Self(counts)
    }

    /// Whether any position has occurred twice.
    pub fn any(&self) -> bool {
        self.0.values().any(|&count| count > 1)
    }

    /// Whether reaching `board` would be its third occurrence.
    pub fn is_third(&self, board: &Board) -> bool {
        self.0.get(&board.key()).is_some_and(|&count| count > 1)
    }

    /// Whether the side to move on `board` can bring about a third occurrence.
    pub fn offers_third(&self, board: &Board) -> bool {
        board.legal_moves(SCALAR).into_iter().any(|reply| self.is_third(&board.play(SCALAR, reply)))
    }
}
