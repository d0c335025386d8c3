//! From `jadoube lab calibrate`. 1500 is raised after a match at a longer clock, and 2900 is an
//! estimate.

/// Ratings, each with the effort that plays at it.
pub const LEVELS: [(i32, i32); 7] =
    [(400, 171), (750, 266), (1100, 324), (1500, 420), (2000, 613), (2500, 743), (2900, 860)];
