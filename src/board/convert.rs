//! To and from shakmaty's positions and moves.

use shakmaty::{Bitboard, CastlingMode, Chess, Position, PositionError, Role, Setup};

use super::moves::kind;
use super::{Board, Layout, Move, Piece, keys};
use crate::cpu::SCALAR;

impl Board {
    /// The usual start position.
    pub fn startpos() -> Self {
        Self::from_position(&Chess::default())
    }

    /// The same position, ready to search.
    pub fn from_position(position: &Chess) -> Self {
        let (turn, castling_rooks) = (position.turn(), position.castles().castling_rights());
        let mut layout = Layout {
            sets: [0; 8],
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            castling_rooks,
            halfmove_clock: position.halfmoves().try_into().unwrap_or(u16::MAX),
            ep_square: None,
            turn,
        };
        for (square, piece) in position.board() {
            layout.toggle(piece.color, piece.role, square);
        }
        layout.find_checks_and_pins();
        if let Some(square) = position.maybe_ep_square() {
            layout.offer_en_passant(SCALAR, square);
        }

        let rights = keys::castling(castling_rooks) ^ keys::en_passant(layout.ep_square);
        let key = rights ^ turn.fold_wb(0, keys::TURN);
        let mut board =
            Self { squares: [None; 64], layout, key, pawn_key: 0, non_pawn_keys: [0; 2] };
        for (square, piece) in position.board() {
            board.put(Piece::new(piece.color, piece.role), square);
        }
        board
    }

    /// The same position for shakmaty to write or validate, at move 1.
    pub fn to_setup(&self) -> Setup {
        let pieces = self.occupied().into_iter().filter_map(|square| {
            self.piece_at(square).map(|piece| (square, piece.role().of(piece.color())))
        });
        Setup {
            board: pieces.collect(),
            turn: self.turn,
            castling_rights: self.castling_rooks,
            ep_square: self.ep_square,
            halfmoves: self.halfmove_clock(),
            ..Setup::empty()
        }
    }

    /// The same position in shakmaty's type, at move 1, if shakmaty accepts it.
    pub fn to_position(&self) -> Option<Chess> {
        self.to_setup()
            .position(CastlingMode::Chess960)
            .or_else(PositionError::ignore_too_much_material)
            .or_else(PositionError::ignore_impossible_check)
            .ok()
    }

    /// shakmaty's form of `mv`, which must be legal here.
    pub fn to_shakmaty_move(&self, mv: Move) -> shakmaty::Move {
        let (from, to) = (mv.from(), mv.to());
        if mv.is_castle() {
            shakmaty::Move::Castle { king: from, rook: to }
        } else if mv.is_en_passant() {
            shakmaty::Move::EnPassant { from, to }
        } else {
            let (role, capture) = (self.mover(mv).role(), self.victim(mv));
            shakmaty::Move::Normal { role, from, capture, to, promotion: mv.promotion() }
        }
    }
}

impl Move {
    /// Our form of a shakmaty move.
    pub fn from_shakmaty(mv: shakmaty::Move) -> Self {
        match mv {
            shakmaty::Move::Normal { role: Role::Pawn, from, to, .. } if from.distance(to) == 2 => {
                Self::new(from, to, kind::DOUBLE_STEP)
            }
            shakmaty::Move::Normal { from, capture, to, promotion, .. } => {
                let capture = capture.map_or(kind::QUIET, |_| kind::CAPTURE);
                Self::new(from, to, capture | promotion.map_or(0, kind::promotion_to))
            }
            shakmaty::Move::EnPassant { from, to } => Self::new(from, to, kind::EN_PASSANT),
            shakmaty::Move::Castle { king, rook } => Self::new(king, rook, kind::CASTLE),
            shakmaty::Move::Put { .. } => Self::NONE,
        }
    }
}
