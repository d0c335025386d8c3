//! Singular extensions and multi-cut: a TT move with no rival deserves a deeper look.

use std::ops::ControlFlow::{Break, Continue};

use super::state::{Node, NodeType, Request, Step, Trial};
use crate::cpu::Cpu;
use crate::search::score::{self, Bound, Score, is_decisive};
use crate::search::thread::SearchThread;

impl<C: Cpu> SearchThread<'_, C> {
    /// The plies to add to a move, or to take from it. Ends the node if several moves beat beta.
    #[inline(always)]
    pub(super) fn extension(&mut self, node: &Node, trial: &Trial) -> Step<i32> {
        // The limit on the ply keeps extensions from feeding on each other for ever.
        let extensible =
            trial.mv == node.tt.mv && !node.is_root && self.ply < 2 * self.root.depth as usize;
        match extensible {
            true if node.may_be_singular() => self.singular_test(node),
            true => Continue(self.looks_singular(node).into()),
            false => Continue(0),
        }
    }

    /// Too near the leaves for a test, a move that has failed high from an evaluation well below
    /// alpha is taken to be the only one that does.
    #[inline(always)]
    fn looks_singular(&self, node: &Node) -> bool {
        node.depth <= self.tune.shallow_singular_depth()
            && node.kind == NodeType::Cut
            && node.tt.bound == Bound::Lower
            && !node.board.in_check()
            && node.eval <= node.alpha - self.tune.shallow_singular_margin()
    }

    /// Searches the node without its TT move, to see how far the others fall short of it.
    #[inline(always)]
    fn singular_test(&mut self, node: &Node) -> Step<i32> {
        let (tune, tt) = (&self.tune, node.tt);
        let margin = if tt.bound == Bound::Exact {
            tune.singular_exact_margin()
        } else {
            tune.singular_margin()
        };
        let caution = tune.singular_margin() * i32::from(node.tt_pv && !node.is_pv());
        let target = tt.score - node.depth * (margin + caution) / 16;
        let kind = if node.kind == NodeType::Cut { NodeType::Cut } else { NodeType::All };
        let request =
            Request { excluded: tt.mv, ..Request::probe((node.depth - 1) / 2, target, kind) };
        let rival = self.search(node.board, request);
        self.unless_stopped()?;

        if rival < target {
            Continue(self.singular_extension(node, target - rival))
        } else if rival >= node.beta && !is_decisive(rival) {
            // Multi-cut: a second move beats beta too.
            Break(score::towards(node.beta, rival, self.tune.multi_cut_trust_percent()))
        } else if tt.score >= node.beta || node.kind == NodeType::Cut {
            Continue(-2)
        } else {
            Continue(0)
        }
    }

    /// One, two or three plies, by the TT move's `lead` over the margin.
    #[inline(always)]
    fn singular_extension(&self, node: &Node, lead: Score) -> i32 {
        let tune = &self.tune;
        let lead = lead - tune.extension_pv_margin() * i32::from(node.is_pv());
        let double = lead > tune.double_extension_margin();
        let triple = lead > tune.triple_extension_margin() && !node.tt.mv.is_noisy();
        1 + i32::from(double) + i32::from(triple)
    }
}
