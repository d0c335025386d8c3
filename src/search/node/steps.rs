//! The search of one node, as a list of steps. Any step may end the node with a score.

use std::ops::ControlFlow::{Break, Continue};

use super::state::{Node, Request, Step};
use crate::board::{Board, Move};
use crate::cpu::{Cpu, enter};
use crate::search::score::Score;
use crate::search::thread::SearchThread;

impl<C: Cpu> SearchThread<'_, C> {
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
        self.detect_draw(node)?;
        self.mate_distance_pruning(node)?;
        self.frame(2).cutoffs = 0;
        self.frame(1).killer = Move::NONE;
        // Before the probe, while the TT's bucket is still on its way from memory.
        node.threats = node.board.threats(self.cpu);
        self.detect_stalemate(node)?;
        if node.excluded.is_some() {
            self.recall_evaluation(node);
        } else {
            self.probe_tt(node)?;
            self.probe_tablebase(node)?;
            self.evaluate(node);
            self.hindsight(node);
            self.prune_node(node)?;
            self.iir(node);
        }
        let tally = self.search_moves(node)?;
        Continue(self.conclude(node, &tally))
    }

    /// Starts a node, or ends it if the search has stopped.
    #[inline(always)]
    pub(super) fn arrive(&mut self, node: &Node) -> Step {
        if node.is_pv() {
            self.pv_table[self.ply].clear();
            self.seldepth = self.seldepth.max(self.ply);
        }
        if self.nodes >= self.next_poll {
            self.poll();
        }
        self.unless_stopped()
    }

    #[inline(always)]
    pub(super) fn unless_stopped(&self) -> Step {
        if self.stopped { Break(0) } else { Continue(()) }
    }
}
