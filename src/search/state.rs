//! What a thread carries from search to search, and along the line that it is searching.

use std::sync::Arc;

use arrayvec::ArrayVec;
use shakmaty::Bitboard;

use super::correction::Corrections;
use super::history::{Arrival, Histories, Recent, Route};
use super::repetition::Trail;
use super::root::RootMoves;
use super::score::{self, MAX_UNPROVEN};
use super::{Job, MAX_PLY, Progress, Score, Table, Tunables, Verdict};
use crate::board::{Board, Move};
use crate::cpu::memory::HugeSlice;
use crate::cpu::{Cpu, dispatch, enter};
use crate::eval::{Evaluator, bare_king_score, shrink_if_drawish};

/// The nodes between two looks at the clock and the stop flag: about a tenth of a millisecond.
const POLL_INTERVAL: u64 = 256;
/// A power of two above `MAX_PLY`. Plies before the root wrap round to frames that stay blank.
const FRAMES: usize = 256;

pub(super) type Variation = ArrayVec<Move, MAX_PLY>;

/// One thread's memory. It needs a stack of [`STACK_BYTES`](super::STACK_BYTES).
pub struct Searcher {
    experience: HugeSlice<(Histories, Corrections)>,
    variations: Vec<Variation>,
    evaluator: Option<Evaluator>,
}

impl Default for Searcher {
    fn default() -> Self {
        Self::new()
    }
}

impl Searcher {
    /// A searcher that has learned nothing.
    pub fn new() -> Self {
        Self {
            experience: HugeSlice::small(1),
            variations: vec![Variation::new(); MAX_PLY + 1],
            evaluator: None,
        }
    }

    /// Forgets what earlier searches taught it.
    pub fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.experience);
    }

    /// Forgets only where the network was wrong, which does not carry over to another game.
    pub fn clear_corrections(&mut self) {
        bytemuck::write_zeroes(&mut self.experience[0].1);
    }

    /// Searches until the job's budget is spent or it is stopped. Thread 0 decides when that is,
    /// and stops the others.
    pub fn run(&mut self, job: &Job, thread: usize, report: &mut dyn FnMut(Progress)) -> Verdict {
        self.evaluator.take_if(|evaluator| !Arc::ptr_eq(evaluator.network(), &job.network));
        let evaluator =
            self.evaluator.get_or_insert_with(|| Evaluator::new(Arc::clone(&job.network)));
        let (histories, corrections) = &mut self.experience[0];
        dispatch!(job.level, cpu => Search {
            cpu,
            job,
            table: &job.table,
            tune: job.tunables,
            thread,
            report,
            histories,
            corrections,
            variations: &mut self.variations,
            evaluator,
            trail: Trail::new(&job.earlier_keys, &job.board),
            frames: [Frame::BLANK; FRAMES],
            root: RootMoves::new(job),
            ply: 0,
            seldepth: 0,
            null_move_from: 0,
            nodes: 0,
            tablebase_hits: 0,
            next_poll: POLL_INTERVAL,
            stopped: false,
        }
        .deepen())
    }
}

/// What a node leaves for its descendants to see.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The corrected evaluation; `NONE` in check.
    pub eval: Score,
    /// The move being searched; `NONE` for a null move.
    pub mv: Move,
    pub arrival: Arrival,
    pub route: Option<Route>,
    /// How many moves have been tried, this one included.
    pub move_count: i32,
    /// By how much that move is being reduced, in 1/1024 of a ply.
    pub reduction: i32,
    /// How many nodes at this ply have failed high under the same grandparent.
    pub cutoffs: i32,
    pub was_pv: bool,
}

impl Frame {
    const BLANK: Self = Self {
        eval: score::NONE,
        mv: Move::NONE,
        arrival: Arrival::NONE,
        route: None,
        move_count: 0,
        reduction: 0,
        cutoffs: 0,
        was_pv: false,
    };
}

/// One thread's running search, compiled for one instruction set.
pub(super) struct Search<'a, C> {
    pub cpu: C,
    pub job: &'a Job,
    pub table: &'a Table,
    pub tune: Tunables,
    pub thread: usize,
    pub report: &'a mut dyn FnMut(Progress),
    pub histories: &'a mut Histories,
    pub corrections: &'a mut Corrections,
    /// The best line from each ply.
    pub variations: &'a mut [Variation],
    pub evaluator: &'a mut Evaluator,
    pub trail: Trail,
    frames: [Frame; FRAMES],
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

impl<C: Cpu> Search<'_, C> {
    /// The frame `offset` plies from the current one.
    #[inline(always)]
    pub fn frame(&mut self, offset: isize) -> &mut Frame {
        &mut self.frames[self.ply.wrapping_add_signed(offset) % FRAMES]
    }

    /// The moves that led to the node `offset` plies from the current one.
    #[inline(always)]
    pub fn recent(&mut self, offset: isize) -> Recent {
        [
            self.frame(offset - 1).arrival,
            self.frame(offset - 2).arrival,
            self.frame(offset - 4).arrival,
        ]
    }

    /// Steps down to the position after `mv`. [`ascend`](Self::ascend) steps back.
    #[inline(always)]
    pub fn descend(&mut self, board: &Board, mv: Move, attacked: Bitboard, next: &mut Board) {
        enter!(self.cpu, {
            let frame = self.frame(0);
            frame.mv = mv;
            frame.arrival = Arrival::of(board, mv);
            frame.route = (!mv.is_noisy()).then(|| Route::of(board, mv, attacked));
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
    pub fn extend_variation(&mut self, mv: Move) {
        if let [here, below, ..] = &mut self.variations[self.ply..] {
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

    /// The position's own evaluation, which does not depend on the path to it.
    #[inline(always)]
    pub fn raw_evaluation(&mut self, board: &Board) -> Score {
        match bare_king_score(board) {
            Some(score) => score,
            None => shrink_if_drawish(board, self.evaluator.evaluate(self.cpu, board)),
        }
    }

    /// `raw`, fading as the fifty-move rule nears, plus the correction; and that correction.
    #[inline(always)]
    pub fn corrected(&mut self, board: &Board, raw: Score) -> (Score, Score) {
        let recent = self.recent(0);
        let correction = self.corrections.get(&self.tune, board, &recent);
        let faded = raw * (256 - board.halfmove_clock().min(100) as Score) / 256;
        ((faded + correction).clamp(-MAX_UNPROVEN, MAX_UNPROVEN), correction)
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
