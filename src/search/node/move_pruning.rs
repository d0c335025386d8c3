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
        let tune = &self.tune;
        let enough =
            tune.late_moves_base() + tune.late_moves_per_depth_squared() * node.depth.pow(2);
        if trial.number >= enough / if node.improving { 16 } else { 32 } {
            picker.skip_quiets();
        }
        let depth = (node.depth - 1 - trial.base_lmr / PLY).max(0);
        if trial.mv.is_noisy() {
            self.prune_noisy(node, trial, depth)
        } else {
            self.prune_quiet(node, trial, depth, tally)
        }
    }

    #[inline(always)]
    fn prune_noisy(&self, node: &Node, trial: &Trial, depth: i32) -> bool {
        let (tune, board, mv) = (&self.tune, node.board, trial.mv);
        let credit = trial.history * tune.noisy_see_history() / 2048;
        let margin = tune.noisy_futility_base() + tune.noisy_futility_per_depth() * depth;
        let futile = node.eval + margin + board.immediate_gain(mv) + 4 * credit <= node.alpha;
        (futile && depth < FUTILITY_DEPTH && !board.in_check() && !self.checks_directly(node, mv))
            || !board.see_at_least(
                self.cpu,
                mv,
                (-tune.noisy_see_per_depth() * node.depth - credit).min(0),
            )
    }

    #[inline(always)]
    fn prune_quiet(&self, node: &Node, trial: &Trial, depth: i32, tally: &mut Tally) -> bool {
        let (tune, board, mv) = (&self.tune, node.board, trial.mv);
        if self.checks_directly(node, mv) {
            return !board.see_at_least(self.cpu, mv, -tune.noisy_see_per_depth() * node.depth);
        }
        if depth < HISTORY_PRUNING_DEPTH
            && trial.history < -tune.history_pruning_per_depth() * node.depth
        {
            return true;
        }
        let hope = node.eval
            + tune.futility_base()
            + tune.futility_per_depth() * depth
            + tune.futility_history() * trial.history / 1024;
        if depth < FUTILITY_DEPTH && !board.in_check() && hope <= node.alpha {
            if !is_win(hope) {
                tally.best_score = tally.best_score.max(hope);
            }
            return true;
        }
        !board.see_at_least(self.cpu, mv, -tune.quiet_see_per_depth_squared() * depth * depth)
    }

    /// Misses discovered checks, which are too rare to pay for.
    #[inline(always)]
    pub(super) fn checks_directly(&self, node: &Node, mv: Move) -> bool {
        let role = mv.promotion().unwrap_or(node.board.mover(mv).role());
        node.board.checking_squares(self.cpu, role).contains(mv.to())
    }
}
