//! Late move reductions (LMR): the later a move comes in a good order, the less depth it gets.

use super::state::{Node, NodeType, Tally, Trial};
use crate::board::Board;
use crate::cpu::Cpu;
use crate::search::depth::PLY;
use crate::search::score::{self, Bound, Score};
use crate::search::thread::{HistorySlot, SearchThread};

/// How much of the distance between the evaluation and alpha counts.
const MAX_SHORTFALL: Score = 96;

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
    /// The reduction for the move that has just been played.
    #[inline(always)]
    pub(super) fn lmr(&mut self, node: &Node, trial: &Trial, tally: &Tally, child: &Board) -> i32 {
        let easy_children = self.frame(0).cutoffs > 2;
        let log = |value: i32| i32::from(LOG2[(value as usize).min(255)]);
        let tune = &self.tune;
        tune.reduction_base() + log(node.depth) * log(trial.number) * tune.reduction_slope() / 1024
            - trial.number * tune.reduction_per_move()
            + tally.raises * tune.reduction_alpha_raised()
            + when(easy_children, tune.reduction_easy_children())
            - when(self.is_hunting(node), tune.reduction_hunt())
            + self.lmr_by_node_type(node)
            + self.lmr_by_tt(node)
            + self.lmr_by_evaluation(node)
            + self.lmr_by_move(node, trial, child.in_check())
    }

    #[inline(always)]
    fn lmr_by_node_type(&self, node: &Node) -> i32 {
        let tune = &self.tune;
        match node.kind {
            NodeType::Pv => {
                -tune.reduction_pv()
                    - tune.reduction_wide_window() * (node.beta - node.alpha) / self.root.window
            }
            NodeType::Cut => {
                tune.reduction_cut_node() + when(!node.tt.mv.is_some(), tune.reduction_unguided())
            }
            NodeType::All => 0,
        }
    }

    #[inline(always)]
    fn lmr_by_tt(&self, node: &Node) -> i32 {
        let (tune, searched) = (&self.tune, node.tt.bound != Bound::None);
        let (above_alpha, deep) = (node.tt.score > node.alpha, node.tt.depth >= node.depth);
        let on_pv = tune.reduction_table_pv()
            + when(searched && above_alpha, tune.reduction_table_pv_above_alpha())
            + when(deep, tune.reduction_deep_table_pv());
        when(searched && !above_alpha, tune.reduction_table_below_alpha())
            + when(searched && !deep, tune.reduction_table_shallow())
            - when(node.tt_pv, on_pv)
    }

    #[inline(always)]
    fn lmr_by_evaluation(&self, node: &Node) -> i32 {
        let tune = &self.tune;
        let worsening = (tune.reduction_worsening()
            - tune.reduction_worsening_slope() * node.improvement)
            .min(5 * PLY / 4);
        let shortfall = when(
            !node.board.in_check(),
            (node.alpha - node.estimate).clamp(-MAX_SHORTFALL, MAX_SHORTFALL),
        );
        when(!node.is_improving(), worsening) + shortfall * tune.reduction_below_alpha()
            - node.doubt * tune.reduction_correction()
    }

    #[inline(always)]
    fn lmr_by_move(&self, node: &Node, trial: &Trial, gives_check: bool) -> i32 {
        let tune = &self.tune;
        let by_kind = if trial.mv.is_noisy() {
            -tune.reduction_noisy() - trial.history * tune.reduction_noisy_history() / 1024
        } else {
            when(node.tt.mv.is_noisy(), tune.reduction_noisy_table_move())
                - trial.history * tune.reduction_quiet_history() / 1024
        };
        by_kind - when(gives_check, tune.reduction_check())
    }

    /// LMR passes over a first move. When the same signs are very bad, it loses a ply or two too.
    #[inline(always)]
    pub(super) fn first_move_reduction(
        &mut self,
        node: &Node,
        trial: &Trial,
        tally: &Tally,
        child: &Board,
    ) -> i32 {
        let signs = self.lmr(node, trial, tally, child)
            - when(trial.mv == node.tt.mv, self.tune.first_move_credit());
        i32::from(signs >= self.tune.first_move_reduction())
            + i32::from(signs >= self.tune.first_move_double_reduction())
    }

    /// Internal iterative reduction (IIR): a deep node with no TT move is new ground. It is searched
    /// a ply less, and has a move to try first if it is ever worth another visit.
    #[inline(always)]
    pub(super) fn iir(&mut self, node: &mut Node) {
        let unguided = !node.tt.mv.is_some() && node.kind != NodeType::All;
        let much_reduced = self.frame(-1).reduction > self.tune.iir_reduction_max();
        node.depth -= i32::from(unguided && !much_reduced && node.depth >= self.tune.iir_depth());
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
        if let HistorySlot::Quiet(from_to, _) = parent.played.slot {
            let (tune, most) = (&self.tune, self.tune.eval_swing_max());
            let bonus = (-loss * tune.eval_swing_weight() / 16).clamp(-most, most);
            self.histories.reward_butterfly(tune, from_to, bonus + tune.eval_swing_base());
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

#[inline(always)]
fn when(condition: bool, amount: i32) -> i32 {
    i32::from(condition) * amount
}
