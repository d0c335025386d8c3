//! The squares that each piece attacks. All tables are built at compile time.
//!
//! With a fast `pext`, a slider is looked up one line at a time, which needs 128 KiB of tables and
//! leaves the cache to the network. Other processors use shakmaty's magic bitboards.

pub use shakmaty::attacks::{
    between, king_attacks as king, knight_attacks as knight, pawn_attacks as pawn, ray as line,
};
use shakmaty::attacks::{bishop_attacks, rook_attacks};
use shakmaty::{Bitboard, Color, File, Square};

use crate::cpu::Cpu;

/// File and rank steps along the two straight lines and the two diagonals.
const STEPS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

/// For each square and line, the squares that can block: the line without its ends.
static BLOCKERS: [[u64; 4]; 64] = {
    let mut masks = [[0; 4]; 64];
    let mut index = 0;
    while index < 256 {
        let (square, (file, rank)) = (index / 4, STEPS[index % 4]);
        masks[square][index % 4] =
            inner_squares(square, file, rank) | inner_squares(square, -file, -rank);
        index += 1;
    }
    masks
};

/// For each square, line and arrangement of blockers, the squares attacked.
static LINE_ATTACKS: [[[u64; 64]; 4]; 64] = {
    let mut table = [[[0; 64]; 4]; 64];
    let mut index = 0;
    while index < 256 {
        let (square, line) = (index / 4, index % 4);
        let ((file, rank), mask) = (STEPS[line], BLOCKERS[square][line]);
        let (mut slot, mut occupied) = (0, 0u64);
        while slot < 1 << mask.count_ones() {
            table[square][line][slot] =
                slide(square, file, rank, occupied) | slide(square, -file, -rank, occupied);
            // Counts up through the subsets of the mask, in the order that `pext` numbers them.
            occupied = occupied.wrapping_sub(mask) & mask;
            slot += 1;
        }
        index += 1;
    }
    table
};

/// For each square, a rook's and a bishop's attacks on an empty board.
static RAYS: [[Bitboard; 2]; 64] = {
    let mut rays = [[Bitboard::EMPTY; 2]; 64];
    let mut square = 0;
    while square < 64 {
        let lines = &LINE_ATTACKS[square];
        rays[square] = [Bitboard(lines[0][0] | lines[1][0]), Bitboard(lines[2][0] | lines[3][0])];
        square += 1;
    }
    rays
};

const fn slide(square: usize, file_step: i32, rank_step: i32, occupied: u64) -> u64 {
    let (mut file, mut rank) = (square as i32 % 8 + file_step, square as i32 / 8 + rank_step);
    let mut reached = 0;
    while (file | rank) & !7 == 0 && reached & occupied == 0 {
        reached |= 1 << (rank * 8 + file);
        (file, rank) = (file + file_step, rank + rank_step);
    }
    reached
}

const fn inner_squares(square: usize, file_step: i32, rank_step: i32) -> u64 {
    let ray = Bitboard(slide(square, file_step, rank_step, 0));
    if rank_step * 8 + file_step > 0 { ray.without_last().0 } else { ray.without_first().0 }
}

#[inline(always)]
fn along(cpu: impl Cpu, square: Square, line: usize, occupied: Bitboard) -> Option<Bitboard> {
    let slot = cpu.pext(occupied.0, BLOCKERS[square as usize][line])?;
    Some(Bitboard(LINE_ATTACKS[square as usize][line][slot as usize & 63]))
}

/// A rook's attacks, up to and including the first piece in each direction.
#[inline(always)]
pub fn rook(cpu: impl Cpu, square: Square, occupied: Bitboard) -> Bitboard {
    match (along(cpu, square, 0, occupied), along(cpu, square, 1, occupied)) {
        (Some(rank), Some(file)) => rank | file,
        _ => rook_attacks(square, occupied),
    }
}

/// A bishop's attacks, up to and including the first piece in each direction.
#[inline(always)]
pub fn bishop(cpu: impl Cpu, square: Square, occupied: Bitboard) -> Bitboard {
    match (along(cpu, square, 2, occupied), along(cpu, square, 3, occupied)) {
        (Some(rising), Some(falling)) => rising | falling,
        _ => bishop_attacks(square, occupied),
    }
}

/// A rook's attacks on an empty board.
#[inline(always)]
pub fn straight_rays(square: Square) -> Bitboard {
    RAYS[square as usize][0]
}

/// A bishop's attacks on an empty board.
#[inline(always)]
pub fn diagonal_rays(square: Square) -> Bitboard {
    RAYS[square as usize][1]
}

/// What `pawns` of `color` attack towards the a-file, and towards the h-file.
#[inline(always)]
pub fn pawns_by_side(color: Color, pawns: Bitboard) -> (Bitboard, Bitboard) {
    let forward = color.fold_wb(8, -8);
    (pawns.without(File::A).shift(forward - 1), pawns.without(File::H).shift(forward + 1))
}

/// Everything that `pawns` of `color` attack.
#[inline(always)]
pub fn pawns(color: Color, pawns: Bitboard) -> Bitboard {
    let (west, east) = pawns_by_side(color, pawns);
    west | east
}
