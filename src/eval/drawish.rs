//! Endings in which a lead seldom wins. They are rare in self-play, and the network judges them by
//! the material.

use shakmaty::{Bitboard, Color, File, Role, Square};

use crate::board::{Board, exchange_value};

/// Not zero, so that the side that is ahead still sets problems.
const SHRINK: i32 = 16;

/// The mover's `score`, nearer to zero if the side that it favours can hardly win.
#[inline(always)]
pub fn shrink_if_drawish(board: &Board, score: i32) -> i32 {
    let leader = if score > 0 { board.turn() } else { !board.turn() };
    let pawns = board.pieces(leader, Role::Pawn);
    let on_one_edge = [File::A, File::H].iter().any(|&file| pawns.is_subset(file));
    if on_one_edge && is_drawish(board, leader) { score / SHRINK } else { score }
}

/// For a `leader` whose pawns, if it has any, are all on one rook's file.
#[cold]
fn is_drawish(board: &Board, leader: Color) -> bool {
    let pieces = |side| board.by_color(side) & !board.by_role(Role::Pawn).with(board.king(side));
    let only = |role| pieces(leader) == board.pieces(leader, role);
    let Some(pawn) = board.pieces(leader, Role::Pawn).first() else {
        let small_lead =
            material(board, leader) - material(board, !leader) <= exchange_value(Role::Bishop);
        return pieces(leader).count() <= 2 && (small_lead || only(Role::Knight));
    };
    // Only a bishop of the corner's colour can drive the king out of it.
    let corner = Square::from_coords(pawn.file(), (!leader).backrank());
    let its_colour =
        if corner.is_dark() { Bitboard::DARK_SQUARES } else { Bitboard::LIGHT_SQUARES };
    only(Role::Bishop)
        && pieces(leader).is_disjoint(its_colour)
        && board.king(!leader).distance(corner) <= 1
}

/// Without the pawns.
fn material(board: &Board, side: Color) -> i32 {
    let worth = |role| board.pieces(side, role).count() as i32 * exchange_value(role);
    [Role::Knight, Role::Bishop, Role::Rook, Role::Queen].into_iter().map(worth).sum()
}
