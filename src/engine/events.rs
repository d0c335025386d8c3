//! What a search reports.

use std::time::Duration;

use crate::rules::Move;

/// News from a running search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// The best lines so far.
    Info(Info),
    /// The move that the search is looking at. Only a search of some seconds says so.
    #[non_exhaustive]
    Trying {
        /// The depth being searched.
        depth: u32,
        /// The move.
        mv: Move,
        /// Its place in the order of trial, from 1.
        number: usize,
    },
    /// Something went wrong, such as a damaged tablebase file, and the search goes on without it.
    Warning(String),
    /// The answer. It comes exactly once, and last.
    Done(Outcome),
}

/// The answer of a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The move to play; `None` if there is no legal move.
    pub best: Option<Move>,
    /// The reply that the engine expects.
    pub ponder: Option<Move>,
    /// The final lines. There is always one, and the first starts with `best`.
    pub info: Info,
    /// The text of each [`Event::Warning`] that the search gave.
    pub warnings: Vec<String>,
}

impl Outcome {
    /// The score of the move to play.
    pub fn score(&self) -> Score {
        self.info.lines.first().map_or(Score::Cp(0), |line| line.score)
    }
}

/// The state of a search.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Info {
    /// Up to `MultiPV` lines, best first.
    pub lines: Vec<Line>,
    /// The positions visited, by all threads.
    pub nodes: u64,
    /// The time since the search began.
    pub time: Duration,
    /// How full the hash table is, in thousandths.
    pub hashfull: u32,
    /// The positions found in the tablebases.
    pub tbhits: u64,
}

impl Info {
    /// Nodes a second.
    pub fn nps(&self) -> u64 {
        (u128::from(self.nodes) * 1_000_000 / self.time.as_micros().max(1)) as u64
    }
}

/// One move, with its score and the play expected to follow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The depth searched, in plies.
    pub depth: u32,
    /// The furthest that any branch went, in plies.
    pub seldepth: u32,
    /// The score, for the side to move.
    pub score: Score,
    /// Whether the score is exact.
    pub bound: Bound,
    /// The chances that go with the score.
    pub wdl: Wdl,
    /// The principal variation. It never runs past the end of the game, and is empty only when
    /// there is no legal move.
    pub pv: Vec<Move>,
}

/// What a position is worth to the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Score {
    /// Centipawns. At 100 the engine wins half of its games against itself; a win known from the
    /// tablebases is near 20,000.
    Cp(i32),
    /// Mate in this many moves. If it is zero or negative, the side to move is the one mated.
    Mate(i32),
}

/// How a reported score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bound {
    /// They are equal.
    Exact,
    /// The true score is at least as high.
    Lower,
    /// The true score is at most as high.
    Upper,
}

/// The chances of the side to move, in thousandths. They add up to 1000.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wdl {
    /// Of winning.
    pub win: u32,
    /// Of drawing.
    pub draw: u32,
    /// Of losing.
    pub loss: u32,
}
