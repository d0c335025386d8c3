//! Looking a node up: in the transposition table (TT), and in the tablebases.

use std::ops::ControlFlow::{Break, Continue};

use shakmaty_syzygy::Wdl;

use super::state::{Node, NodeType, Step};
use crate::board::Move;
use crate::cpu::Cpu;
use crate::search::score::{self, Bound, Score, TABLEBASE_WIN};
use crate::search::thread::SearchThread;
use crate::search::tt::TtEntry;

/// The TT does not know the move counter, so this near the fifty-move rule it is ignored.
const TRUSTED_HALFMOVES: u32 = 90;

/// A tablebase result is stored as if searched this much deeper.
const TABLEBASE_DEPTH: i32 = 6;

/// A move that came this early in its parent's order was expected to hold.
const EARLY_MOVES: i32 = 3;

impl<C: Cpu> SearchThread<'_, C> {
    /// Reads the TT, and ends the node if a deep enough search has already answered.
    #[inline(always)]
    pub(super) fn probe_tt(&mut self, node: &mut Node) -> Step {
        let clock = node.board.halfmove_clock();
        if let Some(entry) = self.tt.probe(node.board.key()) {
            node.tt = TtEntry { score: score::from_tt(entry.score, self.ply, clock), ..entry };
            node.tt_pv |= entry.tt_pv;
        }
        if node.is_root && self.root.depth > 1 {
            node.tt.mv = self.root.moves[self.root.open.start].mv;
        }
        self.frame(0).tt_pv = node.tt_pv;
        let TtEntry { score, depth, bound, .. } = node.tt;
        let answered = depth >= node.depth && bound.settles(score, node.beta);
        // A result against the expectation is checked again, unless it is deep.
        let expected = (score >= node.beta) == (node.kind == NodeType::Cut)
            || node.depth > 5
            || node.depth == 0;
        if !node.is_pv() && answered && expected && clock < TRUSTED_HALFMOVES {
            if score >= node.beta && node.depth > 0 {
                self.penalise_last_move(EARLY_MOVES, self.bonus(node.depth));
            }
            return Break(score);
        }
        Continue(())
    }

    /// Probes just after a capture or pawn move, when the move counter is what the tables assume.
    #[inline(always)]
    pub(super) fn probe_tablebase(&mut self, node: &mut Node) -> Step {
        let (Some(probing), board) = (&self.job.probing, node.board) else { return Continue(()) };
        let pieces = board.occupied().count();
        let worthwhile = pieces < probing.max_pieces
            || (pieces == probing.max_pieces && node.depth >= probing.min_depth);
        if node.is_root || !worthwhile || board.halfmove_clock() > 0 || board.castling_rooks().any()
        {
            return Continue(());
        }
        let Some(wdl) = probing.tablebase.probe_wdl(board) else { return Continue(()) };
        self.tablebase_hits += 1;

        // A win is only a floor, as the search may yet find the mate.
        let win = TABLEBASE_WIN - self.ply as Score;
        let (score, bound) = match (wdl, probing.fifty_move_rule) {
            (Wdl::Win, _) | (Wdl::CursedWin, false) => (win, Bound::Lower),
            (Wdl::Loss, _) | (Wdl::BlessedLoss, false) => (-win, Bound::Upper),
            _ => (self.draw_score(), Bound::Exact),
        };
        if (bound.is_lower() && score >= node.beta)
            || (bound.is_upper() && score <= node.alpha)
            || bound == Bound::Exact
        {
            self.store(node, node.depth + TABLEBASE_DEPTH, score, bound, Move::NONE);
            return Break(score);
        }
        match bound {
            Bound::Lower if node.is_pv() => {
                (node.floor, node.alpha) = (score, node.alpha.max(score))
            }
            Bound::Upper if node.is_pv() => node.ceiling = score,
            _ => {}
        }
        Continue(())
    }

    #[inline(always)]
    pub(super) fn store(&self, node: &Node, depth: i32, score: Score, bound: Bound, mv: Move) {
        let (score, eval) = (score::to_tt(score, self.ply), node.raw_eval);
        let entry = TtEntry { mv, score, eval, depth, bound, tt_pv: node.tt_pv, age: 0 };
        self.tt.store(node.board.key(), entry);
    }
}
