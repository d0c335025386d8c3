//! Giving up on a whole node without searching its moves.

use std::ops::ControlFlow::{Break, Continue};

use shakmaty::{Bitboard, Role};

use super::state::{Node, NodeType, Request, Step};
use crate::board::{Board, Move, Threats};
use crate::cpu::Cpu;
use crate::search::depth::PLY;
use crate::search::ordering::{MoveBuffer, MovePicker, PieceTo};
use crate::search::score::{Bound, Score, is_decisive, is_win};
use crate::search::thread::SearchThread;
use crate::search::tt::TtEntry;

const RAZOR_DEPTH: i32 = 4;
const RFP_DEPTH: i32 = 12;
const NMP_DEPTH: i32 = 3;
/// From here a null move's cutoff is verified, in case of zugzwang.
const NMP_VERIFICATION_DEPTH: i32 = 14;
const IIR_DEPTH: i32 = 4;
const PROBCUT_DEPTH: i32 = 5;
const PROBCUT_REDUCTION: i32 = 4;

impl<C: Cpu> SearchThread<'_, C> {
    /// Ends the node if its result is all but certain.
    #[inline(always)]
    pub(super) fn prune_node(&mut self, node: &mut Node) -> Step {
        let prunable = !node.is_pv() && !node.board.in_check() && !is_decisive(node.beta);
        if prunable {
            self.razoring(node)?;
            self.rfp(node)?;
            self.nmp(node)?;
        }
        iir(node);
        if prunable {
            self.probcut(node)?;
        }
        self.tt_probcut(node)
    }

    /// Razoring: far below alpha, only a capture could help.
    #[inline(always)]
    fn razoring(&mut self, node: &Node) -> Step {
        let margin =
            self.tune.razor_base() + self.tune.razor_per_depth_squared() * node.depth.pow(2);
        if node.depth <= RAZOR_DEPTH && node.estimate + margin < node.alpha && node.alpha < 2000 {
            return Break(self.quiesce(node.board, Request::probe(0, node.beta, node.kind)));
        }
        Continue(())
    }

    /// Reverse futility pruning (RFP): far above beta, a shallow search will not bring the score down again.
    #[inline(always)]
    fn rfp(&self, node: &Node) -> Step {
        let (tune, depth) = (&self.tune, node.depth);
        let margin = tune.reverse_futility_per_depth() * depth
            + tune.reverse_futility_per_depth_squared() * depth * depth
            - tune.reverse_futility_improving() * i32::from(node.improving)
            + tune.reverse_futility_correction() * node.doubt / 64;
        let leads_by = |margin: Score| node.estimate - margin.max(10) >= node.beta;
        if !node.tt_pv
            && depth <= RFP_DEPTH
            && leads_by(margin - tune.reverse_futility_calm())
            && (leads_by(margin + tune.reverse_futility_threatened())
                || !self.is_threatened(node.board))
        {
            return Break((node.estimate + node.beta) / 2);
        }
        Continue(())
    }

    /// Whether a cheaper piece attacks one of the mover's pieces.
    #[inline(always)]
    fn is_threatened(&self, board: &Board) -> bool {
        let threats = board.threats(self.cpu);
        [Role::Knight, Role::Bishop, Role::Rook, Role::Queen]
            .into_iter()
            .any(|role| threats.by_cheaper_than(role).intersects(board.pieces(board.turn(), role)))
    }

    /// Null move pruning (NMP): if passing holds beta in a shallow search, a real move surely will.
    #[inline(always)]
    fn nmp(&mut self, node: &Node) -> Step {
        let (tune, board, beta) = (&self.tune, node.board, node.beta);
        let margin = tune.null_margin() - tune.null_margin_per_depth() * node.depth;
        let reduction = tune.null_reduction()
            + tune.null_reduction_per_depth() * node.depth
            + (tune.null_reduction_per_lead() * (node.estimate - beta)).min(3 * PLY);
        let promising =
            node.kind == NodeType::Cut && node.estimate >= beta && node.eval >= beta + margin;
        let allowed = self.ply >= self.null_move_from && self.frame(-1).mv.is_some();
        if !promising || !allowed || node.depth < NMP_DEPTH || !board.has_non_pawns(board.turn()) {
            return Continue(());
        }

        let depth = node.depth - reduction / PLY;
        let score = self.search_after_pass(node, depth);
        self.unless_stopped()?;
        if score < beta {
            return Continue(());
        }
        if node.depth >= NMP_VERIFICATION_DEPTH && self.null_move_from == 0 {
            self.null_move_from = self.ply + (3 * depth / 4).max(1) as usize;
            let verified = self.search(board, Request::probe(depth, beta, NodeType::All));
            self.null_move_from = 0;
            self.unless_stopped()?;
            if verified < beta {
                return Continue(());
            }
        }
        // A win that needs a pass is no proof.
        Break(if is_win(score) { beta } else { score })
    }

    #[inline(always)]
    fn search_after_pass(&mut self, node: &Node, depth: i32) -> Score {
        let passed = node.board.pass();
        self.tt.prefetch(passed.key());
        let frame = self.frame(0);
        (frame.mv, frame.piece_to, frame.from_to) = (Move::NONE, PieceTo::NONE, None);
        let barrier = self.trail.push_null(passed.key());
        self.ply += 1;
        let score = -self.search(&passed, Request::probe(depth, -node.alpha, NodeType::All));
        self.ply -= 1;
        self.trail.pop_null(barrier);
        score
    }

    /// ProbCut: a capture that beats beta widely in a shallow search would beat it in a deep one.
    #[inline(always)]
    fn probcut(&mut self, node: &Node) -> Step {
        let margin =
            self.tune.probcut_margin() - self.tune.probcut_improving() * i32::from(node.improving);
        let (board, target, depth) =
            (node.board, node.beta + margin, node.depth - PROBCUT_REDUCTION);
        let refuted = node.tt.bound != Bound::None && node.tt.score < target;
        if node.depth < PROBCUT_DEPTH || refuted || is_decisive(target) {
            return Continue(());
        }
        let (mut buffer, mut next, threats) = (MoveBuffer::new(), *board, Threats::default());
        let mut picker = MovePicker::noisy(&mut buffer, node.tt.mv, target - node.eval);
        while let Some(mv) = picker.next(self.cpu, &self.guide(node, &threats)) {
            self.descend(board, mv, Bitboard::EMPTY, &mut next);
            let request = Request::probe(0, 1 - target, node.kind.of_child());
            let mut score = -self.quiesce(&next, request);
            if score >= target {
                score = -self.search(&next, Request { depth, ..request });
            }
            self.ascend();
            self.unless_stopped()?;
            if score >= target {
                self.store(node, depth + 1, score, Bound::Lower, mv);
                return Break(if is_decisive(score) { score } else { score - margin });
            }
        }
        Continue(())
    }

    /// The same, when the TT already holds that shallow search.
    #[inline(always)]
    fn tt_probcut(&self, node: &Node) -> Step {
        let TtEntry { score, depth, bound, .. } = node.tt;
        let target = node.beta + self.tune.table_probcut_margin();
        let wide = bound.is_lower() && score >= target && depth >= node.depth - PROBCUT_REDUCTION;
        if wide && !node.is_pv() && !is_decisive(score) && !is_decisive(node.beta) {
            return Break(target);
        }
        Continue(())
    }
}

/// Internal iterative reduction (IIR): without a TT move the order is poor, and the node was never
/// important before.
#[inline(always)]
fn iir(node: &mut Node) {
    if node.depth >= IIR_DEPTH && node.kind != NodeType::All && !node.tt.mv.is_some() {
        node.depth -= 1;
    }
}
