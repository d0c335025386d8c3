//! The root's moves, and what each iteration has found out about them.

use std::cmp::Reverse;
use std::ops::Range;

use crate::board::Move;
use crate::search::job::{Job, PvLine};
use crate::search::score::{Bound, INFINITE, Score};

pub struct RootMove {
    pub mv: Move,
    rank: i32,
    /// The latest score, or `-INFINITE` if the move is only known to be worse than another.
    pub score: Score,
    /// Where the next aspiration window is centred.
    pub average: Option<Score>,
    pub nodes: u64,
    bound: Bound,
    depth: u32,
    seldepth: u32,
    continuation: Vec<Move>,
}

impl RootMove {
    /// Notes that the move is the first or the best so far, within the window `alpha..beta`.
    pub fn record(
        &mut self,
        score: Score,
        window: Range<Score>,
        reach: (u32, u32),
        continuation: &[Move],
    ) {
        self.score = score;
        self.average = Some(self.average.map_or(score, |average| (average + score) / 2));
        self.bound = match score {
            _ if score <= window.start => Bound::Upper,
            _ if score >= window.end => Bound::Lower,
            _ => Bound::Exact,
        };
        (self.depth, self.seldepth) = reach;
        // A move that fails high has no line of its own, and the old one still gives a ponder move.
        if self.bound == Bound::Exact || !continuation.is_empty() {
            continuation.clone_into(&mut self.continuation);
        }
    }

    pub fn line(&self) -> PvLine {
        let Self { depth, seldepth, score, bound, .. } = *self;
        // A repetition scores a point either way, and is shown as the draw that it is.
        let score = if score.abs() <= 1 { 0 } else { score };
        PvLine { depth, seldepth, score, bound, pv: [&[self.mv], &self.continuation[..]].concat() }
    }
}

/// The root's moves, best first.
pub struct RootMoves {
    pub moves: Vec<RootMove>,
    /// The moves that compete for the line being searched.
    pub open: Range<usize>,
    /// The iteration under way.
    pub depth: u32,
    /// The width of its aspiration window.
    pub window: Score,
    /// How often it has found a better move than the best so far.
    pub best_move_changes: i32,
}

impl RootMoves {
    pub fn new(job: &Job) -> Self {
        let unsearched = job.candidates.iter().map(|candidate| RootMove {
            mv: candidate.mv,
            rank: candidate.rank,
            score: -INFINITE,
            average: None,
            nodes: 0,
            bound: Bound::None,
            depth: 0,
            seldepth: 0,
            continuation: Vec::new(),
        });
        let mut root = Self {
            moves: unsearched.collect(),
            open: 0..0,
            depth: 0,
            window: 1,
            best_move_changes: 0,
        };
        root.sort(0..root.moves.len());
        root
    }

    /// Opens line number `line` to the best-ranked moves that have no line yet.
    pub fn open_line(&mut self, line: usize) {
        let rank = self.moves[line].rank;
        self.open = line..self.moves.partition_point(|root_move| root_move.rank >= rank);
    }

    /// The place of `mv`, if it competes for the current line.
    pub fn find_open(&self, mv: Move) -> Option<usize> {
        self.open.clone().find(|&index| self.moves[index].mv == mv)
    }

    /// Puts `line` back in the first place.
    pub fn restore(&mut self, line: &PvLine) {
        let index = self.moves.iter().position(|root_move| root_move.mv == line.pv[0]);
        self.moves[..=index.unwrap_or(0)].rotate_right(1);
        let reach = (self.depth, line.seldepth);
        self.moves[0].record(line.score, -INFINITE..INFINITE, reach, &line.pv[1..]);
    }

    /// Stable, so that moves without a score keep their order from earlier iterations.
    pub fn sort(&mut self, range: Range<usize>) {
        self.moves[range].sort_by_key(|root_move| Reverse((root_move.rank, root_move.score)));
    }
}
