//! Jadoube, a UCI chess engine.
//!
#![doc = include_str!("../docs/library.md")]

mod board;
mod cli;
mod coach;
mod cpu;
mod engine;
mod eval;
mod formats;
#[cfg(feature = "lab")]
mod lab;
mod rules;
mod search;
mod system;
mod tablebase;
#[cfg(test)]
mod testing;
mod uci;

pub use engine::{Bound, Clock, Event, Info, Limits, Line, Move, Outcome, Score, Wdl};
pub use engine::{Engine, EngineError, Search, perft};
pub use rules::{DrawClaim, Ending, FenError, Game, Illegality, MoveError, Side};

/// The rest of the crate, for its own binary, tests and benchmarks. It promises nothing.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "lab")]
    pub mod lab {
        pub use crate::lab::*;
    }
    pub mod eval {
        pub use crate::eval::*;
    }
    pub mod search {
        pub use crate::search::*;
    }
    pub mod board {
        pub use crate::board::*;
    }
    pub mod cpu {
        pub use crate::cpu::*;
    }
    pub mod cli {
        pub use crate::cli::*;
    }
    pub mod formats {
        pub use crate::formats::*;
    }
    pub mod rules {
        pub use crate::rules::*;
    }
    pub mod tablebase {
        pub use crate::tablebase::*;
    }
}
