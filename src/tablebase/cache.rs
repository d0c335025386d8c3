//! Recent WDL results. A probe decompresses a block, which costs as much as many nodes, and a
//! search comes back to the same few endings again and again.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use shakmaty_syzygy::Wdl;

const SLOTS: usize = 1 << 18;
/// A slot's low bits are 0 if it is empty, and else a place in this list, from 1.
const RESULTS: [Option<Wdl>; 6] = [
    None,
    Some(Wdl::Loss),
    Some(Wdl::BlessedLoss),
    Some(Wdl::Draw),
    Some(Wdl::CursedWin),
    Some(Wdl::Win),
];
const RESULT_BITS: u64 = 7;

/// Shared by all threads without a lock: a key and its result are one word.
#[derive(Default)]
pub struct WdlCache(Box<[AtomicU64]>);

impl WdlCache {
    /// The default one has no slots, and remembers nothing.
    pub fn new() -> Self {
        Self(bytemuck::zeroed_slice_box(SLOTS))
    }

    /// What `probe` gives for the position with this `key`.
    pub fn get_or(&self, key: u64, probe: impl FnOnce() -> Option<Wdl>) -> Option<Wdl> {
        let Some(slot) = self.0.get(key as usize % SLOTS) else { return probe() };
        let check = key & !RESULT_BITS;
        if let place @ 1..=6 = slot.load(Relaxed) ^ check {
            return RESULTS[place as usize - 1];
        }
        let result = probe();
        let place = result.map_or(1, |wdl| i32::from(wdl) + 4);
        slot.store(check | place as u64, Relaxed);
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_remembered_for_its_own_key_alone() {
        let cache = WdlCache::new();
        // These keys share a slot, and the first is that of an empty one.
        for (key, result) in (0..).step_by(SLOTS).zip(RESULTS.into_iter().rev()) {
            assert_eq!(cache.get_or(key, || result), result);
            assert_eq!(cache.get_or(key, || panic!("probed again")), result);
            assert_eq!(cache.get_or(key + 1, || Some(Wdl::Draw)), Some(Wdl::Draw));
        }
    }
}
