//! Sets of squares for both sides at once, in the two lanes of a vector.
//!
//! Each lane sees the board from its own end, so one formula serves both sides, and "forward" is
//! always up. Nothing here loops over pieces, so there is no branch to mispredict.

use fearless_simd::prelude::*;
use fearless_simd::{u64x2, u64x8};
use shakmaty::{Bitboard, File};

/// White's squares, and Black's as Black sees them.
pub type Sets<S> = u64x2<S>;

const NOT_A: u64 = !Bitboard::from_file(File::A).0;
const NOT_H: u64 = !Bitboard::from_file(File::H).0;

#[inline(always)]
pub fn sets<S: Simd>(simd: S, white: Bitboard, black: Bitboard) -> Sets<S> {
    u64x2::load_array(simd, [white.0, black.flip_vertical().0])
}

/// Gives each lane the other side's squares, as seen from its own end.
#[inline(always)]
pub fn opposite<S: Simd>(sets: Sets<S>) -> Sets<S> {
    Sets::from_bytes(sets.to_bytes().reverse())
}

/// One file towards the a-file, and one towards the h-file.
#[inline(always)]
pub fn either_side<S: Simd, V: SimdInt<S, Element = u64>>(sets: V) -> (V, V) {
    (sets >> 1 & NOT_H, sets << 1 & NOT_A)
}

#[inline(always)]
pub fn beside<S: Simd>(sets: Sets<S>) -> Sets<S> {
    let (west, east) = either_side(sets);
    west | east
}

/// The squares themselves, and all that are a king's move away.
#[inline(always)]
pub fn around<S: Simd>(sets: Sets<S>) -> Sets<S> {
    let row = sets | beside(sets);
    row | row << 8 | row >> 8
}

/// Every square in front of them, on the same files.
#[inline(always)]
pub fn ahead<S: Simd>(sets: Sets<S>) -> Sets<S> {
    let mut span = sets << 8;
    for ranks in [1, 2, 4] {
        span |= span << (8 * ranks);
    }
    span
}

/// Every square behind them, on the same files.
#[inline(always)]
pub fn behind<S: Simd>(sets: Sets<S>) -> Sets<S> {
    let mut span = sets >> 8;
    for ranks in [1, 2, 4] {
        span |= span >> (8 * ranks);
    }
    span
}

/// One of the squares on the furthest rank.
#[inline(always)]
pub fn foremost<S: Simd>(sets: Sets<S>) -> Sets<S> {
    let flipped = sets.swap_bytes();
    (flipped & !(flipped - 1)).swap_bytes()
}

/// What `sliders` attack along one line, in both directions. `STEP` is 1 for a rank, 8 for a file,
/// and 7 or 9 for a diagonal. This is the Kogge-Stone fill: each round doubles the distance.
#[inline(always)]
pub fn slide<const STEP: u32, S: Simd, V: SimdInt<S, Element = u64>>(sliders: V, empty: V) -> V {
    // A step that leaves the board at one edge must not come back at the other.
    let (up_lands, down_lands) = match STEP {
        8 => (!0, !0),
        7 => (NOT_H, NOT_A),
        _ => (NOT_A, NOT_H),
    };
    let (mut up, mut open_up) = (sliders, empty & up_lands);
    let (mut down, mut open_down) = (sliders, empty & down_lands);
    for distance in [STEP, 2 * STEP, 4 * STEP] {
        up |= open_up & up << distance;
        open_up &= open_up << distance;
        down |= open_down & down >> distance;
        open_down &= open_down >> distance;
    }
    up << STEP & up_lands | down >> STEP & down_lands
}

/// The squares that are a knight's move from one or more of `sets`, and from two or more.
#[inline(always)]
pub fn leap<S: Simd>(sets: u64x8<S>) -> (u64x8<S>, u64x8<S>) {
    let (west, east) = either_side(sets);
    let (far_west, far_east) = (either_side(west).0, either_side(east).1);
    let [mut once, mut twice] = [u64x8::splat(sets.simd, 0); 2];
    for (aside, ranks) in [(west, 2), (east, 2), (far_west, 1), (far_east, 1)] {
        for landed in [aside << (8 * ranks), aside >> (8 * ranks)] {
            twice |= once & landed;
            once |= landed;
        }
    }
    (once, twice)
}

/// Up to four in one wide vector, so that they are worked on together. The last fills it up.
#[inline(always)]
pub fn stack<S: Simd, const N: usize>(sets: [Sets<S>; N]) -> u64x8<S> {
    let at = |place: usize| sets[place.min(N - 1)];
    at(0).combine(at(1)).combine(at(2).combine(at(3)))
}

#[inline(always)]
pub fn unstack<S: Simd, const N: usize>(stack: u64x8<S>) -> [Sets<S>; N] {
    let (low, high) = stack.split();
    let all = [low.split().0, low.split().1, high.split().0, high.split().1];
    *all.first_chunk().expect("a stack holds four")
}
