//! The end of a node: its score, and what the histories and the TT learn from it.

use super::state::{Node, NodeType, Tally};
use crate::cpu::Cpu;
use crate::search::score::{self, Bound, Score, is_decisive};
use crate::search::thread::SearchThread;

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
    pub(super) fn bonus(&self, depth: i32) -> i32 {
        (self.tune.bonus_per_depth() * (2 * depth - 1) / 2).min(self.tune.bonus_max())
    }

    /// Rewards the best move, and penalises those that were tried before it in vain.
    #[inline(always)]
    fn reward_best_move(&mut self, node: &Node, tally: &Tally) {
        let (board, best, attacked) = (node.board, tally.best_move, tally.threats.all);
        let bonus = self.bonus(node.depth);
        let malus =
            (self.tune.malus_per_depth() * (2 * node.depth - 1) / 2).min(self.tune.malus_max());
        if best.is_noisy() {
            self.histories.reward_noisy(board, best, bonus);
        } else {
            self.histories.reward_quiet(board, best, attacked, &node.recent, bonus);
        }
        for &failure in &tally.failures {
            if failure.is_noisy() {
                self.histories.reward_noisy(board, failure, -malus);
            } else if !best.is_noisy() {
                self.histories.reward_quiet(board, failure, attacked, &node.recent, -malus);
            }
        }
        self.penalise_last_move(1, malus / 2);
    }

    /// The opponent's last move is refuted. That is news if it was among its first `choices`.
    #[inline(always)]
    pub(super) fn penalise_last_move(&mut self, choices: i32, malus: i32) {
        let (parent, before) = (*self.frame(-1), self.recent(-1));
        if parent.from_to.is_some() && parent.move_count <= choices {
            self.histories.reward_continuations(parent.piece_to, &before, -malus);
        }
    }

    /// The move just played was reduced, and has beaten alpha at `depth` all the same.
    #[inline(always)]
    pub(super) fn reward_late_move(&mut self, node: &Node, depth: i32) {
        let (piece_to, bonus) =
            (self.frame(-1).piece_to, self.tune.late_move_bonus() * depth.min(8));
        self.histories.reward_continuations(piece_to, &node.recent, bonus);
    }

    /// No move beat alpha, so the opponent's last move was good: the more so if that is news.
    #[inline(always)]
    fn reward_refutation(&mut self, node: &Node, score: Score) {
        let (parent, before) = (*self.frame(-1), self.recent(-1));
        let Some(from_to) = parent.from_to else { return };
        let surprises = i32::from(node.kind != NodeType::All)
            + i32::from(parent.move_count > 8)
            + i32::from(!node.board.in_check() && score <= node.eval - 100)
            + i32::from(parent.eval != score::NONE && score <= -parent.eval - 80);
        let bonus = self.bonus(node.depth) * surprises * self.tune.fail_low_bonus_percent() / 100;
        self.histories.reward_butterfly(from_to, bonus / 2);
        self.histories.reward_continuations(parent.piece_to, &before, bonus);
    }

    /// A capture's gain is no fault of the evaluation, and a bound may not tell the error's sign.
    #[inline(always)]
    fn learn_correction(&mut self, node: &Node, tally: &Tally, score: Score, bound: Bound) {
        if !node.board.in_check() && !tally.best_move.is_noisy() && bound.settles(score, node.eval)
        {
            self.corrections.learn(
                &self.tune,
                node.board,
                &node.recent,
                score - node.eval,
                node.depth,
            );
        }
    }
}
