//! Moves by merit. Most nodes need only a move or two, so selecting each beats sorting them all.

use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use crate::board::{LANES, Move, WideMoves};
use crate::cpu::Cpu;

/// Fills the last vector. It ranks below every move.
const PADDING: i32 = i32::MIN;

pub(super) struct Ranking {
    /// A merit in the high half and a move in the low, so that the greatest is the best move.
    ranks: WideMoves,
    /// No two are equal, so those that are left are those below the last one taken.
    last: i32,
    left: usize,
}

impl Ranking {
    #[inline(always)]
    pub fn new() -> Self {
        Self { ranks: WideMoves::new(), last: i32::MAX, left: 0 }
    }

    /// An empty list, for the moves that are to be ranked next.
    #[inline(always)]
    pub fn restart(&mut self) -> &mut WideMoves {
        self.ranks.clear();
        &mut self.ranks
    }

    /// Merits must stay within plus and minus 2^18, which leaves 16 bits after the shift.
    #[inline(always)]
    pub fn rank(&mut self, merit: impl Fn(Move) -> i32) {
        for rank in &mut self.ranks {
            *rank |= (merit(Move::from_bits(*rank as u16)) >> 3) << 16;
        }
        (self.last, self.left) = (i32::MAX, self.ranks.len());
        self.ranks.try_extend_from_slice(&[PADDING; LANES - 1]).expect("a vector always fits");
    }

    #[inline(always)]
    pub fn take_best(&mut self, cpu: impl Cpu) -> Option<Move> {
        self.left = self.left.checked_sub(1)?;
        let mut best = i32x16::splat(cpu.simd(), PADDING);
        for ranks in self.ranks.as_chunks::<LANES>().0 {
            let ranks = i32x16::load_array_ref(cpu.simd(), ranks);
            best = ranks.simd_lt(self.last).select(best.max(ranks), best);
        }
        self.last = best.reduce_max();
        Some(Move::from_bits(self.last as u16))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::cpu::{Level, dispatch};
    use crate::testing::for_all;

    #[test]
    fn every_move_comes_once_and_by_merit() {
        for_all(60, prop::collection::vec(-32_000..32_000, 0..70), |merits| {
            let merit = |mv: Move| 8 * merits[usize::from(mv.bits())];
            let mut expected: Vec<_> = (0..merits.len() as u16).map(Move::from_bits).collect();
            expected.sort_by_key(|&mv| std::cmp::Reverse((merit(mv), mv.bits())));
            for level in Level::available() {
                let mut ranking = Ranking::new();
                ranking.restart().extend(0..merits.len() as i32);
                ranking.rank(merit);
                let taken = std::iter::from_fn(|| dispatch!(level, cpu => ranking.take_best(cpu)));
                assert_eq!(taken.collect::<Vec<_>>(), expected, "{level}");
            }
        });
    }
}
