//! A node's static evaluation, and whether it is improving.

use super::state::Node;
use crate::board::Board;
use crate::cpu::Cpu;
use crate::eval::{MAX_EVALUATION, mop_up_score, shrink_if_drawish};
use crate::search::score::{self, Bound, MAX_UNPROVEN, Score};
use crate::search::thread::SearchThread;
use crate::search::tt::TtEntry;
use crate::search::tunables::Tunables;

/// A larger change is material changing hands, and says no more.
const MAX_IMPROVEMENT: Score = 600;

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
            node.eval = (self.in_context(node.board, node.raw_eval) + correction)
                .clamp(-MAX_UNPROVEN, MAX_UNPROVEN);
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

    /// The position's own evaluation, which does not depend on the path to it.
    #[inline(always)]
    pub fn raw_evaluation(&mut self, board: &Board) -> Score {
        match mop_up_score(board) {
            Some(score) => score,
            None => shrink_if_drawish(board, self.evaluator.evaluate(self.cpu, board)),
        }
    }

    /// `raw`, leaning towards the side that leads at the root, and fading with trades and as the
    /// fifty-move rule nears. So the leader keeps the pieces on, and the other side trades.
    #[inline(always)]
    fn in_context(&self, board: &Board, raw: Score) -> Score {
        let optimism = self.for_mover(self.optimism) * board.occupied().count() as Score / 32;
        let fade = self.tune.fifty_move_fade() * board.halfmove_clock().min(100) as Score;
        let lost = lost_to_trades(&self.tune, &self.job.board, board, raw);
        (raw + optimism - lost) * (1024 - fade) / 1024
    }
}

/// The same small lead wins less often with less material, which the network hardly knows.
/// Counting from the root keeps the scale of scores, and so of margins, as it is.
#[inline(always)]
fn lost_to_trades(tune: &Tunables, root: &Board, board: &Board, raw: Score) -> Score {
    let traded = root.material_points() - board.material_points();
    let most = tune.trade_lead_max();
    raw.clamp(-most, most) * traded * tune.trade_fade() / 1024
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::tests::board;

    #[test]
    fn a_lead_fades_with_each_trade_and_stays_a_lead() {
        let boards = [
            "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1",
            "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w - - 0 1",
            "4k3/p7/8/8/8/8/P7/4K3 w - - 0 1",
        ]
        .map(board);
        let lost = |raw| {
            boards
                .each_ref()
                .map(|board| lost_to_trades(&Tunables::DEFAULT, &boards[0], board, raw))
        };
        for lead in [50, 200, MAX_EVALUATION] {
            let [untraded, queenless, ending] = lost(lead);
            assert!(untraded == 0 && 0 < queenless && queenless < ending && ending < lead);
            assert_eq!(lost(-lead), [0, -queenless, -ending]);
        }
        // Or a side that is far ahead would shun the trades that win.
        assert_eq!(lost(MAX_EVALUATION), lost(Tunables::DEFAULT.trade_lead_max()));
    }
}
