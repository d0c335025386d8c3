//! Listing moves for the search, which ranks them a vector at a time.
//!
//! A loop over a piece's targets ends where the processor cannot foresee. With AVX-512 there is no
//! loop: one instruction turns the whole set into a list.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{i32x16, mask8x64, u8x64};
use shakmaty::{Bitboard, Square};

use super::Layout;
use super::movegen::{ALL, Each, MAX_MOVES, Sink, Wanted};
use super::moves::kind;
use crate::cpu::Cpu;

/// The moves in a vector. No piece has more along its straight lines, or along its diagonals.
pub const LANES: usize = 16;

/// Each move's bits, with as many to spare above them. A whole vector always fits behind the last.
pub type WideMoves = ArrayVec<i32, { MAX_MOVES + LANES }>;

impl Layout {
    /// Appends the legal captures and promotions.
    #[inline(always)]
    pub fn list_noisy(&self, cpu: impl Cpu, moves: &mut WideMoves) {
        self.list(cpu, Wanted { quiet: false, ..ALL }, moves);
    }

    /// Appends the other legal moves. `attacked` is what [`Threats`](super::Threats) has found.
    #[inline(always)]
    pub fn list_quiet(&self, cpu: impl Cpu, attacked: Bitboard, moves: &mut WideMoves) {
        // Threats end at the king, but it cannot step back along a checker's line.
        let danger = (!self.in_check()).then_some(attacked);
        self.list(cpu, Wanted { noisy: false, danger, ..ALL }, moves);
    }

    /// `wanted` is either noisy or quiet.
    #[inline(always)]
    fn list<C: Cpu>(&self, cpu: C, wanted: Wanted, moves: &mut WideMoves) {
        if C::COMPRESSES {
            let kind = if wanted.noisy { kind::CAPTURE } else { kind::QUIET };
            self.generate(cpu, wanted, &mut Compressor { cpu, kind, moves });
        } else {
            self.generate(cpu, wanted, &mut Each(|mv: super::Move| moves.push(mv.bits().into())));
        }
    }
}

struct Compressor<'a, C> {
    cpu: C,
    /// Of all the pieces' moves.
    kind: u16,
    moves: &'a mut WideMoves,
}

impl<C: Cpu> Compressor<'_, C> {
    /// The numbers of the `squares`, in the first lanes.
    #[inline(always)]
    fn numbers(&self, squares: Bitboard) -> i32x16<C::Simd> {
        let simd = self.cpu.simd();
        let all = u8x64::from_fn(simd, |square| square as u8);
        let packed = all.compress(mask8x64::from_bitmask(simd, squares.0)).to_array();
        i32x16::from_fn(simd, |lane| packed[lane].into())
    }

    #[inline(always)]
    fn append(&mut self, moves: i32x16<C::Simd>, count: usize) {
        let length = self.moves.len() + count;
        self.moves.try_extend_from_slice(&moves.to_array()).expect("a vector always fits");
        self.moves.truncate(length);
    }
}

impl<C: Cpu> Sink for Compressor<'_, C> {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard, _: Bitboard) {
        let moves = self.numbers(targets) << 6 | (from as i32 | i32::from(self.kind));
        self.append(moves, targets.count());
    }

    #[inline(always)]
    fn alike(&mut self, targets: Bitboard, step: i32, kind: u16) {
        let to = self.numbers(targets);
        self.append(to << 6 | (to - step) | i32::from(kind), targets.count());
    }
}
