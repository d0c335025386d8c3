//! Which inputs a position switches on.
//!
//! Each side sees the board from its own end, mirrored so that its king is on the queen's wing.
//! An input is a piece on a square, in the bucket of that king's square.

use shakmaty::{Color, File, Square};

use crate::board::Piece;

/// The inputs of one king bucket.
pub const BUCKET_INPUTS: usize = Piece::COUNT * 64;

/// The bucket for each square of the queen's wing: a1 to d1, then a2 to d2, and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KingBuckets(pub [u8; 32]);

impl KingBuckets {
    /// How many buckets there are.
    pub fn count(&self) -> usize {
        self.0.iter().max().map_or(1, |&last| usize::from(last) + 1)
    }
}

/// How one side numbers the inputs while its king stays in one bucket and on one wing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct View {
    /// Applied by exclusive or to `piece * 64 + square`: 7 mirrors the files, 56 the ranks, and 64
    /// swaps the colours.
    flip: u8,
    bucket: u8,
}

impl View {
    /// The view of `side` with its king on `king`.
    #[inline(always)]
    pub fn new(buckets: &KingBuckets, side: Color, king: Square) -> Self {
        let flip = side.fold_wb(0, 64 | 56) | if king.file() >= File::E { 7 } else { 0 };
        let seen = usize::from((king as u8 ^ flip) & 63);
        Self { flip, bucket: buckets.0[seen / 8 * 4 + seen % 4] }
    }

    /// The input for a piece on a square.
    #[inline(always)]
    pub fn input(self, piece: Piece, square: Square) -> usize {
        let unbucketed = (piece as usize * 64 + square as usize) ^ usize::from(self.flip);
        usize::from(self.bucket) * BUCKET_INPUTS + unbucketed
    }

    /// A number of its own for each view, below four times the number of buckets.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        usize::from(self.bucket) * 4 + usize::from(self.flip >> 6) * 2 + usize::from(self.flip & 1)
    }
}

/// Which of `buckets` output layers judges a position of so many `pieces`.
#[inline(always)]
pub fn output_bucket(pieces: usize, buckets: usize) -> usize {
    (pieces.clamp(1, 32) - 1) * buckets / 32
}
