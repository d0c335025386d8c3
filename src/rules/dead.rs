//! Dead positions (Article 5.2.2): proofs that no series of legal moves lets a side give mate.
//!
//! A proof may be missed, but none is wrong. It rests on too little material, or on a
//! [`Blockade`], in this position or in all those that a few forced moves lead to.

use shakmaty::{Chess, Color, Position};

use super::blockade::Blockade;
use super::fen::fits_move_list;

/// A proof gives up after so many positions that it cannot settle at a glance. An ordinary
/// position has that many within two plies, so it costs a few microseconds.
const MOST_POSITIONS: usize = 48;

/// Whether it is proved that neither side can ever mate.
pub fn is_dead(position: &Chess) -> bool {
    Color::ALL.into_iter().all(|side| can_never_mate(position, side))
}

/// Whether it is proved that `side` can never mate, even with the other side's help.
pub fn can_never_mate(position: &Chess, side: Color) -> bool {
    if is_hopeless(position, side) {
        return true;
    }
    let mut open = vec![position.clone()];
    let mut visited = 0;
    while let Some(position) = open.get(visited).cloned() {
        visited += 1;
        if !fits_move_list(&position) || position.is_checkmate() {
            return false;
        }
        for m in position.legal_moves() {
            let mut next = position.clone();
            next.play_unchecked(m);
            if !is_hopeless(&next, side) && !open.contains(&next) {
                if open.len() == MOST_POSITIONS {
                    return false;
                }
                open.push(next);
            }
        }
    }
    true
}

/// Whether locked pawns alone show that `side` can never mate.
pub fn is_walled_off(position: &Chess, side: Color) -> bool {
    Blockade::of(position).is_some_and(|blockade| !blockade.allows_mate_by(side))
}

/// The proofs that play no move.
fn is_hopeless(position: &Chess, side: Color) -> bool {
    if position.is_checkmate() {
        return position.turn() == side;
    }
    position.has_insufficient_material(side) || is_walled_off(position, side)
}
