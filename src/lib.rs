//! Jadoube, a UCI chess engine.

mod cli;
mod engine;
mod files;

pub use engine::{Bound, Clock, Event, Info, Limits, Line, Move, Outcome, Score, Wdl};

/// The rest of the crate, for its own binary, tests and benchmarks. It promises nothing.
#[doc(hidden)]
pub mod internal {
    pub mod cli {
        pub use crate::cli::*;
    }
    pub mod files {
        pub use crate::files::*;
    }
}
