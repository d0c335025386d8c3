//! Skipping single moves: late move pruning (LMP), and futility, history and SEE pruning.

use super::state::{Node, Tally, Trial};
use crate::board::Move;
use crate::cpu::Cpu;
use crate::search::ordering::MovePicker;
use crate::search::score::{Score, is_decisive, is_loss};
use crate::search::thread::SearchThread;

const FUTILITY_DEPTH: i32 = 13;
const HUNT_FUTILITY_DEPTH: i32 = 3;
const HISTORY_PRUNING_DEPTH: i32 = 7;

impl<C: Cpu> SearchThread<'_, C> {
    /// Whether to skip a move. May also tell the picker that no more of its kind are wanted.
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
        let (checks, hunting) = (self.checks_directly(node, trial.mv), self.is_hunting(node));
        if checks || node.board.in_check() {
            return !hunting && !node.desperado && self.see_pruning(node, trial, checks);
        }
        if !trial.mv.is_noisy() && self.lmp(node, trial) {
            picker.skip_quiets();
            return true;
        }
        if hunting {
            return !trial.mv.is_noisy()
                && node.depth < HUNT_FUTILITY_DEPTH
                && self.futility(node, trial, tally);
        }
        if picker.is_at_bad_captures() && self.bad_capture_futility(node, trial, tally) {
            return true;
        }
        let idle = !trial.mv.is_noisy()
            && (self.futility(node, trial, tally) || self.history_pruning(node, trial));
        idle || self.see_pruning(node, trial, false)
    }

    /// Late move pruning (LMP): so many moves have failed that the rest will too.
    #[inline(always)]
    fn lmp(&self, node: &Node, trial: &Trial) -> bool {
        let tune = &self.tune;
        let growth = tune.late_moves_per_depth_squared()
            + tune.late_moves_improving() * i32::from(node.is_improving());
        let sixteenths = tune.late_moves_base()
            + growth * node.depth.pow(2)
            + tune.late_moves_improvement() * node.improvement / 1024
            + tune.late_moves_history() * trial.history / 8192;
        16 * trial.number > sixteenths
    }

    /// Futility pruning: no quiet move makes up so much in so few plies.
    #[inline(always)]
    fn futility(&self, node: &Node, trial: &Trial, tally: &mut Tally) -> bool {
        let tune = &self.tune;
        let margin = tune.futility_base()
            + tune.futility_per_depth() * node.depth
            + tune.futility_history() * trial.history / 1024;
        is_futile(node, margin, tally)
    }

    /// The same for a capture that the picker has put off.
    #[inline(always)]
    fn bad_capture_futility(&self, node: &Node, trial: &Trial, tally: &mut Tally) -> bool {
        let tune = &self.tune;
        let margin = tune.noisy_futility_base()
            + node.board.immediate_gain(trial.mv)
            + tune.noisy_futility_per_depth() * node.depth
            + tune.noisy_futility_history() * trial.history / 1024;
        is_futile(node, margin, tally)
    }

    /// History pruning: the move has failed too often.
    #[inline(always)]
    fn history_pruning(&self, node: &Node, trial: &Trial) -> bool {
        node.depth < HISTORY_PRUNING_DEPTH
            && trial.history < -self.tune.history_pruning_per_depth() * node.depth
    }

    /// SEE pruning: the move loses more material than this depth could justify.
    #[inline(always)]
    fn see_pruning(&self, node: &Node, trial: &Trial, checks: bool) -> bool {
        let (tune, depth) = (&self.tune, node.depth);
        if node.threats.spares(trial.mv) {
            return false;
        }
        let allowance = if checks || node.board.in_check() || trial.mv.is_noisy() {
            (tune.noisy_see_per_depth() + tune.noisy_see_per_depth_squared() * depth) * depth
                + tune.check_see_per_depth() * depth * i32::from(checks)
                + tune.noisy_see_history() * trial.history / 1024
        } else {
            tune.quiet_see_per_depth_squared() * depth * (depth - tune.quiet_see_free_depth())
                + tune.quiet_see_history() * trial.history / 1024
        };
        !node.board.see_at_least(self.cpu, trial.mv, -allowance.max(0))
    }

    /// Misses discovered checks, which are too rare to pay for.
    #[inline(always)]
    pub(super) fn checks_directly(&self, node: &Node, mv: Move) -> bool {
        let role = mv.promotion().unwrap_or(node.board.mover(mv).role());
        node.board.checking_squares(self.cpu, role).contains(mv.to())
    }
}

/// Whether gaining `margin` would leave the node below alpha. If so, that much is granted.
#[inline(always)]
fn is_futile(node: &Node, margin: Score, tally: &mut Tally) -> bool {
    let hope = node.eval + margin;
    let futile = node.depth < FUTILITY_DEPTH && hope <= node.alpha;
    if futile && !is_decisive(hope) {
        tally.best_score = tally.best_score.max(hope);
    }
    futile
}
