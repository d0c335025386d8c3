//! Written by `jadoube lab calibrate`.

/// Ratings, each with the effort that plays at it.
#[rustfmt::skip]
pub const LEVELS: [(i32, i32); 7] = [
    (400, 90),
    (750, 200),
    (1100, 330),
    (1500, 435),
    (2000, 719),
    (2500, 858),
    (2900, 979),
];
