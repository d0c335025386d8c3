//! What a score goes through between the network and the `info` line.
//!
//! The position alone gives the *raw* evaluation, which the TT keeps:
//!
//! 1. The NNUE's output, plus the relation network's (`Evaluator::evaluate`).
//! 2. A mop-up ending has a score of its own instead, and a drawish one shrinks (`eval/endings.rs`).
//!
//! The search's own state makes of that the *corrected* evaluation, which prunes and stands pat:
//!
//! 3. Optimism leans it towards the side that leads at the root.
//! 4. It fades as the fifty-move rule nears.
//! 5. Correction history adds what searches found in similar positions (`correction.rs`).
//! 6. A side that can check until it is stalemated is hardly behind (`node/evaluation.rs`).
//!
//! The tree backs that up to the root, beside mates, table results, and draws at `Contempt`. Then:
//!
//! 7. What the tables or the rules prove of the root overrules the search (`engine/report.rs`).
//! 8. The network's `WdlModel` turns it into centipawns and chances (the same file).
//!
//! A review alone goes on, from those centipawns to pawns (`PawnScale`).

use super::score::{MAX_UNPROVEN, Score};
use super::thread::SearchThread;
use crate::board::Board;
use crate::cpu::Cpu;
use crate::eval::{mop_up_score, shrink_if_drawish};

impl<C: Cpu> SearchThread<'_, C> {
    /// The position's own evaluation, which does not depend on the path to it.
    #[inline(always)]
    pub fn raw_evaluation(&mut self, board: &Board) -> Score {
        match mop_up_score(board) {
            Some(score) => score,
            None => shrink_if_drawish(board, self.evaluator.evaluate(self.cpu, board)),
        }
    }

    /// `raw` at this place in the tree. Optimism goes with the pieces, so the leader keeps them
    /// on, and the other side trades.
    #[inline(always)]
    pub fn corrected_evaluation(&self, board: &Board, raw: Score, correction: Score) -> Score {
        let optimism = self.for_mover(self.optimism) * board.occupied().count() as Score / 32;
        let fade = self.tune.fifty_move_fade() * board.halfmove_clock().min(100) as Score;
        let faded = (raw + optimism) * (1024 - fade) / 1024;
        (faded + correction).clamp(-MAX_UNPROVEN, MAX_UNPROVEN)
    }
}
