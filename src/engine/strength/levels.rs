//! Written by `jadoube lab calibrate`.

/// Ratings, each with the effort that plays at it.
#[rustfmt::skip]
pub const LEVELS: [(i32, i32); 7] = [
    (400, 190),
    (750, 268),
    (1100, 330),
    (1500, 403),
    (2000, 569),
    (2500, 703),
    (2900, 844),
];
