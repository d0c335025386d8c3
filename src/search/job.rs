//! What a search is asked, and what it answers.

use std::sync::Arc;

use super::correction::Corrections;
use super::{Bound, Control, Score, TimeLimits, TranspositionTable, Tunables};
use crate::board::{Board, Move};
use crate::cpu::{Level, SCALAR};
use crate::eval::Network;
use crate::tablebase::Tablebase;

/// One search, the same for all its threads.
pub struct Job {
    /// The root.
    pub board: Board,
    /// The keys of the positions before the root, oldest first, and none from before a null move.
    pub earlier_keys: Vec<u64>,
    /// The legal moves to choose from.
    pub candidates: Vec<Candidate>,
    /// When to stop.
    pub budget: Budget,
    /// How many lines get exact scores.
    pub multipv: usize,
    /// How much the root's mover dislikes a draw.
    pub contempt: Score,
    /// Tablebases to probe in the tree.
    pub probing: Option<Probing>,
    /// The evaluation.
    pub network: Arc<Network>,
    /// The TT. Its owner calls [`TranspositionTable::advance_age`] before each search.
    pub table: Arc<TranspositionTable>,
    /// Correction histories for all threads. Without them, each uses its own.
    pub corrections: Option<Arc<Corrections>>,
    /// Whether the table comes from a file, so that the search goes on where the saved one ended.
    pub resumed: bool,
    /// The link to the running threads, new for each search.
    pub control: Arc<Control>,
    /// The instruction set.
    pub level: Level,
    /// The search's margins.
    pub tunables: Tunables,
}

impl Job {
    /// A search of all moves, for one thread, with no limit and no history.
    pub fn new(board: Board, network: Arc<Network>, table: Arc<TranspositionTable>) -> Self {
        Self {
            board,
            earlier_keys: Vec::new(),
            candidates: Candidate::all(&board),
            budget: Budget::default(),
            multipv: 1,
            contempt: 0,
            probing: None,
            network,
            table,
            corrections: None,
            resumed: false,
            control: Arc::new(Control::new(1)),
            level: Level::current(),
            tunables: Tunables::DEFAULT,
        }
    }
}

/// A move that may be played at the root.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// The move.
    pub mv: Move,
    /// The tablebases' opinion. A higher rank comes first, whatever the search finds.
    pub rank: i32,
}

impl Candidate {
    /// Every legal move, all of one rank.
    pub fn all(board: &Board) -> Vec<Self> {
        board.legal_moves(SCALAR).into_iter().map(|mv| Self { mv, rank: 0 }).collect()
    }
}

/// The limits of a search. The first one that is reached ends it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    /// The last iteration.
    pub depth: Option<u32>,
    /// Nodes of all threads together.
    pub nodes: Option<u64>,
    /// Start no iteration after so many nodes.
    pub soft_nodes: Option<u64>,
    /// Stop on finding a mate in at most so many moves.
    pub mate: Option<u32>,
    /// The time allowed.
    pub time: TimeLimits,
}

/// How to use tablebases in the tree.
#[derive(Clone)]
pub struct Probing {
    /// The tables.
    pub tablebase: Arc<Tablebase>,
    /// Probe positions of at most so many pieces.
    pub max_pieces: usize,
    /// The least depth at which positions of exactly `max_pieces` are probed.
    pub min_depth: i32,
    /// Whether a win that takes over fifty moves is a draw.
    pub fifty_move_rule: bool,
}

/// A root move with its score and the play that is expected to follow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PvLine {
    /// The iteration that found it.
    pub depth: u32,
    /// The longest line that the iteration looked at.
    pub seldepth: u32,
    /// For the root's mover.
    pub score: Score,
    /// Exact, unless the iteration was not finished.
    pub bound: Bound,
    /// Never empty.
    pub pv: Vec<Move>,
}

/// News from a running search.
#[derive(Clone, Copy, Debug)]
pub enum SearchProgress<'a> {
    /// An iteration is complete. The best line comes first.
    Iteration(&'a [PvLine]),
    /// The score fell outside the aspiration window, and the line is searched again.
    Surprise(&'a PvLine),
    /// The search turns to another root move.
    #[allow(missing_docs)]
    RootMove { depth: u32, mv: Move, number: usize },
}

/// One thread's answer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SearchResult {
    /// The best line first. Empty only if the job had no candidates.
    pub lines: Vec<PvLine>,
}
