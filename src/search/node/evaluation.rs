//! A node's static evaluation, and whether it is improving.

use super::state::Node;
use crate::cpu::Cpu;
use crate::eval::MAX_EVALUATION;
use crate::search::score::{self, Bound, Score};
use crate::search::thread::SearchThread;
use crate::search::tt::TtEntry;

/// A larger change is material changing hands, and says no more.
const MAX_IMPROVEMENT: Score = 600;
/// What a desperado's deficit is divided by. Its checks often outlast any search.
const DESPERADO_SHRINK: Score = 16;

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
                    self.tt.store(node.tt_key, entry);
                }
            }
            let correction = self.corrections.get(&self.tune, node.board, &node.recent);
            node.eval = self.corrected_evaluation(node.board, node.raw_eval, correction);
            if node.desperado {
                node.eval = node.eval.max(node.eval / DESPERADO_SHRINK);
            }
            node.doubt = correction.abs();
            let TtEntry { score, bound, .. } = node.tt;
            let informed = bound.settles(score, node.eval) && !score::is_decisive(score);
            node.estimate = if informed { score } else { node.eval };
        }
        self.frame(0).eval = node.eval;
        node.improvement = self.improvement(node);
    }

    /// The same for quiescence. No evaluation reaches a window of proven scores, so there the
    /// nearest that one could be is as good.
    #[inline(always)]
    pub(super) fn evaluate_if_needed(&mut self, node: &mut Node) {
        if score::is_win(node.alpha) || score::is_loss(node.beta) {
            node.raw_eval = node.tt.eval;
            node.eval = MAX_EVALUATION * node.beta.signum();
            node.estimate = node.eval;
        } else {
            self.evaluate(node);
        }
    }

    /// The singular test searches a node again, and its frame is still there.
    #[inline(always)]
    pub(super) fn recall_evaluation(&mut self, node: &mut Node) {
        (node.eval, node.estimate) = (self.frame(0).eval, self.frame(0).eval);
        node.tt_pv = self.frame(0).tt_pv;
        node.improvement = self.improvement(node);
    }

    #[inline(always)]
    fn improvement(&mut self, node: &Node) -> Score {
        let last = self.frame(-2).eval;
        let earlier = if last == score::NONE { self.frame(-4).eval } else { last };
        match (node.board.in_check(), earlier) {
            (true, _) => 0,
            // With nothing to compare with, prune as warily as if it had improved.
            (false, score::NONE) => 1,
            _ => (node.eval - earlier).clamp(-MAX_IMPROVEMENT, MAX_IMPROVEMENT),
        }
    }
}
