//! A node's static evaluation, and whether it is improving.

use super::state::Node;
use crate::board::Board;
use crate::cpu::Cpu;
use crate::eval::{bare_king_score, shrink_if_drawish};
use crate::search::score::{self, Bound, MAX_UNPROVEN, Score};
use crate::search::thread::SearchThread;
use crate::search::tt::TtEntry;

impl<C: Cpu> SearchThread<'_, C> {
    /// Fills in the node's evaluations.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, node: &mut Node) {
        if !node.board.in_check() {
            node.raw_eval = node.tt.eval;
            if node.raw_eval == score::NONE {
                node.raw_eval = self.raw_evaluation(node.board);
                // Most nodes are pruned before they store a result.
                if node.tt.bound == Bound::None {
                    let entry =
                        TtEntry { eval: node.raw_eval, tt_pv: node.tt_pv, ..TtEntry::UNKNOWN };
                    self.tt.store(node.board.key(), entry);
                }
            }
            let (eval, correction) = self.corrected(node.board, node.raw_eval);
            let TtEntry { score, bound, .. } = node.tt;
            let informed = bound.settles(score, eval) && !score::is_decisive(score);
            (node.eval, node.doubt) = (eval, correction.abs());
            node.estimate = if informed { score } else { eval };
        }
        self.frame(0).eval = node.eval;
        node.improving = self.is_improving(node);
    }

    /// The singular test searches a node again, and its frame is still there.
    #[inline(always)]
    pub(super) fn recall_evaluation(&mut self, node: &mut Node) {
        (node.eval, node.estimate) = (self.frame(0).eval, self.frame(0).eval);
        node.tt_pv = self.frame(0).tt_pv;
        node.improving = self.is_improving(node);
    }

    #[inline(always)]
    fn is_improving(&mut self, node: &Node) -> bool {
        let last = self.frame(-2).eval;
        let earlier = if last == score::NONE { self.frame(-4).eval } else { last };
        !node.board.in_check() && (earlier == score::NONE || node.eval > earlier)
    }

    /// The position's own evaluation, which does not depend on the path to it.
    #[inline(always)]
    pub fn raw_evaluation(&mut self, board: &Board) -> Score {
        match bare_king_score(board) {
            Some(score) => score,
            None => shrink_if_drawish(board, self.evaluator.evaluate(self.cpu, board)),
        }
    }

    /// `raw`, fading as the fifty-move rule nears, plus the correction; and that correction.
    #[inline(always)]
    pub(super) fn corrected(&mut self, board: &Board, raw: Score) -> (Score, Score) {
        let recent = self.recent(0);
        let correction = self.corrections.get(&self.tune, board, &recent);
        let faded = raw * (256 - board.halfmove_clock().min(100) as Score) / 256;
        ((faded + correction).clamp(-MAX_UNPROVEN, MAX_UNPROVEN), correction)
    }
}
