//! Measuring the levels of the strength limit, against Stockfish and one another.

mod entrant;
mod external;
mod ladder;

pub use entrant::Entrant;
pub use ladder::{Calibration, levels_source};
