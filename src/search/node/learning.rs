//! The end of a node: its score, and what the histories and the TT learn from it.

use super::state::{Node, NodeType, Tally};
use crate::board::Move;
use crate::cpu::Cpu;
use crate::search::score::{self, Bound, Score, is_decisive};
use crate::search::thread::{HistorySlot, SearchThread};

/// A move that came this early in its parent's order was expected to hold.
const EARLY_MOVES: i32 = 3;

impl<C: Cpu> SearchThread<'_, C> {
    /// The node's score, once its moves have been searched.
    #[inline(always)]
    pub(super) fn conclude(&mut self, node: &mut Node, tally: &Tally) -> Score {
        if tally.move_count == 0 {
            return self.score_without_moves(node);
        }
        let mut score = tally.best_score.min(node.ceiling);
        let bound = match (score >= node.beta, tally.best_move.is_some()) {
            (true, _) => Bound::Lower,
            (false, true) => Bound::Exact,
            (false, false) => Bound::Upper,
        };
        if bound == Bound::Lower && !node.is_root && !is_decisive(score) && !is_decisive(node.beta)
        {
            // A shallow search overshoots, so its score is drawn back towards beta.
            score = (score * node.depth + node.beta) / (node.depth + 1);
        }

        if tally.best_move.is_some() {
            self.reward_best_move(node, tally);
        } else {
            self.reward_refutation(node, score);
            node.tt_pv |= self.frame(-1).tt_pv && node.depth > 3;
        }
        // A result that leaves out moves says nothing about the position.
        let partial = node.excluded.is_some() || (node.is_root && self.root.open.start > 0);
        if !partial {
            self.store(node, node.depth, score, bound, tally.best_move);
            self.learn_correction(node, tally, score, bound);
        }
        score
    }

    #[inline(always)]
    fn score_without_moves(&self, node: &Node) -> Score {
        if node.excluded.is_some() {
            node.alpha
        } else if node.board.in_check() {
            score::mated_at(self.ply)
        } else {
            self.draw_score()
        }
    }

    #[inline(always)]
    fn bonus(&self, depth: i32) -> i32 {
        (self.tune.bonus_per_depth() * (2 * depth - 1) / 2).min(self.tune.bonus_max())
    }

    /// Rewards the best move, and penalises those that were tried before it in vain.
    #[inline(always)]
    fn reward_best_move(&mut self, node: &Node, tally: &Tally) {
        let (best, tune) = (tally.best_move, self.tune);
        let first_malus = (tune.malus_per_depth() * (2 * node.depth - 1) / 2).min(tune.malus_max());
        if !best.is_noisy() {
            self.frame(0).killer = best;
        }
        self.reward_move(node, best, self.bonus(node.depth));
        let mut malus = first_malus;
        for &failure in &tally.failures {
            if failure.is_noisy() || !best.is_noisy() {
                self.reward_move(node, failure, -malus);
                // Less was expected of each later move.
                malus -= malus * tune.malus_fade() / 64;
            }
        }
        self.penalise_last_move(1, first_malus / 2);
    }

    /// Rewards one of the node's moves in every history that it has.
    #[inline(always)]
    fn reward_move(&mut self, node: &Node, mv: Move, bonus: i32) {
        let (tune, histories) = (&self.tune, &mut *self.histories);
        match HistorySlot::of(node.board, mv, node.threats.all) {
            HistorySlot::Quiet(from_to, piece_to) => {
                histories.reward_butterfly(tune, from_to, bonus);
                histories.reward_continuations(tune, piece_to, &node.recent, bonus);
                histories.reward_pawn_history(tune, node.board, mv, bonus);
            }
            HistorySlot::Noisy(capture) => histories.reward_capture(tune, capture, bonus),
            HistorySlot::None => {}
        }
    }

    /// A cutoff from the TT teaches what its search would have.
    #[inline(always)]
    pub(super) fn learn_from_tt_cutoff(&mut self, node: &mut Node) {
        let (board, mv, bonus) = (node.board, node.tt.mv, self.bonus(node.depth));
        let ours = board.by_color(board.turn()).contains(mv.from());
        if node.has_quiet_tt_move() && ours && self.frame(-1).move_count <= EARLY_MOVES {
            self.reward_move(node, mv, bonus * self.tune.table_cutoff_bonus_percent() / 100);
        }
        self.penalise_last_move(EARLY_MOVES, bonus);
    }

    /// The opponent's last move is refuted. That is news if it was among its first `choices`.
    #[inline(always)]
    fn penalise_last_move(&mut self, choices: i32, malus: i32) {
        let (parent, before) = (*self.frame(-1), self.recent(-1));
        if let HistorySlot::Quiet(_, piece_to) = parent.played.slot
            && parent.move_count <= choices
        {
            self.histories.reward_continuations(&self.tune, piece_to, &before, -malus);
        }
    }

    /// The move just played was reduced, and has beaten alpha at `depth` all the same.
    #[inline(always)]
    pub(super) fn reward_late_move(&mut self, node: &Node, depth: i32) {
        if let HistorySlot::Quiet(_, piece_to) = self.frame(-1).played.slot {
            let bonus = self.tune.late_move_bonus() * depth.min(8);
            self.histories.reward_continuations(&self.tune, piece_to, &node.recent, bonus);
        }
    }

    /// No move beat alpha, so the opponent's last move was good: the more so if that is news.
    #[inline(always)]
    fn reward_refutation(&mut self, node: &Node, score: Score) {
        let (parent, before) = (*self.frame(-1), self.recent(-1));
        let (tune, far) = (&self.tune, self.tune.fail_low_surprise());
        let surprises = i32::from(node.kind != NodeType::All)
            + i32::from(parent.move_count > 8)
            + i32::from(!node.board.in_check() && score <= node.eval - far)
            + i32::from(parent.eval != score::NONE && score <= -parent.eval - far);
        match parent.played.slot {
            _ if surprises == 0 => {}
            HistorySlot::Quiet(from_to, piece_to) => {
                let bonus =
                    self.bonus(node.depth) * surprises * tune.fail_low_bonus_percent() / 100;
                self.histories.reward_butterfly(tune, from_to, bonus / 2);
                self.histories.reward_continuations(tune, piece_to, &before, bonus);
            }
            HistorySlot::Noisy(capture) => {
                self.histories.reward_capture(tune, capture, tune.fail_low_capture_bonus())
            }
            HistorySlot::None => {}
        }
    }

    /// A capture's gain is no fault of the evaluation, and a bound may not tell the error's sign.
    #[inline(always)]
    fn learn_correction(&mut self, node: &Node, tally: &Tally, score: Score, bound: Bound) {
        if !node.board.in_check() && !tally.best_move.is_noisy() && bound.settles(score, node.eval)
        {
            let bonus = (score - node.eval) * node.depth * self.tune.correction_rate() / 16;
            self.corrections.learn(node.board, &node.recent, bonus);
        }
    }
}
