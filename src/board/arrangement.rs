//! Where the pieces stand, for finding how two positions differ.

use shakmaty::{Bitboard, Square};

use super::{Board, Piece};

/// The pieces of a position, and nothing else of it.
#[derive(Clone, Copy)]
pub struct Arrangement {
    squares: [Option<Piece>; 64],
    /// As in a [`Layout`](super::Layout).
    sets: [u64; 8],
}

impl Arrangement {
    /// No pieces at all.
    pub const EMPTY: Self = Self { squares: [None; 64], sets: [0; 8] };

    /// The pieces that `other` does not have on the same squares.
    #[inline(always)]
    pub fn beyond(&self, other: &Self) -> impl Iterator<Item = (Piece, Square)> {
        let sets = self.sets.iter().zip(&other.sets);
        let squares = Bitboard(sets.fold(0, |squares, (ours, others)| squares | ours & !others));
        squares.into_iter().filter_map(|square| Some((self.squares[square as usize]?, square)))
    }
}

impl Board {
    /// Where its pieces stand.
    #[inline(always)]
    pub fn arrangement(&self) -> Arrangement {
        Arrangement { squares: self.squares, sets: self.sets }
    }
}
