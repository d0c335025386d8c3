//! Correction history: how far the search has disagreed with the network in similar positions.
//!
//! All threads share it, without a lock. A race loses one small update.

use std::sync::atomic::AtomicI16;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Zeroable;
use shakmaty::Color;

use super::ordering::{Recent, with_gravity};
use super::score::Score;
use super::tunables::Tunables;
use crate::board::Board;
use crate::cpu::memory::prefetch;

const SLOTS: usize = 16_384;

/// The ways in which positions can be alike: their pawns, White's pieces, Black's pieces, and the
/// last move together with the one 2 or 4 plies ago.
const LIKENESSES: usize = 5;

/// What the threads of a search have learned of the network's errors.
#[derive(Zeroable)]
pub struct Corrections([[[AtomicI16; 2]; SLOTS]; LIKENESSES]);

impl Corrections {
    #[inline(always)]
    fn cells(&self, board: &Board, recent: &Recent) -> [&AtomicI16; LIKENESSES] {
        let cell = |table: usize, key: usize| &self.0[table][key % SLOTS][board.turn() as usize];
        [
            cell(0, board.pawn_key() as usize),
            cell(1, board.non_pawn_key(Color::White) as usize),
            cell(2, board.non_pawn_key(Color::Black) as usize),
            cell(3, recent[1].index() * 3079 + recent[0].index()),
            cell(4, recent[2].index() * 3079 + recent[0].index()),
        ]
    }

    pub(super) fn clear(&self) {
        self.0.as_flattened().as_flattened().iter().for_each(|cell| cell.store(0, Relaxed));
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, board: &Board, recent: &Recent) {
        for cell in self.cells(board, recent) {
            prefetch(cell);
        }
    }

    /// What to add to the network's score.
    #[inline(always)]
    pub(super) fn get(&self, tune: &Tunables, board: &Board, recent: &Recent) -> Score {
        let cells = self.cells(board, recent);
        let error = |likeness: usize| i32::from(cells[likeness].load(Relaxed));
        let weighted = error(0) * tune.correction_pawn()
            + (error(1) + error(2)) * tune.correction_non_pawn()
            + error(3) * tune.correction_recent_moves()
            + error(4) * tune.correction_earlier_moves();
        weighted / 16_384
    }

    /// Moves every likeness of the position by `bonus`.
    #[inline(always)]
    pub(super) fn learn(&self, board: &Board, recent: &Recent, bonus: i32) {
        for cell in self.cells(board, recent) {
            cell.store(with_gravity(cell.load(Relaxed), bonus), Relaxed);
        }
    }
}
