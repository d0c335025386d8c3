//! The alpha-beta search.
//!
//! Every thread owns a [`Searcher`] and runs the same [`Job`] (Lazy SMP). To read it, start at
//! `root/deepening.rs`, then `node/steps.rs`.

mod control;
mod correction;
mod depth;
mod job;
mod node;
mod ordering;
pub mod prover;
mod repetition;
mod root;
pub mod score;
mod searcher;
mod static_eval;
#[cfg(test)]
mod tests;
mod thread;
pub mod tt;
mod tunables;

pub use control::Control;
pub use depth::STACK_BYTES;
pub use job::{Budget, Candidate, Job, Probing, PvLine, SearchProgress};
pub use root::{GameClock, TimeLimits, vote};
pub use score::{Bound, Score};
pub use searcher::Searcher;
pub use tt::TranspositionTable;
pub use tunables::{Tunable, Tunables};
