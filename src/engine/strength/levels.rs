//! Written by `jadoube lab calibrate`.

/// Ratings, each with the effort that plays at it.
#[rustfmt::skip]
pub const LEVELS: [(i32, i32); 7] = [
    (400, 90),
    (750, 200),
    (1100, 330),
    (1500, 450),
    (2000, 735),
    (2500, 920),
    (2900, 1000),
];
