//! Correction history: how far the search has disagreed with the network in similar positions.

use bytemuck::Zeroable;
use shakmaty::Color;

use super::ordering::{HistoryScore, Recent};
use super::{Score, Tunables};
use crate::board::Board;
use crate::cpu::memory::prefetch;

const SLOTS: usize = 16_384;

/// The ways in which positions can be alike: their pawns, White's pieces, Black's pieces, and the
/// last two moves.
const LIKENESSES: usize = 4;

#[derive(Zeroable)]
pub(super) struct Corrections([[[HistoryScore; 2]; SLOTS]; LIKENESSES]);

#[inline(always)]
fn slots(board: &Board, recent: &Recent) -> [usize; LIKENESSES] {
    [
        board.pawn_key() as usize % SLOTS,
        board.non_pawn_key(Color::White) as usize % SLOTS,
        board.non_pawn_key(Color::Black) as usize % SLOTS,
        (recent[1].index() * 769 + recent[0].index()) % SLOTS,
    ]
}

impl Corrections {
    #[inline(always)]
    pub fn prefetch(&self, board: &Board, recent: &Recent) {
        for (table, slot) in self.0.iter().zip(slots(board, recent)) {
            prefetch(&table[slot]);
        }
    }

    /// What to add to the network's score.
    #[inline(always)]
    pub fn get(&self, tune: &Tunables, board: &Board, recent: &Recent) -> Score {
        let slots = slots(board, recent);
        let record =
            |likeness: usize| self.0[likeness][slots[likeness]][board.turn() as usize].get();
        let weighted = record(0) * tune.correction_pawn()
            + (record(1) + record(2)) * tune.correction_non_pawn()
            + record(3) * tune.correction_recent_moves();
        weighted / 16_384
    }

    /// Learns that a search of `depth` came out `error` above the corrected evaluation.
    #[inline(always)]
    pub fn learn(
        &mut self,
        tune: &Tunables,
        board: &Board,
        recent: &Recent,
        error: Score,
        depth: i32,
    ) {
        let bonus = error * depth * tune.correction_rate() / 16;
        for (table, slot) in self.0.iter_mut().zip(slots(board, recent)) {
            table[slot][board.turn() as usize].reward(bonus);
        }
    }
}
