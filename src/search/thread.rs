//! One thread's running search: its place in the tree, and the frames of the plies above.

use std::mem::MaybeUninit;

use arrayvec::ArrayVec;
use shakmaty::Bitboard;

use super::correction::Corrections;
use super::depth::MAX_PLY;
use super::job::{Job, SearchProgress};
use super::ordering::{Capture, FromTo, Histories, PieceTo, Recent};
use super::repetition::Trail;
use super::root::RootMoves;
use super::score::{self, Score};
use super::tt::TranspositionTable;
use super::tunables::Tunables;
use crate::board::{Board, Move};
use crate::cpu::{Cpu, enter};
use crate::eval::Evaluator;

/// The nodes between two looks at the clock and the stop flag: about a tenth of a millisecond.
pub(super) const POLL_INTERVAL: u64 = 256;
/// A draw must never pass for a proven win or loss, whatever the network's scale.
const MAX_CONTEMPT: Score = 2000;
/// A power of two above `MAX_PLY`. Plies before the root wrap round to frames that stay blank.
pub(super) const FRAMES: usize = 256;

pub(super) type Pv = ArrayVec<Move, MAX_PLY>;

/// A move of the current line, as each history describes it.
#[derive(Clone, Copy)]
pub(super) struct Played {
    pub mv: Move,
    pub piece_to: PieceTo,
    pub slot: HistorySlot,
}

impl Played {
    /// A null move, or a ply before the root.
    pub const NOTHING: Self =
        Self { mv: Move::NONE, piece_to: PieceTo::NONE, slot: HistorySlot::None };
}

/// Where a move's own history is kept.
#[derive(Clone, Copy)]
pub(super) enum HistorySlot {
    None,
    Quiet(FromTo, PieceTo),
    Noisy(Capture),
}

impl HistorySlot {
    #[inline(always)]
    pub fn of(board: &Board, mv: Move, attacked: Bitboard) -> Self {
        if mv.is_noisy() {
            Self::Noisy(Capture::of(board, mv))
        } else {
            Self::Quiet(FromTo::of(board, mv, attacked), PieceTo::of(board, mv))
        }
    }
}

/// What a node leaves for its descendants to see.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The corrected evaluation; `NONE` in check.
    pub eval: Score,
    /// The move being searched.
    pub played: Played,
    /// How many moves have been tried, this one included.
    pub move_count: i32,
    /// By how much that move is being reduced, in 1/1024 of a ply.
    pub reduction: i32,
    /// How many nodes at this ply have failed high under the same grandparent.
    pub cutoffs: i32,
    pub tt_pv: bool,
    /// The quiet move that last did best at this ply, under the same parent.
    pub killer: Move,
}

impl Frame {
    pub const BLANK: Self = Self {
        eval: score::NONE,
        played: Played::NOTHING,
        move_count: 0,
        reduction: 0,
        cutoffs: 0,
        tt_pv: false,
        killer: Move::NONE,
    };
}

/// One thread's running search, compiled for one instruction set.
pub(super) struct SearchThread<'a, C> {
    pub cpu: C,
    pub job: &'a Job,
    pub tt: &'a TranspositionTable,
    pub tune: Tunables,
    pub thread: usize,
    pub report: &'a mut dyn FnMut(SearchProgress),
    pub histories: &'a mut Histories,
    pub corrections: &'a Corrections,
    /// The best line from each ply.
    pub pv_table: &'a mut [Pv],
    pub evaluator: &'a mut Evaluator,
    pub trail: Trail,
    pub frames: [Frame; FRAMES],
    pub root: RootMoves,
    /// What the root's mover adds to an evaluation with all pieces on the board.
    pub optimism: Score,
    /// The least of the root's evaluation and its iterations' scores.
    pub assured: Score,
    pub ply: usize,
    pub seldepth: usize,
    /// No null move is tried before this ply, while one is being verified.
    pub null_move_from: usize,
    pub nodes: u64,
    pub tablebase_hits: u64,
    pub next_poll: u64,
    /// Once set, scores mean nothing, and the search unwinds without storing them.
    pub stopped: bool,
}

impl<C: Cpu> SearchThread<'_, C> {
    /// The frame `offset` plies from the current one.
    #[inline(always)]
    pub fn frame(&mut self, offset: isize) -> &mut Frame {
        &mut self.frames[self.ply.wrapping_add_signed(offset) % FRAMES]
    }

    /// The moves that led to the node `offset` plies from the current one.
    #[inline(always)]
    pub fn recent(&mut self, offset: isize) -> Recent {
        [1, 2, 4].map(|plies| self.frame(offset - plies).played.piece_to)
    }

    /// Steps down to the position after `mv`. [`ascend`](Self::ascend) steps back.
    #[inline(always)]
    pub fn descend<'n>(
        &mut self,
        board: &Board,
        mv: Move,
        attacked: Bitboard,
        place: &'n mut MaybeUninit<Board>,
    ) -> &'n Board {
        enter!(self.cpu, {
            let (piece_to, slot) = (PieceTo::of(board, mv), HistorySlot::of(board, mv, attacked));
            self.frame(0).played = Played { mv, piece_to, slot };
            let next = board.play_into(self.cpu, mv, place);
            self.ply += 1;
            let recent = self.recent(0);
            self.corrections.prefetch(next, &recent);
            self.evaluator.push(board, mv);
            self.trail.push(next.key());
            self.nodes += 1;
            next
        })
    }

    #[inline(always)]
    pub fn ascend(&mut self) {
        self.ply -= 1;
        self.trail.pop();
        self.evaluator.pop();
    }

    /// Makes `mv`, followed by the best line after it, the best line from here.
    #[inline(always)]
    pub fn extend_pv(&mut self, mv: Move) {
        if let [here, below, ..] = &mut self.pv_table[self.ply..] {
            here.clear();
            here.push(mv);
            here.extend(below.iter().copied());
        }
    }

    /// The score of a draw for the side to move.
    #[inline(always)]
    pub fn draw_score(&self) -> Score {
        -self.for_mover(self.job.contempt.clamp(-MAX_CONTEMPT, MAX_CONTEMPT))
    }

    /// A score of the root's mover, as the side to move sees it.
    #[inline(always)]
    pub fn for_mover(&self, score: Score) -> Score {
        if self.ply.is_multiple_of(2) { score } else { -score }
    }

    /// Publishes the counts, and stops if a hard limit is reached.
    #[cold]
    pub fn poll(&mut self) {
        let (control, budget) = (&self.job.control, &self.job.budget);
        control.publish(self.thread, self.nodes, self.tablebase_hits);
        let nodes_left =
            budget.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(control.nodes()));
        let late = |limit| control.time_on_clock().is_some_and(|spent| spent >= limit);
        if nodes_left == 0 || budget.time.hard.is_some_and(late) {
            control.stop();
        }
        self.stopped = control.is_stopped();
        self.next_poll = self.nodes + nodes_left.min(POLL_INTERVAL);
    }
}
