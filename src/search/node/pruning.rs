//! Giving up on a whole node without searching its moves.

use std::mem::MaybeUninit;
use std::ops::ControlFlow::{Break, Continue};

use shakmaty::Role;

use super::state::{Node, NodeType, Request, Step};
use crate::board::{Move, exchange_value};
use crate::cpu::Cpu;
use crate::search::depth::PLY;
use crate::search::ordering::{MoveBuffer, MovePicker};
use crate::search::score::{self, Bound, Score, is_decisive, is_win};
use crate::search::thread::{Played, SearchThread};
use crate::search::tt::TtEntry;

/// From here a null move's cutoff is verified, in case of zugzwang.
const NMP_VERIFICATION_DEPTH: i32 = 14;
const PROBCUT_REDUCTION: i32 = 4;

impl<C: Cpu> SearchThread<'_, C> {
    /// Ends the node if its result is all but certain.
    #[inline(always)]
    pub(super) fn prune_node(&mut self, node: &Node) -> Step {
        let prunable = !node.is_pv() && !node.board.in_check() && !is_decisive(node.beta);
        if prunable && !self.is_hunted(node) {
            self.razoring(node)?;
            self.rfp(node)?;
            self.nmp(node)?;
        }
        if prunable {
            self.probcut(node)?;
        }
        self.tt_probcut(node)
    }

    /// Whether the mover has lost, and the question is how fast. Evaluations say little of that.
    #[inline(always)]
    pub(super) fn is_hunted(&self, node: &Node) -> bool {
        node.beta <= -self.tune.hunt_score()
    }

    /// The same for the winner, whose way to mate often begins with a sacrifice.
    #[inline(always)]
    pub(super) fn is_hunting(&self, node: &Node) -> bool {
        node.alpha >= self.tune.hunt_score()
    }

    /// Razoring: far below alpha only a capture could help, unless the TT has seen a way up or
    /// our last move was a check, which another may follow.
    #[inline(always)]
    fn razoring(&mut self, node: &Node) -> Step {
        let margin =
            self.tune.razor_base() + self.tune.razor_per_depth_squared() * node.depth.pow(2);
        // Only a node in check has no evaluation.
        let attacking = self.frame(-1).eval == score::NONE;
        let hopeful = node.has_quiet_tt_move() || node.tt.bound == Bound::Lower || attacking;
        if node.estimate + margin < node.alpha && !hopeful && !self.is_hunting(node) {
            return Break(self.quiesce(node.board, Request::probe(0, node.beta, node.kind)));
        }
        Continue(())
    }

    /// Reverse futility pruning (RFP): far above beta, a shallow search will not bring the score
    /// down again.
    #[inline(always)]
    fn rfp(&self, node: &Node) -> Step {
        let (tune, depth) = (&self.tune, node.depth);
        let margin = tune.reverse_futility_base()
            + tune.reverse_futility_per_depth() * depth
            + tune.reverse_futility_per_depth_squared() * depth * depth
            - tune.reverse_futility_improving() * i32::from(node.is_improving())
            - tune.reverse_futility_improvement() * node.improvement / 1024
            + tune.reverse_futility_correction() * node.doubt / 64
            + if node.threats.endangered.any() {
                tune.reverse_futility_threatened()
            } else {
                -tune.reverse_futility_calm()
            };
        if !node.tt_pv && node.estimate - margin.max(0) >= node.beta {
            return Break(score::towards(
                node.beta,
                node.estimate,
                tune.reverse_futility_trust_percent(),
            ));
        }
        Continue(())
    }

    /// Null move pruning (NMP): if passing holds beta in a shallow search, a real move surely will.
    #[inline(always)]
    fn nmp(&mut self, node: &Node) -> Step {
        if !self.is_worth_passing(node) {
            return Continue(());
        }
        let (tune, beta) = (&self.tune, node.beta);
        let reduction = tune.null_reduction()
            + tune.null_reduction_per_depth() * node.depth
            + (tune.null_reduction_per_lead() * (node.estimate - beta)).min(3 * PLY);
        let depth = node.depth - reduction / PLY;
        let score = self.search_after_pass(node, depth);
        self.unless_stopped()?;
        if score < beta {
            return Continue(());
        }
        if node.depth >= NMP_VERIFICATION_DEPTH && self.null_move_from == 0 {
            self.null_move_from = self.ply + (3 * depth / 4).max(1) as usize;
            let verified = self.search(node.board, Request::probe(depth, beta, NodeType::All));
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
    fn is_worth_passing(&mut self, node: &Node) -> bool {
        let (tune, board) = (&self.tune, node.board);
        let margin = tune.null_margin() - tune.null_margin_per_depth() * node.depth
            + tune.null_table_pv() * i32::from(node.tt_pv)
            - tune.null_improvement() * node.improvement / 1024;
        // A lead that rests on one move is lost by passing.
        let wins_piece = || {
            node.tt.bound == Bound::Lower
                && board.immediate_gain(node.tt.mv) >= exchange_value(Role::Knight)
        };
        node.kind == NodeType::Cut
            && node.estimate >= node.beta + margin.max(0)
            && !node.may_be_singular()
            && !wins_piece()
            && board.has_non_pawns(board.turn())
            && self.ply >= self.null_move_from
            && self.frame(-1).played.mv.is_some()
    }

    #[inline(always)]
    fn search_after_pass(&mut self, node: &Node, depth: i32) -> Score {
        let passed = node.board.pass();
        self.tt.prefetch(passed.tt_key());
        self.frame(0).played = Played::NOTHING;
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
        let margin = self.tune.probcut_margin()
            - self.tune.probcut_improving() * i32::from(node.is_improving());
        let target = node.beta + margin;
        let refuted = node.tt.bound != Bound::None && node.tt.score < target;
        let due = node.kind == NodeType::Cut && !node.has_quiet_tt_move();
        if !due || refuted || is_decisive(target) {
            return Continue(());
        }
        let mut buffer = MoveBuffer::new();
        let mut picker = MovePicker::noisy(&mut buffer, node.tt.mv, target - node.eval);
        while let Some(mv) = picker.next(self.cpu, &self.guide(node)) {
            let (score, depth) = self.probcut_move(node, mv, target);
            self.unless_stopped()?;
            if score >= target {
                self.store(node, depth + 1, score, Bound::Lower, mv);
                return Break(if is_decisive(score) { score } else { score - margin });
            }
        }
        Continue(())
    }

    /// The move's score and its depth: the less, the further quiescence has overshot `target`.
    #[inline(always)]
    fn probcut_move(&mut self, node: &Node, mv: Move, target: Score) -> (Score, i32) {
        let mut place = MaybeUninit::uninit();
        self.tt.prefetch(node.board.likely_tt_key_after(mv));
        self.frame(0).move_count = 0;
        let next = self.descend(node.board, mv, node.threats.all, &mut place);
        let request = Request::probe(0, 1 - target, node.kind.of_child());
        let mut score = -self.quiesce(next, request);
        let overshoot = ((score - target) / self.tune.probcut_overshoot()).clamp(0, 2);
        let depth = (node.depth - PROBCUT_REDUCTION - overshoot).max(0);
        if score >= target && depth > 0 {
            score = -self.search(next, Request { depth, ..request });
        }
        self.ascend();
        (score, depth)
    }

    /// ProbCut again, when the TT already holds that shallow search.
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
