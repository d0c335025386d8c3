//! Written by `jadoube lab calibrate`. Each table has a row for each phase.

/// What is added to the care of every level, so that they lose as much as people do.
pub const CARE: [f64; 3] = [-0.49, -0.24, -0.19];

/// The mean evidence of a move at either end of the ratings, and its standard deviation.
#[rustfmt::skip]
pub const EVIDENCE: [[f64; 3]; 3] = [[-0.5386, 0.3317, 0.8453], [-0.4321, 0.0643, 0.7977], [-0.2489, 0.0239, 0.7480]];
