//! Giving up on a whole node, or on one of its moves, without a full search.

use std::ops::ControlFlow::{Break, Continue};

use shakmaty::{Bitboard, Role};

use super::history::Arrival;
use super::move_loop::{Tally, Trial};
use super::node::{Kind, Node, Request, Step};
use super::picker::{MoveBuffer, Picker};
use super::reduction::PLY;
use super::score::{is_decisive, is_loss, is_win};
use super::state::Search;
use super::table::Entry;
use super::{Bound, Score};
use crate::board::{Board, Move, Threats};
use crate::cpu::Cpu;

const RAZOR_DEPTH: i32 = 4;
const REVERSE_FUTILITY_DEPTH: i32 = 12;
const NULL_MOVE_DEPTH: i32 = 3;
/// From here a null move's cutoff is verified, in case of zugzwang.
const NULL_VERIFICATION_DEPTH: i32 = 14;
const UNGUIDED_DEPTH: i32 = 4;
const PROBCUT_DEPTH: i32 = 5;
const PROBCUT_REDUCTION: i32 = 4;
const FUTILITY_DEPTH: i32 = 10;
const HISTORY_PRUNING_DEPTH: i32 = 6;

impl<C: Cpu> Search<'_, C> {
    /// Ends the node if its result is all but certain.
    #[inline(always)]
    pub fn prune_node(&mut self, node: &mut Node) -> Step {
        let prunable = !node.is_pv() && !node.board.in_check() && !is_decisive(node.beta);
        if prunable {
            self.razor(node)?;
            self.reverse_futility(node)?;
            self.null_move(node)?;
        }
        // Without a table move the order is poor, and the node was never important before.
        if node.depth >= UNGUIDED_DEPTH && node.kind != Kind::All && !node.known.mv.is_some() {
            node.depth -= 1;
        }
        if prunable {
            self.probcut(node)?;
        }
        self.table_probcut(node)
    }

    /// Far below alpha, only a capture could help.
    #[inline(always)]
    fn razor(&mut self, node: &Node) -> Step {
        let margin =
            self.tune.razor_base() + self.tune.razor_per_depth_squared() * node.depth.pow(2);
        if node.depth <= RAZOR_DEPTH && node.estimate + margin < node.alpha && node.alpha < 2000 {
            return Break(self.quiesce(node.board, Request::probe(0, node.beta, node.kind)));
        }
        Continue(())
    }

    /// Far above beta, a shallow search will not bring the score down again.
    #[inline(always)]
    fn reverse_futility(&self, node: &Node) -> Step {
        let (tune, depth) = (&self.tune, node.depth);
        let margin = tune.reverse_futility_per_depth() * depth
            + tune.reverse_futility_per_depth_squared() * depth * depth
            - tune.reverse_futility_improving() * i32::from(node.improving)
            + tune.reverse_futility_correction() * node.doubt / 64;
        let leads_by = |margin: Score| node.estimate - margin.max(10) >= node.beta;
        if !node.was_pv
            && depth <= REVERSE_FUTILITY_DEPTH
            && leads_by(margin - tune.reverse_futility_calm())
            && (leads_by(margin + tune.reverse_futility_threatened())
                || !self.is_threatened(node.board))
        {
            return Break((node.estimate + node.beta) / 2);
        }
        Continue(())
    }

    /// Whether a cheaper man attacks one of the mover's pieces.
    #[inline(always)]
    fn is_threatened(&self, board: &Board) -> bool {
        let threats = board.threats(self.cpu);
        [Role::Knight, Role::Bishop, Role::Rook, Role::Queen]
            .into_iter()
            .any(|role| threats.by_cheaper_than(role).intersects(board.pieces(board.turn(), role)))
    }

    /// If passing still holds beta in a shallow search, some real move surely will.
    #[inline(always)]
    fn null_move(&mut self, node: &Node) -> Step {
        let (tune, board, beta) = (&self.tune, node.board, node.beta);
        let margin = tune.null_margin() - tune.null_margin_per_depth() * node.depth;
        let reduction = tune.null_reduction()
            + tune.null_reduction_per_depth() * node.depth
            + (tune.null_reduction_per_lead() * (node.estimate - beta)).min(3 * PLY);
        let promising =
            node.kind == Kind::Cut && node.estimate >= beta && node.eval >= beta + margin;
        let allowed = self.ply >= self.null_move_from && self.frame(-1).mv.is_some();
        if !promising || !allowed || node.depth < NULL_MOVE_DEPTH || !board.has_pieces(board.turn())
        {
            return Continue(());
        }

        let depth = node.depth - reduction / PLY;
        let score = self.search_after_pass(node, depth);
        self.unless_stopped()?;
        if score < beta {
            return Continue(());
        }
        if node.depth >= NULL_VERIFICATION_DEPTH && self.null_move_from == 0 {
            self.null_move_from = self.ply + (3 * depth / 4).max(1) as usize;
            let verified = self.search(board, Request::probe(depth, beta, Kind::All));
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
        self.table.prefetch(passed.key());
        let frame = self.frame(0);
        (frame.mv, frame.arrival, frame.route) = (Move::NONE, Arrival::NONE, None);
        let barrier = self.trail.push_null(passed.key());
        self.ply += 1;
        let score = -self.search(&passed, Request::probe(depth, -node.alpha, Kind::All));
        self.ply -= 1;
        self.trail.pop_null(barrier);
        score
    }

    /// A capture that beats beta widely in a shallow search would beat it in a deep one.
    #[inline(always)]
    fn probcut(&mut self, node: &Node) -> Step {
        let margin =
            self.tune.probcut_margin() - self.tune.probcut_improving() * i32::from(node.improving);
        let (board, target, depth) =
            (node.board, node.beta + margin, node.depth - PROBCUT_REDUCTION);
        let refuted = node.known.bound != Bound::None && node.known.score < target;
        if node.depth < PROBCUT_DEPTH || refuted || is_decisive(target) {
            return Continue(());
        }
        let (mut buffer, mut next, threats) = (MoveBuffer::new(), *board, Threats::default());
        let mut picker = Picker::noisy(&mut buffer, node.known.mv, target - node.eval);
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

    /// The same, when the hash table already holds that shallow search.
    #[inline(always)]
    fn table_probcut(&self, node: &Node) -> Step {
        let Entry { score, depth, bound, .. } = node.known;
        let target = node.beta + self.tune.table_probcut_margin();
        let wide = bound.is_floor() && score >= target && depth >= node.depth - PROBCUT_REDUCTION;
        if wide && !node.is_pv() && !is_decisive(score) && !is_decisive(node.beta) {
            return Break(target);
        }
        Continue(())
    }

    /// Whether to skip a move. May also tell the picker that no later quiet move is wanted.
    #[inline(always)]
    pub fn prune_move(
        &self,
        node: &Node,
        trial: &Trial,
        tally: &mut Tally,
        picker: &mut Picker,
    ) -> bool {
        // Until some move is known to avoid mate, all must be tried.
        if node.is_root || is_loss(tally.best_score) || !node.board.has_pieces(node.board.turn()) {
            return false;
        }
        let tune = &self.tune;
        let enough =
            tune.late_moves_base() + tune.late_moves_per_depth_squared() * node.depth.pow(2);
        if trial.number >= enough / if node.improving { 16 } else { 32 } {
            picker.skip_quiets();
        }
        let depth = (node.depth - 1 - trial.base_reduction / PLY).max(0);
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
    pub fn checks_directly(&self, node: &Node, mv: Move) -> bool {
        let role = mv.promotion().unwrap_or(node.board.mover(mv).role());
        node.board.checking_squares(self.cpu, role).contains(mv.to())
    }
}
