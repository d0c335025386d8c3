//! Written by `jadoube lab calibrate`. Each table has a row for each phase.

/// What is added to the care of every level, so that they lose as much as people do.
pub const CARE: [f64; 3] = [-0.47, -0.23, -0.18];

/// The mean evidence of a move at either end of the ratings, and its standard deviation.
#[rustfmt::skip]
pub const EVIDENCE: [[f64; 3]; 3] = [[-0.5389, 0.3317, 0.8449], [-0.4322, 0.0643, 0.7980], [-0.2491, 0.0237, 0.7500]];
