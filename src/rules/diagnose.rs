//! Finding the rule that an illegal move breaks. shakmaty alone decides what is legal.

use shakmaty::{Bitboard, CastlingSide, Chess, Position, Rank, Role, Square, attacks};

use super::Reason;
use super::notation::PieceMove;
use super::words::PlacedPiece;

/// Why no legal move fits `step`. Of several pieces that it could mean, the nearest miss is reported.
pub fn step(position: &Chess, step: PieceMove) -> Reason {
    let pieces = match pieces_meant(position, step) {
        Ok(pieces) => pieces,
        Err(reason) => return reason,
    };
    let faults = pieces.iter().filter_map(|&piece| fault(position, piece, step.to, step.promotion));
    match faults.max_by_key(Reason::nearness) {
        Some(reason) if pieces.len() == 1 || !matches!(reason, Reason::NotItsMove { .. }) => reason,
        _ => Reason::NoneReaches { pieces, to: step.to },
    }
}

/// The mover's pieces that `step` could mean: at least one.
pub fn pieces_meant(position: &Chess, step: PieceMove) -> Result<Vec<PlacedPiece>, Reason> {
    let Some(square) = step.origin() else {
        let piece = step.role.unwrap_or(Role::Pawn).of(position.turn());
        let pieces = PlacedPiece::all(position.board(), position.our(piece.role) & step.origins());
        let none = Reason::NoSuchPiece { piece, file: step.file, rank: step.rank };
        return if pieces.is_empty() { Err(none) } else { Ok(pieces) };
    };
    let piece = PlacedPiece::at(position.board(), square).ok_or(Reason::EmptySquare { square })?;
    match step.role {
        _ if piece.color != position.turn() => Err(Reason::NotYours { piece }),
        Some(named) if named != piece.role => Err(Reason::OtherPiece { piece, named }),
        _ => Ok(vec![piece]),
    }
}

/// The first rule that the mover's `piece` breaks by going to `to`, if any.
pub fn fault(
    position: &Chess,
    piece: PlacedPiece,
    to: Square,
    promotion: Option<Role>,
) -> Option<Reason> {
    if to == piece.square {
        return Some(Reason::AlreadyThere { piece });
    }
    let movement = match piece.role {
        Role::Pawn => pawn_movement(position, piece, to),
        _ => piece_movement(position, piece, to),
    };
    movement
        .or_else(|| own_piece(position, to))
        .or_else(|| king_safety(position, piece, to))
        .or_else(|| promotion_fault(piece, to, promotion))
}

fn piece_movement(position: &Chess, piece: PlacedPiece, to: Square) -> Option<Reason> {
    if !attacks::attacks(piece.square, piece.piece(), Bitboard::EMPTY).contains(to) {
        return Some(Reason::NotItsMove { piece, to });
    }
    obstacle(position, piece, to)
}

/// The nearest piece strictly between `piece` and `to`.
fn obstacle(position: &Chess, piece: PlacedPiece, to: Square) -> Option<Reason> {
    let by = nearest(position, attacks::between(piece.square, to), piece.square)?;
    Some(Reason::Blocked { piece, by })
}

fn nearest(position: &Chess, squares: Bitboard, from: Square) -> Option<PlacedPiece> {
    PlacedPiece::all(position.board(), squares)
        .into_iter()
        .min_by_key(|piece| piece.square.distance(from))
}

fn pawn_movement(position: &Chess, pawn: PlacedPiece, to: Square) -> Option<Reason> {
    let (color, from) = (pawn.color, pawn.square);
    let rank_of = |square: Square| color.relative_rank(square.rank());
    let target = PlacedPiece::at(position.board(), to);
    match (from.file().distance(to.file()), rank_of(to) - rank_of(from)) {
        (0, 2) if rank_of(from) != Rank::Second => Some(Reason::LateDoubleStep { pawn }),
        (0, 1 | 2) => {
            obstacle(position, pawn, to).or(target.map(|by| Reason::PawnBlocked { pawn, by }))
        }
        (1, 1) if target.is_some() || position.maybe_ep_square() == Some(to) => None,
        (1, 1) => Some(match PlacedPiece::at(position.board(), passed_square(from, to)) {
            Some(victim) if victim.piece() == (!color).pawn() && rank_of(from) == Rank::Fifth => {
                Reason::LateEnPassant { victim }
            }
            _ => Reason::NothingToCapture { pawn, to },
        }),
        _ => Some(Reason::NotItsMove { piece: pawn, to }),
    }
}

/// Where the victim of an en passant capture from `from` to `to` stands.
pub fn passed_square(from: Square, to: Square) -> Square {
    Square::from_coords(to.file(), from.rank())
}

fn own_piece(position: &Chess, to: Square) -> Option<Reason> {
    let piece = PlacedPiece::at(position.board(), to)?;
    (piece.color == position.turn()).then_some(Reason::OwnPiece { piece })
}

fn king_safety(position: &Chess, piece: PlacedPiece, to: Square) -> Option<Reason> {
    let board = position.board();
    let occupied = board.occupied().without(piece.square).with(to);
    if piece.role == Role::King {
        let by = attackers(position, to, occupied);
        return match by.iter().find(|attacker| attacker.role == Role::King) {
            Some(&other) => Some(Reason::KingsTouch { to, other }),
            None => (!by.is_empty()).then_some(Reason::IntoCheck { to, by }),
        };
    }

    let king = board.king_of(piece.color)?;
    let en_passant = piece.role == Role::Pawn && position.maybe_ep_square() == Some(to);
    let captured = if en_passant { passed_square(piece.square, to) } else { to };
    let mut by = attackers(position, king, occupied.without(captured).with(to));
    by.retain(|attacker| attacker.square != captured);
    let checkers = position.checkers();
    match by.iter().find(|attacker| !checkers.contains(attacker.square)) {
        Some(&by) if en_passant && attacks::between(by.square, king).contains(captured) => {
            Some(Reason::EnPassantExposes { by })
        }
        Some(&by) => Some(Reason::Pinned { piece, by }),
        None => (!by.is_empty()).then_some(Reason::StillInCheck { by }),
    }
}

/// The opponent's pieces that attack `square` when `occupied` are the occupied squares.
fn attackers(position: &Chess, square: Square, occupied: Bitboard) -> Vec<PlacedPiece> {
    let board = position.board();
    PlacedPiece::all(board, board.attacks_to(square, !position.turn(), occupied))
}

fn promotion_fault(piece: PlacedPiece, to: Square, promotion: Option<Role>) -> Option<Reason> {
    let promotes = piece.role == Role::Pawn && Bitboard::BACKRANKS.contains(to);
    match (promotes, promotion) {
        (true, None) => Some(Reason::PromotionMissing { pawn: piece, to }),
        (true, Some(role @ (Role::Pawn | Role::King))) => Some(Reason::PromotionPiece { role }),
        (false, Some(_)) => Some(Reason::NoPromotion { piece, to }),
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
        return Reason::CastlingInCheck { by: PlacedPiece::all(board, position.checkers()) };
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
