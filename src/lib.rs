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
mod library;
mod rules;
mod search;
mod system;
mod tablebase;
#[cfg(test)]
mod testing;
mod uci;

pub use coach::cause::CauseKind;
pub use coach::judge::Judgement;
pub use engine::{Bound, Clock, Event, Info, Limits, Line, Outcome, Score, Wdl};
pub use engine::{Engine, EngineError, MateSolver, Search, Solution, perft};
pub use library::{GameRecord, GameReview, MoveReview, PgnError, PgnGames, read_pgn};
pub use rules::{DrawClaim, Ending, FenError, Game, Illegality, MoveError, Side};
pub use rules::{Move, PieceKind, Square};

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
