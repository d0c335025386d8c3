//! Randomness that `gpu/` computes alike, so that both labs draw the same samples and first weights.

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// A hash of a number.
pub(super) fn scramble(mut number: u64) -> u64 {
    for _ in 0..3 {
        number = (number ^ number >> 31).wrapping_mul(GOLDEN).wrapping_add(1);
    }
    number ^ number >> 31
}

/// The place of the nth `draw` in a range. Each pass meets every place once, in an order of its own.
pub(super) fn shuffled(draw: u64, range: u64, seed: u64) -> u64 {
    let (key, mut place) = (scramble(seed.wrapping_add(draw / range)), draw % range);
    let bits = range.ilog2() + 1;
    // Each round permutes the numbers of so many bits, so going round again must come back in range.
    loop {
        for round in 0..4 {
            place = place.wrapping_mul(GOLDEN).wrapping_add(key >> (8 * round)) & ((1 << bits) - 1);
            place ^= place >> bits.div_ceil(2);
        }
        if place < range {
            return place;
        }
    }
}

#[test]
fn each_pass_meets_every_place_once_in_a_new_order() {
    for range in [1, 2, 64, 1000] {
        let pass = |number| (0..range).map(move |draw| shuffled(number * range + draw, range, 7));
        let mut places: Vec<_> = pass(1).collect();
        assert!(range <= 2 || !pass(0).eq(pass(1)));
        places.sort_unstable();
        assert!(places.into_iter().eq(0..range));
    }
}
