//! From `jadoube lab calibrate`, except for the last level, which is an estimate.

/// Ratings, each with the effort that plays at it.
pub const LEVELS: [(i32, i32); 7] = [
    (400, 171),
    (750, 266),
    (1100, 324),
    (1500, 390),
    (2000, 613),
    (2500, 743),
    (2900, 860),
];
