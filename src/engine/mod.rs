//! The engine as a library: it takes a game and limits, and gives typed events. It prints nothing.

#[allow(dead_code)]
mod book;
mod event;
mod limits;

pub use event::{Bound, Event, Info, Line, Move, Outcome, Score, Wdl};
pub use limits::{Clock, Limits};

/// The largest `Hash`, in MiB.
pub const MAX_HASH_MIB: usize = 1 << 25;
/// The largest `Threads`.
pub const MAX_THREADS: usize = 1024;
