//! Buckets of TT entries, and which entry gives way.
//!
//! It takes no locks. An entry's check bits and its data are separate atomics, so a race, like a
//! key collision, can pair them wrongly. The search therefore checks every stored move.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU64};

use bytemuck::Zeroable;

use super::entry::TtEntry;
use crate::cpu::memory::{HugeSlice, prefetch};
use crate::search::score::{self, Bound};

/// The entries in a bucket.
pub(super) const WAYS: usize = 3;
/// The plies of depth that an entry's claim to its place loses with each search.
const DEPTH_PER_AGE: i32 = 6;

/// Half a cache line. The high bits of a key choose the bucket, and the low 16 are its check.
#[derive(Zeroable)]
#[repr(C, align(32))]
pub(super) struct TtBucket {
    /// Packed entries; 0 is an empty place.
    pub data: [AtomicU64; WAYS],
    pub checks: [AtomicU16; WAYS],
}

const _: () = assert!(size_of::<TtBucket>() == 32);

impl TtBucket {
    #[inline(always)]
    pub fn find(&self, key: u64) -> Option<usize> {
        // Without a branch for each way, which the processor could only guess at.
        let matches = |way: usize| u32::from(self.checks[way].load(Relaxed) == key as u16) << way;
        let way = (matches(0) | matches(1) | matches(2)).trailing_zeros() as usize;
        (way < WAYS).then_some(way)
    }

    #[inline(always)]
    pub fn entry(&self, way: usize) -> TtEntry {
        TtEntry::unpack(self.data[way].load(Relaxed))
    }

    #[inline(always)]
    pub fn write(&self, way: usize, check: u16, data: u64) {
        self.checks[way].store(check, Relaxed);
        self.data[way].store(data, Relaxed);
    }
}

/// What earlier searches found out about positions.
pub struct TranspositionTable {
    pub(super) buckets: HugeSlice<TtBucket>,
    pub(super) age: AtomicU8,
}

impl TranspositionTable {
    /// An empty table of so many MiB, and at least one. Its pages are not touched until it is
    /// used, so [`clear`](Self::clear) it before a clock runs.
    pub fn new(mebibytes: usize) -> io::Result<Self> {
        let buckets = mebibytes.max(1).saturating_mul((1 << 20) / size_of::<TtBucket>());
        Ok(Self { buckets: HugeSlice::zeroed(buckets)?, age: AtomicU8::new(0) })
    }

    /// Its size in MiB.
    pub fn mebibytes(&self) -> usize {
        size_of_val(&*self.buckets) >> 20
    }

    /// Empties one of `parts` equal parts, so that each thread can take one.
    pub fn clear(&self, part: usize, parts: usize) {
        let share = self.buckets.len().div_ceil(parts);
        for bucket in self.buckets.iter().skip(part * share).take(share) {
            (0..WAYS).for_each(|way| bucket.write(way, 0, 0));
        }
        self.age.store(0, Relaxed);
    }

    /// Drops the stored evaluations, for when the network changes. Scores and moves stay.
    pub fn forget_evaluations(&self) {
        for data in self.buckets.iter().flat_map(|bucket| &bucket.data) {
            if let packed @ 1.. = data.load(Relaxed) {
                data.store(
                    TtEntry { eval: score::NONE, ..TtEntry::unpack(packed) }.pack(),
                    Relaxed,
                );
            }
        }
    }

    /// Marks all entries as one search older.
    pub fn advance_age(&self) {
        self.age.store((self.age.load(Relaxed) + 1) % TtEntry::AGES, Relaxed);
    }

    /// How many of a thousand places hold an entry of this search.
    pub fn hashfull(&self) -> u32 {
        let age = self.age.load(Relaxed);
        let sample = self.buckets.iter().flat_map(|bucket| &bucket.data).take(1000);
        let current = |&data: &u64| data != 0 && TtEntry::unpack(data).age == age;
        sample.map(|data| data.load(Relaxed)).filter(current).count() as u32
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &TtBucket {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize]
    }

    /// Starts loading the bucket of `key`.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
    }

    /// What is stored for `key`.
    #[inline(always)]
    pub fn probe(&self, key: u64) -> Option<TtEntry> {
        let bucket = self.bucket(key);
        let data = bucket.data[bucket.find(key)?].load(Relaxed);
        (data != 0).then(|| TtEntry::unpack(data))
    }

    /// Stores `entry`, unless it proves nothing and this search has already looked much deeper.
    #[inline(always)]
    pub fn store(&self, key: u64, mut entry: TtEntry) {
        let bucket = self.bucket(key);
        entry.age = self.age.load(Relaxed);
        let Some(way) = bucket.find(key) else {
            return bucket.write(least_valuable(bucket, entry.age), key as u16, entry.pack());
        };
        let old = bucket.entry(way);
        if !entry.mv.is_some() {
            entry.mv = old.mv;
        }
        let much_deeper = old.depth >= entry.depth + 4 + 2 * i32::from(entry.tt_pv);
        let proves_win = entry.bound == Bound::Lower && score::is_win(entry.score);
        if much_deeper && old.age == entry.age && entry.bound != Bound::Exact && !proves_win {
            entry = TtEntry { mv: entry.mv, ..old };
        }
        bucket.data[way].store(entry.pack(), Relaxed);
    }
}

#[inline(always)]
pub(super) fn least_valuable(bucket: &TtBucket, age: u8) -> usize {
    // The way rides in the low bits, so that no branch picks the least.
    let value = |way: usize| {
        let entry = bucket.entry(way);
        let searches_ago = i32::from(age.wrapping_sub(entry.age) % TtEntry::AGES);
        (entry.depth - DEPTH_PER_AGE * searches_ago) << 2 | way as i32
    };
    (value(0).min(value(1)).min(value(2)) & 3) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Move;

    fn entry(depth: i32) -> TtEntry {
        let mv = Move::from_bits(0xf123);
        TtEntry { mv, score: -31_990, eval: -7, depth, bound: Bound::Lower, tt_pv: true, age: 0 }
    }

    #[test]
    fn an_entry_reads_back_until_every_part_is_cleared() {
        let table = TranspositionTable::new(1).unwrap();
        assert_eq!(table.probe(0), None);
        for key in [0, 77, u64::MAX] {
            table.store(key, entry(9));
            assert_eq!(table.probe(key), Some(entry(9)));
        }
        (0..7).for_each(|part| table.clear(part, 7));
        assert_eq!([0, 77, u64::MAX].map(|key| table.probe(key)), [None; 3]);
    }

    #[test]
    fn a_full_bucket_gives_up_its_shallowest_entry() {
        let table = TranspositionTable::new(1).unwrap();
        for (key, depth) in [(1, 9), (2, 3), (3, 7), (4, 1)] {
            table.store(key, entry(depth));
        }
        assert_eq!([1, 2, 3, 4].map(|key| table.probe(key).is_some()), [true, false, true, true]);
    }

    #[test]
    fn a_deep_result_and_its_move_survive_a_shallow_visit() {
        let table = TranspositionTable::new(1).unwrap();
        table.store(1, entry(20));
        table.store(1, TtEntry { mv: Move::NONE, ..entry(2) });
        assert_eq!(table.probe(1), Some(entry(20)));
        let mate = TtEntry { score: score::MATE - 5, ..entry(2) };
        table.store(1, mate);
        assert_eq!(table.probe(1), Some(mate));
    }
}
