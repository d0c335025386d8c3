//! Taking the TT's entries out for a file, and putting them back into a table of any size.

use std::collections::{HashSet, VecDeque};
use std::io;
use std::sync::atomic::Ordering::Relaxed;

use super::entry::TtEntry;
use super::table::{TranspositionTable, WAYS, least_valuable};
use crate::board::Board;
use crate::cpu::SCALAR;

/// How many positions get new keys: about a tenth of a second's work.
const REKEYED: usize = 1 << 16;

/// One place in a bucket: the check, and the packed entry or 0.
pub type TtRecord = (u16, u64);

impl TranspositionTable {
    /// The table's age, and its buckets in order.
    pub fn records(&self) -> (u8, impl ExactSizeIterator<Item = [TtRecord; WAYS]>) {
        let buckets = self.buckets.iter().map(|it| {
            std::array::from_fn(|way| (it.checks[way].load(Relaxed), it.data[way].load(Relaxed)))
        });
        (self.age.load(Relaxed), buckets)
    }

    /// Fills an empty table with the records of one that had this `age` and `count` of buckets.
    ///
    /// Only a few bits of each key are stored. A bucket stands for a range of keys, so its entries
    /// go to every bucket whose range overlaps that one, where the deepest stay.
    pub fn restore(
        &self,
        (age, count): (u8, u64),
        mut next: impl FnMut() -> io::Result<[TtRecord; WAYS]>,
    ) -> io::Result<()> {
        let age = age % TtEntry::AGES;
        self.age.store(age, Relaxed);
        let (sources, targets) = (u128::from(count), self.buckets.len() as u128);
        for source in 0..sources {
            let end = ((source + 1) * targets).div_ceil(sources) as usize;
            for (check, data) in next()?.into_iter().filter(|&(_, data)| data != 0) {
                for bucket in &self.buckets[(source * targets / sources) as usize..end] {
                    let empty = || bucket.data.iter().position(|data| data.load(Relaxed) == 0);
                    let way = bucket.find(check.into()).or_else(empty);
                    let way = way.unwrap_or_else(|| least_valuable(bucket, age));
                    if TtEntry::unpack(data).depth > bucket.entry(way).depth {
                        bucket.write(way, check, data);
                    }
                }
            }
        }
        Ok(())
    }

    /// For a table whose keys may lack the halfmove clock: stores its entries under their full
    /// keys. Those can be found only by walking the saved tree, from `root` outwards.
    pub fn rekey(&self, root: &Board) {
        let (mut seen, mut queue) = (HashSet::new(), VecDeque::from([*root]));
        while let Some(board) = queue.pop_front().filter(|_| seen.len() < REKEYED) {
            let Some(entry) = self.probe(board.key()) else { continue };
            if self.probe(board.tt_key()).is_none() {
                self.store(board.tt_key(), entry);
            }
            // After a capture or pawn move, the old keys are right for 16 plies.
            let next = board.legal_moves(SCALAR).into_iter().map(|mv| board.play(SCALAR, mv));
            let next = next.filter(|it| it.halfmove_clock() > 0 && self.probe(it.key()).is_some());
            queue.extend(next.filter(|it| entry.depth > 0 && seen.insert(it.tt_key())));
        }
    }
}
