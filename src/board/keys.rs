//! Zobrist keys. Saved hash tables depend on these exact numbers.

use shakmaty::{Bitboard, Square};

use super::Piece;

/// Toggled by every move.
pub const TURN: u64 = split_mix(0);

static PIECES: [u64; Piece::COUNT * 64] = random_keys(1_000);
static CASTLING_ROOKS: [u64; 64] = random_keys(2_000);
static EP_FILES: [u64; 8] = random_keys(3_000);
static CLOCK_STEPS: [u64; 16] = {
    let mut keys = random_keys(4_000);
    (keys[0], keys[1]) = (0, 0);
    keys
};

/// The key of a piece on a square.
#[inline(always)]
pub const fn piece(piece: Piece, square: Square) -> u64 {
    PIECES[piece as usize * 64 + square as usize]
}

#[inline(always)]
pub(super) fn castling(rooks: Bitboard) -> u64 {
    rooks.into_iter().fold(0, |key, rook| key ^ CASTLING_ROOKS[rook as usize])
}

#[inline(always)]
pub(super) fn en_passant(square: Option<Square>) -> u64 {
    square.map_or(0, |square| EP_FILES[square.file() as usize])
}

/// The halfmove clock in steps of 8 plies. The first two steps leave a key as it is.
#[inline(always)]
pub(super) fn halfmove_clock(plies: u32) -> u64 {
    CLOCK_STEPS[(plies as usize / 8).min(15)]
}

/// The `index`th output of the SplitMix64 generator.
const fn split_mix(index: u64) -> u64 {
    let mut bits = (index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

const fn random_keys<const N: usize>(first: u64) -> [u64; N] {
    let mut keys = [0; N];
    let mut index = 0;
    while index < N {
        keys[index] = split_mix(first + index as u64);
        index += 1;
    }
    keys
}
