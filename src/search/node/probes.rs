//! Looking a node up: in the transposition table (TT), and in the tablebases.

use std::ops::ControlFlow::{Break, Continue};

use shakmaty_syzygy::Wdl;

use super::state::{Node, NodeType, Step};
use crate::board::{Board, Move};
use crate::cpu::Cpu;
use crate::search::score::{self, Bound, Score, TABLEBASE_WIN};
use crate::search::thread::SearchThread;
use crate::search::tt::TtEntry;

/// The TT knows the halfmove clock only roughly, so this near the fifty-move rule it is ignored.
const TRUSTED_HALFMOVES: u32 = 90;

/// A tablebase result is stored as if searched this much deeper.
const TABLEBASE_DEPTH: i32 = 6;

/// From this score at the root, a table win is not worth giving up material for...
const WON_ANYWAY: Score = 1100;
/// ...until so many plies have passed without progress.
const PATIENCE: u32 = 40;

impl<C: Cpu> SearchThread<'_, C> {
    /// Reads the TT, and ends the node if an earlier search has already answered.
    #[inline(always)]
    pub(super) fn probe_tt(&mut self, node: &mut Node) -> Step {
        let board = node.board;
        if let Some(entry) = self.tt.probe(board.tt_key()) {
            let score = score::from_tt(entry.score, self.ply, board.halfmove_clock());
            node.tt = TtEntry { score, ..entry };
            node.tt_pv |= entry.tt_pv;
            // Legality guards against another position's entry, which no deeper search would mend.
            node.proven = entry.bound.is_lower()
                && score::is_mate(score)
                && score > 0
                && board.is_legal(self.cpu, entry.mv);
            self.tt.prefetch(board.likely_tt_key_after(entry.mv));
        }
        if node.is_root && self.root.depth > 1 {
            let first = self.root.moves[self.root.open.start].mv;
            node.proven &= node.tt.mv == first;
            node.tt.mv = first;
        }
        self.frame(0).tt_pv = node.tt_pv;
        if node.is_pv() || !self.is_tt_cutoff(node) {
            return Continue(());
        }
        if node.tt.score >= node.beta && node.depth > 0 {
            self.learn_from_tt_cutoff(node);
        }
        Break(node.tt.score)
    }

    #[inline(always)]
    fn is_tt_cutoff(&self, node: &Node) -> bool {
        let TtEntry { score, depth, bound, .. } = node.tt;
        let fails_high = score >= node.beta;
        // A result against the expectation is checked again, unless it is deep.
        let expected =
            fails_high == (node.kind == NodeType::Cut) || node.depth > 5 || node.depth == 0;
        (node.proven && fails_high)
            || (depth >= node.depth
                && bound.settles(score, node.beta)
                && expected
                && node.board.halfmove_clock() < TRUSTED_HALFMOVES)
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
        if self.for_mover(score) > 0 && bound != Bound::Exact && self.is_needless_sacrifice(board) {
            return Continue(());
        }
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

    /// Whether the root's mover, who wins anyway, has given up material to get here. The tables
    /// know no difference between wins, and would have it take the longest.
    #[inline(always)]
    fn is_needless_sacrifice(&self, board: &Board) -> bool {
        let root = &self.job.board;
        self.assured >= WON_ANYWAY
            && root.halfmove_clock() < PATIENCE
            && board.material_lead(root.turn()) < root.material_lead(root.turn())
    }

    /// A forced win that this search has not bettered stays in the TT, whatever the depths.
    #[inline(always)]
    pub(super) fn store(&self, node: &Node, depth: i32, score: Score, bound: Bound, mv: Move) {
        let keeps_proof = node.proven && !(bound.is_lower() && score >= node.tt.score);
        let (depth, score, bound, mv) = if keeps_proof {
            (depth.max(node.tt.depth), node.tt.score, Bound::Exact, node.tt.mv)
        } else {
            (depth, score, bound, mv)
        };
        let (score, eval) = (score::to_tt(score, self.ply), node.raw_eval);
        self.tt.store(
            node.tt_key,
            TtEntry { mv, score, eval, depth, bound, tt_pv: node.tt_pv, age: 0 },
        );
    }
}
