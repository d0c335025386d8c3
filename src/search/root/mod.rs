//! The root: iterative deepening, its moves, the clock, and the threads' vote.

mod confidence;
mod deepening;
mod moves;
mod resume;
mod time;
mod vote;

pub(super) use moves::RootMoves;
pub use time::{GameClock, TimeLimits};
pub use vote::vote;
