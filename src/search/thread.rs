//! One thread's running search: its place in the tree, and the frames of the plies above.

use arrayvec::ArrayVec;
use shakmaty::Bitboard;

use super::correction::Corrections;
use super::depth::MAX_PLY;
use super::job::{Job, SearchProgress};
use super::ordering::{FromTo, Histories, PieceTo, Recent};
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
/// A power of two above `MAX_PLY`. Plies before the root wrap round to frames that stay blank.
const FRAMES: usize = 256;

pub(super) type Pv = ArrayVec<Move, MAX_PLY>;

/// What a node leaves for its descendants to see.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The corrected evaluation; `NONE` in check.
    pub eval: Score,
    /// The move being searched; `NONE` for a null move.
    pub mv: Move,
    pub piece_to: PieceTo,
    pub from_to: Option<FromTo>,
    /// How many moves have been tried, this one included.
    pub move_count: i32,
    /// By how much that move is being reduced, in 1/1024 of a ply.
    pub reduction: i32,
    /// How many nodes at this ply have failed high under the same grandparent.
    pub cutoffs: i32,
    pub tt_pv: bool,
}

impl Frame {
    pub const BLANK: Self = Self {
        eval: score::NONE,
        mv: Move::NONE,
        piece_to: PieceTo::NONE,
        from_to: None,
        move_count: 0,
        reduction: 0,
        cutoffs: 0,
        tt_pv: false,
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
    pub corrections: &'a mut Corrections,
    /// The best line from each ply.
    pub pv_table: &'a mut [Pv],
    pub evaluator: &'a mut Evaluator,
    pub trail: Trail,
    pub frames: [Frame; FRAMES],
    pub root: RootMoves,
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
        [
            self.frame(offset - 1).piece_to,
            self.frame(offset - 2).piece_to,
            self.frame(offset - 4).piece_to,
        ]
    }

    /// Steps down to the position after `mv`. [`ascend`](Self::ascend) steps back.
    #[inline(always)]
    pub fn descend(&mut self, board: &Board, mv: Move, attacked: Bitboard, next: &mut Board) {
        enter!(self.cpu, {
            let frame = self.frame(0);
            frame.mv = mv;
            frame.piece_to = PieceTo::of(board, mv);
            frame.from_to = (!mv.is_noisy()).then(|| FromTo::of(board, mv, attacked));
            board.play_into(self.cpu, mv, next);
            self.ply += 1;
            let recent = self.recent(0);
            self.corrections.prefetch(next, &recent);
            self.evaluator.push(board, mv);
            self.trail.push(next.key());
            self.nodes += 1;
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
        if self.ply.is_multiple_of(2) { -self.job.contempt } else { self.job.contempt }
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
