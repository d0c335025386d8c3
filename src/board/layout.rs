//! A position as sets of squares: all that the rules of movement need.

use shakmaty::{Bitboard, Color, Role, Square};

use super::attacks;
use crate::cpu::Cpu;

/// A legal position: one king each, and the side that has just moved is not in check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(32))]
pub struct Layout {
    /// The squares of each role, then of each colour. Together they fill one vector register.
    pub(super) sets: [u64; 8],
    pub(super) checkers: Bitboard,
    /// The mover's pieces that shield their king from a slider.
    pub(super) pinned: Bitboard,
    pub(super) castling_rooks: Bitboard,
    pub(super) halfmove_clock: u16,
    /// Set only when the capture is legal, so that equal positions have equal keys.
    pub(super) ep_square: Option<Square>,
    pub(super) turn: Color,
}

#[inline(always)]
pub(super) const fn role_set(role: Role) -> usize {
    role as usize - 1
}

#[inline(always)]
pub(super) const fn color_set(color: Color) -> usize {
    6 + color as usize
}

impl Layout {
    /// The side to move.
    #[inline(always)]
    pub fn turn(&self) -> Color {
        self.turn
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

    /// The pieces that give check.
    #[inline(always)]
    pub fn checkers(&self) -> Bitboard {
        self.checkers
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// All pieces.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_color(Color::Black) | self.by_color(Color::White)
    }

    /// One side's pieces.
    #[inline(always)]
    pub fn by_color(&self, color: Color) -> Bitboard {
        Bitboard(self.sets[color_set(color)])
    }

    /// Both sides' pieces of one kind.
    #[inline(always)]
    pub fn by_role(&self, role: Role) -> Bitboard {
        Bitboard(self.sets[role_set(role)])
    }

    /// One side's pieces of one kind.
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
    pub(super) fn diagonal_sliders(&self) -> Bitboard {
        self.by_role(Role::Bishop) | self.by_role(Role::Queen)
    }

    #[inline(always)]
    pub(super) fn straight_sliders(&self) -> Bitboard {
        self.by_role(Role::Rook) | self.by_role(Role::Queen)
    }

    /// Whether `color` has more than king and pawns.
    #[inline(always)]
    pub fn has_non_pawns(&self, color: Color) -> bool {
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

    /// Both sides' pieces that attack `square`, if only `occupied` blocked the sliders.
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
