//! Quiescence search: past the horizon, captures only, until the position is quiet.

use std::mem::MaybeUninit;
use std::ops::ControlFlow::{Break, Continue};

use super::state::{Node, Request, Step};
use crate::board::{Board, Move};
use crate::cpu::{Cpu, enter};
use crate::search::ordering::{MoveBuffer, MovePicker};
use crate::search::score::{self, Bound, Score, is_loss};
use crate::search::thread::SearchThread;

/// After so many captures, only recaptures, checks and promotions are tried.
const CAPTURES_TRIED: i32 = 2;
/// How much of its distance beyond beta a cutoff keeps.
const TRUST_PERCENT: i32 = 50;

impl<C: Cpu> SearchThread<'_, C> {
    /// The score of `board` once the captures have been played out.
    #[inline(always)]
    pub(super) fn quiesce(&mut self, board: &Board, request: Request) -> Score {
        enter!(self.cpu, {
            let mut node =
                Node::new(board, Request { depth: 0, ..request }, self.ply, self.recent(0));
            let (Break(score) | Continue(score)) = self.quiesce_node(&mut node);
            score
        })
    }

    #[inline(always)]
    fn quiesce_node(&mut self, node: &mut Node) -> Step<Score> {
        self.arrive(node)?;
        self.detect_draw(node)?;
        self.detect_stalemate(node)?;
        self.probe_tt(node)?;
        if node.proven && node.is_pv() {
            // A mate's line is followed to its end, through quiet moves too.
            return Break(self.search(node.board, Request::pv(1, node.alpha, node.beta)));
        }
        self.evaluate_if_needed(node);
        let standing = self.stand_pat(node)?;
        let (score, best_move) = self.search_captures(node, standing)?;

        let cutoff = score >= node.beta;
        let score = if cutoff { score::towards(node.beta, score, TRUST_PERCENT) } else { score };
        self.store(node, 0, score, if cutoff { Bound::Lower } else { Bound::Upper }, best_move);
        Continue(score)
    }

    /// The score for capturing nothing. A side in check has no such choice.
    #[inline(always)]
    fn stand_pat(&mut self, node: &mut Node) -> Step<Score> {
        if node.board.in_check() {
            return Continue(score::mated_at(self.ply));
        }
        if node.estimate >= node.beta {
            return Break(score::towards(node.beta, node.estimate, TRUST_PERCENT));
        }
        node.alpha = node.alpha.max(node.estimate);
        Continue(node.estimate)
    }

    #[inline(always)]
    fn search_captures(&mut self, node: &mut Node, mut best_score: Score) -> Step<(Score, Move)> {
        let (board, mut best_move, mut tried) = (node.board, Move::NONE, 0);
        let mut buffer = MoveBuffer::new();
        let mut place = MaybeUninit::uninit();
        let mut picker = if board.in_check() {
            node.threats = board.threats(self.cpu);
            MovePicker::new(&mut buffer, node.tt.mv)
        } else {
            MovePicker::noisy(&mut buffer, node.tt.mv, -self.tune.quiescence_see())
        };
        while let Some(mv) = picker.next(self.cpu, &self.guide(node)) {
            self.tt.prefetch(board.likely_tt_key_after(mv));
            tried += 1;
            if !is_loss(best_score) && self.is_futile(node, mv, tried, &mut best_score) {
                continue;
            }
            let next = self.descend(board, mv, node.threats.all, &mut place);
            let request = Request { kind: node.kind, ..Request::pv(0, -node.beta, -node.alpha) };
            let score = -self.quiesce(next, request);
            self.ascend();
            self.unless_stopped()?;

            best_score = best_score.max(score);
            if !is_loss(best_score) {
                picker.skip_quiets();
            }
            if score > node.alpha {
                (best_move, node.alpha) = (mv, score);
                if node.is_pv() {
                    self.extend_pv(mv);
                }
                if score >= node.beta {
                    break;
                }
            }
        }
        Continue((best_score, best_move))
    }

    /// Whether a capture cannot reach alpha. Raises `best_score` to what it might have reached.
    #[inline(always)]
    fn is_futile(&mut self, node: &Node, mv: Move, tried: i32, best_score: &mut Score) -> bool {
        let board = node.board;
        if board.in_check() {
            return !board.see_at_least(self.cpu, mv, 0);
        }
        let recapture = mv.to() == self.frame(-1).played.mv.to();
        if recapture || mv.promotion().is_some() || self.checks_directly(node, mv) {
            return false;
        }
        if tried > CAPTURES_TRIED {
            return true;
        }
        let tune = &self.tune;
        let needed = (node.alpha - node.eval) * tune.quiescence_see_shortfall() / 1024
            - self.history(node, mv) * tune.quiescence_see_history() / 1024
            - tune.quiescence_see();
        let base = node.eval + tune.quiescence_futility();
        let hope = base + board.immediate_gain(mv);
        if hope <= node.alpha {
            *best_score = (*best_score).max(hope);
            return true;
        }
        // Far below alpha, an even trade is no help.
        let needed = if base <= node.alpha { needed.max(1) } else { needed };
        let futile = !board.see_at_least(self.cpu, mv, needed);
        if futile {
            *best_score = (*best_score).max(base.min(node.alpha));
        }
        futile
    }
}
