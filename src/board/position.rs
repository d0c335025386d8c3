//! The position that the search plays on.

use std::ops::Deref;

use shakmaty::{Color, Role, Square};

use super::{Layout, Move, Piece, keys};

/// A [`Layout`] with what the search looks up all the time: the piece on each square, and the keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Board {
    pub(super) squares: [Option<Piece>; 64],
    pub(super) layout: Layout,
    pub(super) key: u64,
    pub(super) pawn_key: u64,
    pub(super) non_pawn_keys: [u64; 2],
}

impl Deref for Board {
    type Target = Layout;

    #[inline(always)]
    fn deref(&self) -> &Layout {
        &self.layout
    }
}

impl Board {
    /// The Zobrist key of everything but the move counter.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
    }

    /// The key for the TT. It has a coarse halfmove clock mixed in, so that a line which makes no
    /// progress cannot borrow the better score of the same position from earlier in the line.
    #[inline(always)]
    pub fn tt_key(&self) -> u64 {
        self.key ^ keys::halfmove_clock(self.halfmove_clock())
    }

    /// The Zobrist key of the pawns alone.
    #[inline(always)]
    pub fn pawn_key(&self) -> u64 {
        self.pawn_key
    }

    /// The Zobrist key of one side's king and pieces.
    #[inline(always)]
    pub fn non_pawn_key(&self, color: Color) -> u64 {
        self.non_pawn_keys[color as usize]
    }

    /// What stands on `square`.
    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.squares[square as usize]
    }

    /// The piece that makes `mv`, which must be a move of this position.
    #[inline(always)]
    pub fn mover(&self, mv: Move) -> Piece {
        debug_assert!(self.piece_at(mv.from()).is_some());
        self.piece_at(mv.from()).unwrap_or(Piece::WhiteKing)
    }

    /// What `mv` captures.
    #[inline(always)]
    pub fn victim(&self, mv: Move) -> Option<Role> {
        // Only en passant captures onto an empty square.
        mv.is_capture().then(|| self.piece_at(mv.to()).map_or(Role::Pawn, Piece::role))
    }
}
