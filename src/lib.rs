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
mod levels;
mod library;
mod rules;
mod search;
mod system;
mod tablebase;
#[cfg(test)]
mod testing;
mod tools;
mod uci;

pub use coach::cause::CauseKind;
pub use coach::judge::Judgement;
pub use engine::{Bound, Clock, Event, Info, Limits, Line, Outcome, Score, Wdl};
pub use engine::{Engine, EngineError, Search};
pub use library::{GameRecord, GameReview, MoveReview, PgnError, PgnGames, read_pgn};
pub use rules::{DrawClaim, Ending, FenError, Game, Illegality, MoveError, Side};
pub use rules::{Move, PieceKind, Square};
pub use tools::{MateSolver, Solution, perft};

/// What the crate's own binary, tests and benchmarks need of the rest. It promises nothing.
#[doc(hidden)]
pub mod internal {
    pub mod board {
        pub use crate::board::{Board, perft};
    }
    pub mod cli {
        pub use crate::cli::main;
    }
    pub mod cpu {
        pub use crate::cpu::{Level, SCALAR};
    }
    pub mod eval {
        pub use crate::eval::{Evaluator, Network, Weights};
    }
    pub mod formats {
        pub use crate::formats::epd::Epd;
        pub use crate::formats::pgn::{PgnEntry, PgnGame, PgnReader, Variation};
        pub use crate::formats::text::TextLines;
    }
    #[cfg(feature = "lab")]
    pub mod lab {
        pub use crate::lab::GameFile;
    }
    pub mod search {
        pub use crate::search::{Bound, Budget, Job, STACK_BYTES};
        pub use crate::search::{Searcher, TranspositionTable};
        pub use crate::tools::SavedTable;
    }
}
