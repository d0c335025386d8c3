//! Late move reductions (LMR): the later a move comes in a good order, the less depth it gets.

use super::state::{Node, NodeType, Trial};
use crate::cpu::Cpu;
use crate::search::depth::PLY;
use crate::search::score;
use crate::search::thread::SearchThread;

/// 32 times the binary logarithm, in integers so that all platforms search alike.
static LOG2: [u8; 256] = {
    let mut table = [0; 256];
    let mut number = 2;
    while number < 256 {
        // The logarithm of the sixteenth power, doubled.
        table[number] = 2 * (number as u128).pow(16).ilog2() as u8;
        number += 1;
    }
    table
};

impl<C: Cpu> SearchThread<'_, C> {
    /// The part of the reduction that depends only on the depth and the move's place.
    #[inline(always)]
    pub(super) fn base_lmr(&self, depth: i32, number: i32) -> i32 {
        let log = |value: i32| i32::from(LOG2[(value as usize).min(255)]);
        self.tune.reduction_base() + log(depth) * log(number) * self.tune.reduction_slope() / 1024
    }

    /// The whole reduction, worked out once the move has been played.
    #[inline(always)]
    pub(super) fn lmr(&mut self, node: &Node, trial: &Trial, gives_check: bool) -> i32 {
        let easy_children = self.frame(0).cutoffs > 2;
        let (tune, noisy) = (&self.tune, trial.mv.is_noisy());
        let when = |condition: bool, amount: i32| i32::from(condition) * amount;
        let history_weight =
            if noisy { tune.reduction_noisy_history() } else { tune.reduction_quiet_history() };
        trial.base_lmr
            + when(node.kind == NodeType::Cut, tune.reduction_cut_node())
            + when(!node.improving, tune.reduction_worsening())
            + when(node.tt.mv.is_noisy() && !noisy, tune.reduction_noisy_table_move())
            + when(easy_children, tune.reduction_easy_children())
            + when(node.kind == NodeType::Cut && !node.tt.mv.is_some(), tune.reduction_unguided())
            - when(node.tt_pv && node.tt.depth >= node.depth, tune.reduction_deep_table_pv())
            - when(noisy, tune.reduction_noisy())
            - when(node.is_pv(), tune.reduction_pv())
            - when(node.tt_pv, tune.reduction_table_pv())
            - when(gives_check, tune.reduction_check())
            - node.doubt * tune.reduction_correction()
            - trial.history * history_weight / 1024
    }

    /// With this node's evaluation known, judges the move that led here and its reduction.
    #[inline(always)]
    pub(super) fn hindsight(&mut self, node: &mut Node) {
        let parent = *self.frame(-1);
        if node.eval == score::NONE || parent.eval == score::NONE {
            return;
        }
        // What that move cost the side that made it.
        let loss = node.eval + parent.eval;
        if let Some(from_to) = parent.from_to {
            let bonus = (-loss * self.tune.eval_swing_weight() / 16).clamp(-700, 700);
            self.histories.reward_butterfly(from_to, bonus + 200);
        }
        if parent.reduction >= self.tune.hindsight_deepen_reduction() && loss < 0 {
            node.depth += 1;
        } else if parent.reduction >= PLY
            && node.depth >= 2
            && loss > self.tune.hindsight_shorten_margin()
            && !node.tt_pv
        {
            node.depth -= 1;
        }
    }
}
