//! The alpha-beta search.
//!
//! Every thread owns a [`Searcher`] and runs the same [`Job`]. They share only the hash table and
//! the job's [`Control`]. To read it, start at `deepening`, then `node`.

mod control;
mod correction;
mod deepening;
mod extension;
mod history;
mod job;
mod learning;
mod move_loop;
mod node;
mod picker;
pub mod prover;
mod pruning;
mod quiescence;
mod reduction;
mod repetition;
mod resume;
mod root;
pub mod score;
mod state;
pub mod table;
#[cfg(test)]
mod tests;
mod time;
mod tunables;
mod vote;

pub use control::Control;
pub use job::{Budget, Candidate, Job, Line, Probing, Progress, Verdict};
pub use score::{Bound, Score};
pub use state::Searcher;
pub use table::Table;
pub use time::{GameClock, TimeLimits};
pub use tunables::{Tunable, Tunables};
pub use vote::vote;

/// The longest line that is searched.
pub const MAX_PLY: usize = 240;

/// The last iteration.
pub const MAX_DEPTH: u32 = 200;

/// The stack that a thread needs to search in: a ply may nest three calls of some 8 KiB each, and
/// far more in an unoptimised build. Pages that are never reached cost nothing.
pub const STACK_BYTES: usize = 32 << 20;
