//! A coloured piece in one byte.

use shakmaty::{Color, Role};

/// One of the twelve kinds of pieces. As an enum it indexes tables with no bounds check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum Piece {
    BlackPawn,
    WhitePawn,
    BlackKnight,
    WhiteKnight,
    BlackBishop,
    WhiteBishop,
    BlackRook,
    WhiteRook,
    BlackQueen,
    WhiteQueen,
    BlackKing,
    WhiteKing,
}

impl Piece {
    /// How many kinds there are.
    pub const COUNT: usize = 12;

    /// Every kind, in index order.
    pub const ALL: [Self; Self::COUNT] = [
        Self::BlackPawn,
        Self::WhitePawn,
        Self::BlackKnight,
        Self::WhiteKnight,
        Self::BlackBishop,
        Self::WhiteBishop,
        Self::BlackRook,
        Self::WhiteRook,
        Self::BlackQueen,
        Self::WhiteQueen,
        Self::BlackKing,
        Self::WhiteKing,
    ];

    /// The piece of that colour and role.
    #[inline(always)]
    pub const fn new(color: Color, role: Role) -> Self {
        Self::ALL[(role as usize - 1) * 2 + color as usize]
    }

    /// Its side.
    #[inline(always)]
    pub const fn color(self) -> Color {
        Color::from_white(self as u8 & 1 == 1)
    }

    /// Its role.
    #[inline(always)]
    pub const fn role(self) -> Role {
        // A `match` here turns its callers' tables into jumps.
        Role::ALL[self as usize >> 1]
    }
}
