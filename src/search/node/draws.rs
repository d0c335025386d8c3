//! Nodes that the rules settle: draws, and mates that come too late.

use std::ops::ControlFlow::{Break, Continue};

use super::state::{Node, Step};
use crate::board::Board;
use crate::cpu::Cpu;
use crate::search::depth::MAX_PLY;
use crate::search::score::{self, Score};
use crate::search::thread::SearchThread;

impl<C: Cpu> SearchThread<'_, C> {
    /// Ends the node if the game is drawn, or the mover can repeat and wants no more than that.
    #[inline(always)]
    pub(super) fn detect_draw(&self, node: &mut Node) -> Step {
        if node.is_root {
            return Continue(());
        }
        let (board, draw) = (node.board, self.draw_score());
        if self.is_drawn(board) || self.ply >= MAX_PLY {
            return Break(draw);
        }
        // A point either way, so that the search does not settle on the first repetition it sees.
        let draw = draw + (self.nodes & 2) as Score - 1;
        if self.trail.is_repetition(board) {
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
    fn is_drawn(&self, board: &Board) -> bool {
        (board.halfmove_clock() >= 100 && !is_checkmate(board)) || board.is_insufficient_material()
    }

    /// No line from here can beat a mate that is already shorter.
    #[inline(always)]
    pub(super) fn mate_distance_pruning(&self, node: &mut Node) -> Step {
        if !node.is_root {
            node.alpha = node.alpha.max(score::mated_at(self.ply));
            node.beta = node.beta.min(-score::mated_at(self.ply + 1));
        }
        if node.alpha >= node.beta { Break(node.alpha) } else { Continue(()) }
    }
}

#[cold]
fn is_checkmate(board: &Board) -> bool {
    board.in_check() && board.count_moves(crate::cpu::SCALAR) == 0
}
