//! The search of one node, as a list of steps. Any step may end the node with a score.

use std::ops::ControlFlow::{self, Break, Continue};

use shakmaty_syzygy::Wdl;

use super::history::Recent;
use super::score::{self, INFINITE, TABLEBASE_WIN};
use super::state::Search;
use super::table::Entry;
use super::{Bound, MAX_DEPTH, MAX_PLY, Score};
use crate::board::{Board, Move};
use crate::cpu::{Cpu, enter};

/// The outcome of a step: `Break` with the node's score, or `Continue`, so that `?` chains them.
pub(super) type Step<T = ()> = ControlFlow<Score, T>;

/// The hash table does not know the move counter, so this near the fifty-move rule it is ignored.
const TRUSTED_HALFMOVES: u32 = 90;
/// A tablebase result is stored as if searched this much deeper.
const TABLEBASE_DEPTH: i32 = 6;

/// A move that came this early in its parent's order was expected to hold.
const EARLY_MOVES: i32 = 3;

/// What a node is expected to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Find an exact score.
    Pv,
    /// Fail high.
    Cut,
    /// Fail low.
    All,
}

impl Kind {
    /// The kind of a child that is searched with a null window.
    #[inline(always)]
    pub fn of_child(self) -> Self {
        if self == Self::Cut { Self::All } else { Self::Cut }
    }
}

/// What a parent asks of a node.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub depth: i32,
    pub alpha: Score,
    pub beta: Score,
    pub kind: Kind,
    /// A move to leave out, in the singular test.
    pub excluded: Move,
}

impl Request {
    /// What is the score, between `alpha` and `beta`?
    #[inline(always)]
    pub fn pv(depth: i32, alpha: Score, beta: Score) -> Self {
        Self { depth, alpha, beta, kind: Kind::Pv, excluded: Move::NONE }
    }

    /// Is the score at least `beta`?
    #[inline(always)]
    pub fn probe(depth: i32, beta: Score, kind: Kind) -> Self {
        Self { depth, alpha: beta - 1, beta, kind, excluded: Move::NONE }
    }
}

/// A node's request, and what its steps have found so far.
pub(super) struct Node<'b> {
    pub board: &'b Board,
    pub depth: i32,
    pub alpha: Score,
    pub beta: Score,
    pub kind: Kind,
    pub excluded: Move,
    pub is_root: bool,
    pub recent: Recent,
    /// What the hash table knows, with its score counted from the root.
    pub known: Entry,
    /// Whether the position is, or once was, on a principal variation.
    pub was_pv: bool,
    pub raw_eval: Score,
    /// The corrected evaluation. All three evaluations are `NONE` in check.
    pub eval: Score,
    /// `eval`, or the table's score where that is better informed.
    pub estimate: Score,
    /// The size of the correction, which is large where the network is unreliable.
    pub doubt: Score,
    /// Whether `eval` is above that of the mover's last turn.
    pub improving: bool,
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
            known: Entry::UNKNOWN,
            was_pv: kind == Kind::Pv,
            raw_eval: score::NONE,
            eval: score::NONE,
            estimate: score::NONE,
            doubt: 0,
            improving: false,
            floor: -INFINITE,
            ceiling: INFINITE,
        }
    }

    #[inline(always)]
    pub fn is_pv(&self) -> bool {
        self.kind == Kind::Pv
    }
}

impl<C: Cpu> Search<'_, C> {
    /// The score of `board` for its mover. Outside the window it is only a bound.
    #[inline(always)]
    pub fn search(&mut self, board: &Board, request: Request) -> Score {
        if request.depth <= 0 {
            return self.quiesce(board, request);
        }
        enter!(self.cpu, {
            let mut node = Node::new(board, request, self.ply, self.recent(0));
            let (Break(score) | Continue(score)) = self.search_node(&mut node);
            score
        })
    }

    #[inline(always)]
    fn search_node(&mut self, node: &mut Node) -> Step<Score> {
        self.arrive(node)?;
        self.bound_by_mate_distance(node)?;
        self.frame(2).cutoffs = 0;
        if node.excluded.is_some() {
            self.recall_evaluation(node);
        } else {
            self.consult_table(node)?;
            self.consult_tablebase(node)?;
            self.evaluate(node);
            self.judge_last_move(node);
            self.prune_node(node)?;
        }
        let tally = self.search_moves(node)?;
        Continue(self.conclude(node, &tally))
    }

    /// Ends the node if the search has stopped or the game is drawn.
    #[inline(always)]
    pub fn arrive(&mut self, node: &mut Node) -> Step {
        if node.is_pv() {
            self.variations[self.ply].clear();
            self.seldepth = self.seldepth.max(self.ply);
        }
        if self.nodes >= self.next_poll {
            self.poll();
        }
        self.unless_stopped()?;
        if node.is_root {
            return Continue(());
        }
        let (board, draw) = (node.board, self.draw_score());
        if self.is_drawn(board) || self.ply >= MAX_PLY {
            return Break(draw);
        }
        if node.alpha < draw && self.trail.can_repeat(board) {
            node.alpha = draw;
            if draw >= node.beta {
                return Break(draw);
            }
        }
        Continue(())
    }

    #[inline(always)]
    pub fn unless_stopped(&self) -> Step {
        if self.stopped { Break(0) } else { Continue(()) }
    }

    #[inline(always)]
    fn is_drawn(&self, board: &Board) -> bool {
        (board.halfmove_clock() >= 100 && !is_checkmate(board))
            || board.is_insufficient_material()
            || self.trail.is_repetition(board)
    }

    /// No line from here can beat a mate that is already shorter.
    #[inline(always)]
    fn bound_by_mate_distance(&self, node: &mut Node) -> Step {
        if !node.is_root {
            node.alpha = node.alpha.max(score::mated_at(self.ply));
            node.beta = node.beta.min(-score::mated_at(self.ply + 1));
        }
        if node.alpha >= node.beta { Break(node.alpha) } else { Continue(()) }
    }

    /// Reads the hash table, and ends the node if a deep enough search has already answered.
    #[inline(always)]
    pub fn consult_table(&mut self, node: &mut Node) -> Step {
        let clock = node.board.halfmove_clock();
        if let Some(entry) = self.table.probe(node.board.key()) {
            node.known = Entry { score: score::from_table(entry.score, self.ply, clock), ..entry };
            node.was_pv |= entry.was_pv;
        }
        if node.is_root && self.root.depth > 1 {
            node.known.mv = self.root.moves[self.root.open.start].mv;
        }
        self.frame(0).was_pv = node.was_pv;
        let Entry { score, depth, bound, .. } = node.known;
        let answered = depth >= node.depth && bound.settles(score, node.beta);
        // A result against the expectation is checked again, unless it is deep.
        let expected =
            (score >= node.beta) == (node.kind == Kind::Cut) || node.depth > 5 || node.depth == 0;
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
    fn consult_tablebase(&mut self, node: &mut Node) -> Step {
        let (Some(probing), board) = (&self.job.probing, node.board) else { return Continue(()) };
        let men = board.occupied().count();
        let worthwhile =
            men < probing.max_men || (men == probing.max_men && node.depth >= probing.min_depth);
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
        if (bound.is_floor() && score >= node.beta)
            || (bound.is_ceiling() && score <= node.alpha)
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

    /// Fills in the node's evaluations.
    #[inline(always)]
    pub fn evaluate(&mut self, node: &mut Node) {
        if !node.board.in_check() {
            node.raw_eval = node.known.eval;
            if node.raw_eval == score::NONE {
                node.raw_eval = self.raw_evaluation(node.board);
                // Most nodes are pruned before they store a result.
                if node.known.bound == Bound::None {
                    let entry =
                        Entry { eval: node.raw_eval, was_pv: node.was_pv, ..Entry::UNKNOWN };
                    self.table.store(node.board.key(), entry);
                }
            }
            let (eval, correction) = self.corrected(node.board, node.raw_eval);
            let Entry { score, bound, .. } = node.known;
            let informed = bound.settles(score, eval) && !score::is_decisive(score);
            (node.eval, node.doubt) = (eval, correction.abs());
            node.estimate = if informed { score } else { eval };
        }
        self.frame(0).eval = node.eval;
        node.improving = self.is_improving(node);
    }

    /// The singular test searches a node again, and its frame is still there.
    #[inline(always)]
    fn recall_evaluation(&mut self, node: &mut Node) {
        (node.eval, node.estimate) = (self.frame(0).eval, self.frame(0).eval);
        node.was_pv = self.frame(0).was_pv;
        node.improving = self.is_improving(node);
    }

    #[inline(always)]
    fn is_improving(&mut self, node: &Node) -> bool {
        let last = self.frame(-2).eval;
        let earlier = if last == score::NONE { self.frame(-4).eval } else { last };
        !node.board.in_check() && (earlier == score::NONE || node.eval > earlier)
    }

    #[inline(always)]
    pub fn store(&self, node: &Node, depth: i32, score: Score, bound: Bound, mv: Move) {
        let (score, eval) = (score::to_table(score, self.ply), node.raw_eval);
        let entry = Entry { mv, score, eval, depth, bound, was_pv: node.was_pv, age: 0 };
        self.table.store(node.board.key(), entry);
    }
}

#[cold]
fn is_checkmate(board: &Board) -> bool {
    board.in_check() && board.count_moves(crate::cpu::SCALAR) == 0
}
