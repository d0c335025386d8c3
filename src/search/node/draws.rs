//! Nodes that the rules settle: draws, and mates that come too late.

use std::ops::ControlFlow::{Break, Continue};

use shakmaty::{Color, Role};

use super::state::{Node, Step};
use crate::board::{Board, Move};
use crate::cpu::{Cpu, SCALAR};
use crate::rules::dead;
use crate::search::depth::MAX_PLY;
use crate::search::score::{self, Score};
use crate::search::thread::SearchThread;

/// A king walks round fewer pairs of locked pawns than this.
const LEAST_WALL: usize = 3;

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
        (board.halfmove_clock() >= 100 && !(board.in_check() && has_no_move(board)))
            || board.is_insufficient_material()
            || (has_just_locked(board) && is_dead(board))
    }

    /// Ends the node in a stalemate, which an evaluation or a pruning rule would take for a loss.
    #[inline(always)]
    pub(super) fn detect_stalemate(&self, node: &mut Node) -> Step {
        let board = node.board;
        if board.in_check() || !board.only_pieces_can_move(self.cpu) {
            return Continue(());
        }
        if has_no_move(board) {
            return Break(self.draw_score());
        }
        node.desperado = is_desperado(board);
        Continue(())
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

/// For a mover that has only pieces to move: whether they are a rook or queen or two, and can give
/// check. Those can chase a king anywhere, and taking them is stalemate.
#[cold]
fn is_desperado(board: &Board) -> bool {
    let of = |roles: [Role; 2]| {
        board.pieces(board.turn(), roles[0]) | board.pieces(board.turn(), roles[1])
    };
    let checks =
        |&mv: &Move| board.checking_squares(SCALAR, board.mover(mv).role()).contains(mv.to());
    of([Role::Knight, Role::Bishop]).is_empty()
        && of([Role::Rook, Role::Queen]).count() <= 2
        && board.legal_moves(SCALAR).iter().any(checks)
}

#[cold]
fn has_no_move(board: &Board) -> bool {
    board.count_moves(SCALAR) == 0
}

/// Whether the last move may have completed a wall of pawns that no man could break through.
#[inline(always)]
fn has_just_locked(board: &Board) -> bool {
    let [white, black] = [Color::White, Color::Black].map(|side| board.pieces(side, Role::Pawn));
    white.shift(8) == black && white.count() >= LEAST_WALL && board.halfmove_clock() == 0
}

#[cold]
fn is_dead(board: &Board) -> bool {
    let walled_off = |position| Color::ALL.iter().all(|&side| dead::is_walled_off(&position, side));
    board.to_position().is_some_and(walled_off)
}
