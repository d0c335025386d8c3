//! A move in sixteen bits.

use std::fmt;

use bytemuck::{Pod, Zeroable};
use shakmaty::{CastlingSide, Color, Role, Square};

/// Six bits for the origin, six for the target and four for the kind.
///
/// Castling is the king moving onto its rook, which serves Chess960 too. Game files and saved hash
/// tables hold these bits, so the layout is fixed.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Move(u16);

/// The top four bits of a move.
pub(super) mod kind {
    pub const QUIET: u16 = 0;
    pub const DOUBLE_STEP: u16 = 1 << 12;
    pub const CASTLE: u16 = 2 << 12;
    pub const CAPTURE: u16 = 4 << 12;
    pub const EN_PASSANT: u16 = 5 << 12;
    /// Combines with `CAPTURE`. The two lowest bits of the kind then name the new piece.
    pub const PROMOTION: u16 = 8 << 12;
    pub const MASK: u16 = 15 << 12;

    pub const fn promotion_to(role: shakmaty::Role) -> u16 {
        PROMOTION | (role as u16 - 2) << 12
    }
}

impl Move {
    /// No move. It is never legal.
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub(super) const fn new(from: Square, to: Square, kind: u16) -> Self {
        Self(from as u16 | (to as u16) << 6 | kind)
    }

    /// Any sixteen bits; ask [`Board::is_legal`](super::Board::is_legal) before playing them.
    #[inline(always)]
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// The stored form.
    #[inline(always)]
    pub const fn bits(self) -> u16 {
        self.0
    }

    /// Whether this is anything but [`Move::NONE`].
    #[inline(always)]
    pub const fn is_some(self) -> bool {
        self.0 != 0
    }

    /// The origin.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::new(self.0 as u32 & 63)
    }

    /// The target; for castling, the rook's square.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::new((self.0 as u32 >> 6) & 63)
    }

    /// Origin and target as one index below 4096.
    #[inline(always)]
    pub const fn squares_index(self) -> usize {
        self.0 as usize & 4095
    }

    #[inline(always)]
    pub(super) const fn kind(self) -> u16 {
        self.0 & kind::MASK
    }

    /// Whether it takes a piece, en passant included.
    #[inline(always)]
    pub const fn is_capture(self) -> bool {
        self.0 & kind::CAPTURE != 0
    }

    /// Whether it captures or promotes.
    #[inline(always)]
    pub const fn is_noisy(self) -> bool {
        self.0 & (kind::CAPTURE | kind::PROMOTION) != 0
    }

    /// Whether it castles, captures en passant or promotes.
    #[inline(always)]
    pub(super) const fn is_special(self) -> bool {
        self.kind() > kind::CAPTURE || self.is_castle()
    }

    /// Whether it castles.
    #[inline(always)]
    pub const fn is_castle(self) -> bool {
        self.kind() == kind::CASTLE
    }

    /// Whether it captures en passant.
    #[inline(always)]
    pub const fn is_en_passant(self) -> bool {
        self.kind() == kind::EN_PASSANT
    }

    /// What a pawn becomes.
    #[inline(always)]
    pub const fn promotion(self) -> Option<Role> {
        if self.0 & kind::PROMOTION == 0 {
            return None;
        }
        Some([Role::Knight, Role::Bishop, Role::Rook, Role::Queen][(self.0 as usize >> 12) & 3])
    }

    /// Where the captured piece stands.
    #[inline(always)]
    pub const fn victim_square(self) -> Square {
        if self.is_en_passant() {
            Square::from_coords(self.to().file(), self.from().rank())
        } else {
            self.to()
        }
    }

    /// Where king and rook land, for a castling move by `color`.
    #[inline(always)]
    pub const fn castling_targets(self, color: Color) -> (Square, Square) {
        let side = CastlingSide::from_king_side(self.to() as u8 > self.from() as u8);
        (side.king_to(color), side.rook_to(color))
    }

    /// The move as UCI spells it.
    pub fn to_uci(self, chess960: bool) -> String {
        if !self.is_some() {
            return "0000".into();
        }
        let to = if self.is_castle() && !chess960 {
            self.castling_targets(Color::from_white(self.from() <= Square::H1)).0
        } else {
            self.to()
        };
        let mut text = format!("{}{to}", self.from());
        text.extend(self.promotion().map(Role::char));
        text
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.to_uci(true))
    }
}
