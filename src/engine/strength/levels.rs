//! Written by `jadoube lab calibrate`.

/// Ratings, each with the effort that plays at it.
pub const LEVELS: [(i32, i32); 7] =
    [(400, 80), (750, 160), (1100, 240), (1500, 330), (2000, 500), (2500, 680), (2900, 860)];
