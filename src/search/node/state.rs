//! What a node is asked, and what its steps find out.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use crate::board::{Board, Move, Threats};
use crate::search::depth::MAX_DEPTH;
use crate::search::ordering::Recent;
use crate::search::score::{self, INFINITE, Score};
use crate::search::tt::TtEntry;

const SINGULAR_DEPTH: i32 = 5;

/// The outcome of a step: `Break` with the node's score, or `Continue`, so that `?` chains them.
pub type Step<T = ()> = ControlFlow<Score, T>;

/// What a node is expected to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NodeType {
    /// Find an exact score.
    Pv,
    /// Fail high.
    Cut,
    /// Fail low.
    All,
}

impl NodeType {
    /// The kind of a child that is searched with a null window.
    #[inline(always)]
    pub fn of_child(self) -> Self {
        if self == Self::Cut { Self::All } else { Self::Cut }
    }
}

/// What a parent asks of a node.
#[derive(Clone, Copy)]
pub struct Request {
    pub depth: i32,
    pub alpha: Score,
    pub beta: Score,
    pub kind: NodeType,
    /// A move to leave out, in the singular test.
    pub excluded: Move,
}

impl Request {
    /// What is the score, between `alpha` and `beta`?
    #[inline(always)]
    pub fn pv(depth: i32, alpha: Score, beta: Score) -> Self {
        Self { depth, alpha, beta, kind: NodeType::Pv, excluded: Move::NONE }
    }

    /// Is the score at least `beta`?
    #[inline(always)]
    pub fn probe(depth: i32, beta: Score, kind: NodeType) -> Self {
        Self { depth, alpha: beta - 1, beta, kind, excluded: Move::NONE }
    }
}

/// A node's request, and what its steps have found so far.
pub struct Node<'b> {
    pub board: &'b Board,
    pub depth: i32,
    pub alpha: Score,
    pub beta: Score,
    pub kind: NodeType,
    pub excluded: Move,
    pub is_root: bool,
    pub recent: Recent,
    /// What the TT knows, with its score counted from the root.
    pub tt: TtEntry,
    /// Whether the position is, or once was, on a principal variation.
    pub tt_pv: bool,
    pub raw_eval: Score,
    /// The corrected evaluation. All three evaluations are `NONE` in check.
    pub eval: Score,
    /// `eval`, or the table's score where that is better informed.
    pub estimate: Score,
    /// The size of the correction, which is large where the network is unreliable.
    pub doubt: Score,
    /// How far `eval` is above that of the mover's last turn.
    pub improvement: Score,
    /// Whether the TT holds a forced win, and the move that starts it.
    pub proven: bool,
    /// The halfmove clock is part of this, unlike of the board's own key.
    pub tt_key: u64,
    pub threats: Threats,
    /// Whether the mover can give check, and would be stalemated if its checking pieces were taken.
    pub desperado: bool,
    /// What the tablebases prove about the score.
    pub floor: Score,
    pub ceiling: Score,
}

impl<'b> Node<'b> {
    #[inline(always)]
    pub fn new(board: &'b Board, request: Request, ply: usize, recent: Recent) -> Self {
        let Request { depth, alpha, beta, kind, excluded } = request;
        Self {
            board,
            depth: depth.min(MAX_DEPTH as i32),
            alpha,
            beta,
            kind,
            excluded,
            is_root: ply == 0,
            recent,
            tt: TtEntry::UNKNOWN,
            tt_pv: kind == NodeType::Pv,
            raw_eval: score::NONE,
            eval: score::NONE,
            estimate: score::NONE,
            doubt: 0,
            improvement: 0,
            proven: false,
            tt_key: board.tt_key(),
            threats: Threats::default(),
            desperado: false,
            floor: -INFINITE,
            ceiling: INFINITE,
        }
    }

    #[inline(always)]
    pub fn is_pv(&self) -> bool {
        self.kind == NodeType::Pv
    }

    #[inline(always)]
    pub fn is_improving(&self) -> bool {
        self.improvement > 0
    }

    #[inline(always)]
    pub fn has_quiet_tt_move(&self) -> bool {
        self.tt.mv.is_some() && !self.tt.mv.is_noisy()
    }

    /// Whether the node is deep enough, and its TT move well enough founded, for a singular test.
    #[inline(always)]
    pub fn may_be_singular(&self) -> bool {
        self.depth >= SINGULAR_DEPTH + i32::from(self.tt_pv)
            && self.tt.bound.is_lower()
            && self.tt.depth >= self.depth - 3
            && !score::is_decisive(self.tt.score)
    }
}

/// One move, about to be searched.
pub struct Trial {
    pub mv: Move,
    /// Its place in the order, from 1.
    pub number: i32,
    pub history: i32,
}

/// What the moves tried so far have come to.
pub struct Tally {
    pub best_score: Score,
    /// The best of the moves that beat alpha.
    pub best_move: Move,
    pub move_count: i32,
    /// The first few moves that were searched and did not beat alpha.
    pub failures: ArrayVec<Move, 32>,
    /// How often alpha has been raised.
    pub raises: i32,
}
