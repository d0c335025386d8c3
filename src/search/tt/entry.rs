//! One position's record in the TT.

use crate::board::Move;
use crate::search::{Bound, Score, score};

/// Added to the depth when packing, so that no real entry packs to zero.
const DEPTH_OFFSET: i32 = 2;

/// What a search found out about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TtEntry {
    /// The best move, if one stood out.
    pub mv: Move,
    /// The result, with wins counted from this position, or [`score::NONE`].
    pub score: Score,
    /// The network's uncorrected evaluation, or [`score::NONE`].
    pub eval: Score,
    /// 0 for quiescence, and -1 if the position was only evaluated.
    pub depth: i32,
    /// How far `score` can be trusted.
    pub bound: Bound,
    /// Whether the position has been on a principal variation.
    pub tt_pv: bool,
    /// Which search wrote it. The table sets this.
    pub age: u8,
}

impl TtEntry {
    /// Ages count up to this and start again.
    pub const AGES: u8 = 32;

    /// What is known of a position that has never been seen.
    pub const UNKNOWN: Self = Self {
        mv: Move::NONE,
        score: score::NONE,
        eval: score::NONE,
        depth: -1,
        bound: Bound::None,
        tt_pv: false,
        age: 0,
    };

    /// From the lowest bits: move, score and evaluation (16 each), depth (8), bound (2), was-PV
    /// (1) and age (5).
    #[inline(always)]
    pub(super) fn pack(self) -> u64 {
        let flags = self.bound as u8 | u8::from(self.tt_pv) << 2 | self.age << 3;
        u64::from(self.mv.bits())
            | u64::from(self.score as u16) << 16
            | u64::from(self.eval as u16) << 32
            | u64::from((self.depth + DEPTH_OFFSET) as u8) << 48
            | u64::from(flags) << 56
    }

    #[inline(always)]
    pub(super) fn unpack(data: u64) -> Self {
        let flags = (data >> 56) as u8;
        Self {
            mv: Move::from_bits(data as u16),
            score: Score::from((data >> 16) as i16),
            eval: Score::from((data >> 32) as i16),
            depth: i32::from((data >> 48) as u8) - DEPTH_OFFSET,
            bound: match flags & 3 {
                0 => Bound::None,
                1 => Bound::Upper,
                2 => Bound::Lower,
                _ => Bound::Exact,
            },
            tt_pv: flags & 4 != 0,
            age: flags >> 3,
        }
    }
}
