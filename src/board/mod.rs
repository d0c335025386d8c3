//! The search's own position and move generator. It trusts its input.
//!
//! A move is played by copying the board, so nothing is ever undone.

pub mod attacks;
mod convert;
pub mod keys;
mod movegen;
mod moves;
mod perft;
mod piece;
mod play;
mod repetitions;
mod see;
#[cfg(test)]
pub(crate) mod tests;
mod threats;

use shakmaty::{Bitboard, Color, Role, Square};

pub use movegen::{MAX_MOVES, MoveList};
pub use moves::Move;
pub use perft::{divide, perft};
pub use piece::Piece;
pub use repetitions::Repetitions;
pub use see::exchange_value;
pub use threats::Threats;

use crate::cpu::Cpu;

/// A legal position: one king each, and the side that has just moved is not in check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Board {
    squares: [Option<Piece>; 64],
    roles: [Bitboard; 6],
    colors: [Bitboard; 2],
    key: u64,
    pawn_key: u64,
    non_pawn_keys: [u64; 2],
    checkers: Bitboard,
    /// The mover's men that shield their king from a slider.
    pinned: Bitboard,
    /// The rooks that may still castle.
    castling_rooks: Bitboard,
    halfmove_clock: u16,
    /// Set only when the capture is legal, so that equal positions have equal keys.
    ep_square: Option<Square>,
    turn: Color,
}

impl Board {
    /// The side to move.
    #[inline(always)]
    pub fn turn(&self) -> Color {
        self.turn
    }

    /// The Zobrist key of everything but the move counter.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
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

    /// Plies since the last capture or pawn move.
    #[inline(always)]
    pub fn halfmove_clock(&self) -> u32 {
        self.halfmove_clock.into()
    }

    /// Where a pawn can capture en passant.
    #[inline(always)]
    pub fn ep_square(&self) -> Option<Square> {
        self.ep_square
    }

    /// The rooks, of both sides, that may still castle.
    #[inline(always)]
    pub fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    /// The men that give check.
    #[inline(always)]
    pub fn checkers(&self) -> Bitboard {
        self.checkers
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// What stands on `square`.
    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.squares[square as usize]
    }

    /// The man that makes `mv`, which must be a move of this position.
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

    /// All men.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.colors[0] | self.colors[1]
    }

    /// One side's men.
    #[inline(always)]
    pub fn by_color(&self, color: Color) -> Bitboard {
        self.colors[color as usize]
    }

    /// Both sides' men of one kind.
    #[inline(always)]
    pub fn by_role(&self, role: Role) -> Bitboard {
        self.roles[role as usize - 1]
    }

    /// One side's men of one kind.
    #[inline(always)]
    pub fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.by_color(color) & self.by_role(role)
    }

    /// Where a side's king stands.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        Square::new(self.pieces(color, Role::King).0.trailing_zeros() & 63)
    }

    #[inline(always)]
    fn diagonal_sliders(&self) -> Bitboard {
        self.by_role(Role::Bishop) | self.by_role(Role::Queen)
    }

    #[inline(always)]
    fn straight_sliders(&self) -> Bitboard {
        self.by_role(Role::Rook) | self.by_role(Role::Queen)
    }

    /// Whether `color` has more than king and pawns.
    #[inline(always)]
    pub fn has_pieces(&self, color: Color) -> bool {
        (self.by_color(color) & !self.by_role(Role::Pawn)).more_than_one()
    }

    /// Whether neither side can ever mate: a lone knight, or only bishops of one shade.
    #[inline(always)]
    pub fn is_insufficient_material(&self) -> bool {
        if (self.by_role(Role::Pawn) | self.straight_sliders()).any() {
            return false;
        }
        let (knights, bishops) = (self.by_role(Role::Knight), self.by_role(Role::Bishop));
        let one_shade =
            bishops.is_subset(Bitboard::DARK_SQUARES) || bishops.is_subset(Bitboard::LIGHT_SQUARES);
        !(knights | bishops).more_than_one() || (knights.is_empty() && one_shade)
    }

    /// Both sides' men that attack `square`, if only `occupied` blocked the sliders.
    #[inline(always)]
    pub fn attackers(&self, cpu: impl Cpu, square: Square, occupied: Bitboard) -> Bitboard {
        (attacks::pawn(Color::White, square) & self.pieces(Color::Black, Role::Pawn))
            | (attacks::pawn(Color::Black, square) & self.pieces(Color::White, Role::Pawn))
            | (attacks::knight(square) & self.by_role(Role::Knight))
            | (attacks::king(square) & self.by_role(Role::King))
            | (attacks::bishop(cpu, square, occupied) & self.diagonal_sliders())
            | (attacks::rook(cpu, square, occupied) & self.straight_sliders())
    }
}
