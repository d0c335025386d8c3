//! Skipping single moves: late move pruning (LMP), and futility, history and SEE pruning.

use super::state::{Node, Tally, Trial};
use crate::board::Move;
use crate::cpu::Cpu;
use crate::search::depth::PLY;
use crate::search::ordering::MovePicker;
use crate::search::score::{is_loss, is_win};
use crate::search::thread::SearchThread;

const FUTILITY_DEPTH: i32 = 10;

const HISTORY_PRUNING_DEPTH: i32 = 6;

impl<C: Cpu> SearchThread<'_, C> {
    /// Whether to skip a move. May also tell the picker that no later quiet move is wanted.
    #[inline(always)]
    pub(super) fn prune_move(
        &self,
        node: &Node,
        trial: &Trial,
        tally: &mut Tally,
        picker: &mut MovePicker,
    ) -> bool {
        // Until some move is known to avoid mate, all must be tried.
        if node.is_root || is_loss(tally.best_score) || !node.board.has_non_pawns(node.board.turn())
        {
            return false;
        }
        if self.lmp(node, trial) {
            picker.skip_quiets();
        }
        let depth = (node.depth - 1 - trial.base_lmr / PLY).max(0);
        if trial.mv.is_noisy() {
            self.capture_futility(node, trial, depth) || self.see_pruning(node, trial)
        } else if self.checks_directly(node, trial.mv) {
            self.see_pruning(node, trial)
        } else {
            self.history_pruning(node, trial, depth)
                || self.futility(node, trial, depth, tally)
                || self.quiet_see_pruning(node, trial, depth)
        }
    }

    /// Late move pruning (LMP): so many moves have failed that the later quiet ones will too.
    #[inline(always)]
    fn lmp(&self, node: &Node, trial: &Trial) -> bool {
        let tune = &self.tune;
        let enough =
            tune.late_moves_base() + tune.late_moves_per_depth_squared() * node.depth.pow(2);
        trial.number >= enough / if node.improving { 16 } else { 32 }
    }

    /// History pruning: the move has failed too often. `depth` is what LMR would leave it.
    #[inline(always)]
    fn history_pruning(&self, node: &Node, trial: &Trial, depth: i32) -> bool {
        depth < HISTORY_PRUNING_DEPTH
            && trial.history < -self.tune.history_pruning_per_depth() * node.depth
    }

    /// Futility pruning: no quiet move makes up so much in so few plies. What it might is granted.
    #[inline(always)]
    fn futility(&self, node: &Node, trial: &Trial, depth: i32, tally: &mut Tally) -> bool {
        let tune = &self.tune;
        let hope = node.eval
            + tune.futility_base()
            + tune.futility_per_depth() * depth
            + tune.futility_history() * trial.history / 1024;
        let futile = depth < FUTILITY_DEPTH && !node.board.in_check() && hope <= node.alpha;
        if futile && !is_win(hope) {
            tally.best_score = tally.best_score.max(hope);
        }
        futile
    }

    /// The same for a capture, whose victim is counted in.
    #[inline(always)]
    fn capture_futility(&self, node: &Node, trial: &Trial, depth: i32) -> bool {
        let (tune, board, mv) = (&self.tune, node.board, trial.mv);
        let margin = tune.noisy_futility_base() + tune.noisy_futility_per_depth() * depth;
        let hope = node.eval + margin + board.immediate_gain(mv) + 4 * self.capture_credit(trial);
        hope <= node.alpha
            && depth < FUTILITY_DEPTH
            && !board.in_check()
            && !self.checks_directly(node, mv)
    }

    /// SEE pruning: a capture or a check loses more material than this depth could justify.
    #[inline(always)]
    fn see_pruning(&self, node: &Node, trial: &Trial) -> bool {
        let allowance = self.tune.noisy_see_per_depth() * node.depth + self.capture_credit(trial);
        !node.board.see_at_least(self.cpu, trial.mv, -allowance.max(0))
    }

    /// The same for other moves, which may lose less.
    #[inline(always)]
    fn quiet_see_pruning(&self, node: &Node, trial: &Trial, depth: i32) -> bool {
        let allowance = self.tune.quiet_see_per_depth_squared() * depth * depth;
        !node.board.see_at_least(self.cpu, trial.mv, -allowance)
    }

    /// What a capture's history is worth in material.
    #[inline(always)]
    fn capture_credit(&self, trial: &Trial) -> i32 {
        i32::from(trial.mv.is_noisy()) * trial.history * self.tune.noisy_see_history() / 2048
    }

    /// Misses discovered checks, which are too rare to pay for.
    #[inline(always)]
    pub(super) fn checks_directly(&self, node: &Node, mv: Move) -> bool {
        let role = mv.promotion().unwrap_or(node.board.mover(mv).role());
        node.board.checking_squares(self.cpu, role).contains(mv.to())
    }
}
