//! Finding the rule that an illegal move breaks. shakmaty alone decides what is legal.

use shakmaty::{Bitboard, CastlingSide, Chess, Position, Rank, Role, Square, attacks};

use super::Reason;
use super::notation::Step;
use super::words::Man;

/// Why no legal move fits `step`. Of several men that it could mean, the nearest miss is reported.
pub fn step(position: &Chess, step: Step) -> Reason {
    let men = match men_meant(position, step) {
        Ok(men) => men,
        Err(reason) => return reason,
    };
    let faults = men.iter().filter_map(|&man| fault(position, man, step.to, step.promotion));
    match faults.max_by_key(Reason::nearness) {
        Some(reason) if men.len() == 1 || !matches!(reason, Reason::NotItsMove { .. }) => reason,
        _ => Reason::NoneReaches { men, to: step.to },
    }
}

/// The mover's men that `step` could mean: at least one.
pub fn men_meant(position: &Chess, step: Step) -> Result<Vec<Man>, Reason> {
    let Some(square) = step.origin() else {
        let piece = step.role.unwrap_or(Role::Pawn).of(position.turn());
        let men = Man::all(position.board(), position.our(piece.role) & step.origins());
        let none = Reason::NoSuchPiece { piece, file: step.file, rank: step.rank };
        return if men.is_empty() { Err(none) } else { Ok(men) };
    };
    let man = Man::at(position.board(), square).ok_or(Reason::EmptySquare { square })?;
    match step.role {
        _ if man.piece.color != position.turn() => Err(Reason::NotYours { man }),
        Some(named) if named != man.piece.role => Err(Reason::OtherPiece { man, named }),
        _ => Ok(vec![man]),
    }
}

/// The first rule that the mover's `man` breaks by going to `to`, if any.
pub fn fault(position: &Chess, man: Man, to: Square, promotion: Option<Role>) -> Option<Reason> {
    if to == man.square {
        return Some(Reason::AlreadyThere { man });
    }
    let movement = match man.piece.role {
        Role::Pawn => pawn_movement(position, man, to),
        _ => piece_movement(position, man, to),
    };
    movement
        .or_else(|| own_piece(position, to))
        .or_else(|| king_safety(position, man, to))
        .or_else(|| promotion_fault(man, to, promotion))
}

fn piece_movement(position: &Chess, man: Man, to: Square) -> Option<Reason> {
    if !attacks::attacks(man.square, man.piece, Bitboard::EMPTY).contains(to) {
        return Some(Reason::NotItsMove { man, to });
    }
    obstacle(position, man, to)
}

/// The nearest man strictly between `man` and `to`.
fn obstacle(position: &Chess, man: Man, to: Square) -> Option<Reason> {
    let by = nearest(position, attacks::between(man.square, to), man.square)?;
    Some(Reason::Blocked { man, by })
}

fn nearest(position: &Chess, squares: Bitboard, from: Square) -> Option<Man> {
    Man::all(position.board(), squares).into_iter().min_by_key(|man| man.square.distance(from))
}

fn pawn_movement(position: &Chess, pawn: Man, to: Square) -> Option<Reason> {
    let (color, from) = (pawn.piece.color, pawn.square);
    let rank_of = |square: Square| color.relative_rank(square.rank());
    let target = Man::at(position.board(), to);
    match (from.file().distance(to.file()), rank_of(to) - rank_of(from)) {
        (0, 2) if rank_of(from) != Rank::Second => Some(Reason::LateDoubleStep { pawn }),
        (0, 1 | 2) => {
            obstacle(position, pawn, to).or(target.map(|by| Reason::PawnBlocked { pawn, by }))
        }
        (1, 1) if target.is_some() || position.maybe_ep_square() == Some(to) => None,
        (1, 1) => Some(match Man::at(position.board(), passed_square(from, to)) {
            Some(victim) if victim.piece == (!color).pawn() && rank_of(from) == Rank::Fifth => {
                Reason::LateEnPassant { victim }
            }
            _ => Reason::NothingToCapture { pawn, to },
        }),
        _ => Some(Reason::NotItsMove { man: pawn, to }),
    }
}

/// Where the victim of an en passant capture from `from` to `to` stands.
pub fn passed_square(from: Square, to: Square) -> Square {
    Square::from_coords(to.file(), from.rank())
}

fn own_piece(position: &Chess, to: Square) -> Option<Reason> {
    let man = Man::at(position.board(), to)?;
    (man.piece.color == position.turn()).then_some(Reason::OwnPiece { man })
}

fn king_safety(position: &Chess, man: Man, to: Square) -> Option<Reason> {
    let board = position.board();
    let occupied = board.occupied().without(man.square).with(to);
    if man.piece.role == Role::King {
        let by = attackers(position, to, occupied);
        return match by.iter().find(|attacker| attacker.piece.role == Role::King) {
            Some(&other) => Some(Reason::KingsTouch { to, other }),
            None => (!by.is_empty()).then_some(Reason::IntoCheck { to, by }),
        };
    }

    let king = board.king_of(man.piece.color)?;
    let en_passant = man.piece.role == Role::Pawn && position.maybe_ep_square() == Some(to);
    let captured = if en_passant { passed_square(man.square, to) } else { to };
    let mut by = attackers(position, king, occupied.without(captured).with(to));
    by.retain(|attacker| attacker.square != captured);
    let checkers = position.checkers();
    match by.iter().find(|attacker| !checkers.contains(attacker.square)) {
        Some(&by) if en_passant && attacks::between(by.square, king).contains(captured) => {
            Some(Reason::EnPassantExposes { by })
        }
        Some(&by) => Some(Reason::Pinned { man, by }),
        None => (!by.is_empty()).then_some(Reason::StillInCheck { by }),
    }
}

/// The opponent's men that attack `square` when `occupied` are the occupied squares.
fn attackers(position: &Chess, square: Square, occupied: Bitboard) -> Vec<Man> {
    let board = position.board();
    Man::all(board, board.attacks_to(square, !position.turn(), occupied))
}

fn promotion_fault(man: Man, to: Square, promotion: Option<Role>) -> Option<Reason> {
    let promotes = man.piece.role == Role::Pawn && Bitboard::BACKRANKS.contains(to);
    match (promotes, promotion) {
        (true, None) => Some(Reason::PromotionMissing { pawn: man, to }),
        (true, Some(role @ (Role::Pawn | Role::King))) => Some(Reason::PromotionPiece { role }),
        (false, Some(_)) => Some(Reason::NoPromotion { man, to }),
        _ => None,
    }
}

/// Why castling on `side` is illegal, given that it is.
pub fn castling(position: &Chess, side: CastlingSide) -> Reason {
    let (board, color) = (position.board(), position.turn());
    let (Some(king), Some(rook)) = (board.king_of(color), position.castles().rook(color, side))
    else {
        return Reason::CastlingRightGone { color, side };
    };
    if let Some(by) = nearest(position, position.castles().path(color, side), king) {
        return Reason::CastlingBlocked { by };
    }
    if position.is_check() {
        return Reason::CastlingInCheck { by: Man::all(board, position.checkers()) };
    }
    let (target, occupied) = (side.king_to(color), board.occupied().without(king));
    for square in attacks::between(king, target) {
        let by = attackers(position, square, occupied);
        if !by.is_empty() {
            return Reason::CastlingCrosses { square, by };
        }
    }
    // In Chess960 the rook itself may be what shields the king's target.
    let by = attackers(position, target, occupied.without(rook).with(side.rook_to(color)));
    Reason::CastlingLands { square: target, by }
}
