//! Singular extensions and multi-cut: a TT move with no rival deserves a deeper look.

use std::ops::ControlFlow::{Break, Continue};

use super::state::{Node, NodeType, Request, Step};
use crate::board::Move;
use crate::cpu::Cpu;
use crate::search::score::is_decisive;
use crate::search::thread::SearchThread;
use crate::search::tt::TtEntry;

const SINGULAR_DEPTH: i32 = 5;

impl<C: Cpu> SearchThread<'_, C> {
    /// The plies to add to `mv`, or to take from it. Ends the node if several moves beat beta.
    #[inline(always)]
    pub(super) fn extension(&mut self, node: &Node, mv: Move) -> Step<i32> {
        let TtEntry { score: known, depth, bound, .. } = node.tt;
        let trusted = bound.is_lower() && depth >= node.depth - 3 && !is_decisive(known);
        // The limit on the ply keeps extensions from feeding on each other for ever.
        let in_reach = !node.is_root && self.ply < 2 * self.root.depth as usize;
        let deep = node.depth >= SINGULAR_DEPTH + i32::from(node.tt_pv);
        if mv != node.tt.mv || !deep || !trusted || !in_reach {
            return Continue(0);
        }

        let caution = 1 + i32::from(node.tt_pv && !node.is_pv());
        let target = known - node.depth * self.tune.singular_margin() * caution / 16;
        let kind = if node.kind == NodeType::Cut { NodeType::Cut } else { NodeType::All };
        let request =
            Request { excluded: mv, ..Request::probe((node.depth - 1) / 2, target, kind) };
        let rival = self.search(node.board, request);
        self.unless_stopped()?;

        if rival < target {
            let lead = if node.is_pv() { 0 } else { target - rival };
            let double = lead > self.tune.double_extension_margin();
            let triple = lead > self.tune.triple_extension_margin() && !mv.is_noisy();
            Continue(1 + i32::from(double) + i32::from(triple))
        } else if rival >= node.beta && !is_decisive(rival) {
            Break(rival)
        } else if known >= node.beta || node.kind == NodeType::Cut {
            Continue(-2)
        } else {
            Continue(0)
        }
    }
}
