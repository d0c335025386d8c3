//! The engine as a library: it takes a game and limits, and gives typed events. It prints nothing.
//!
//! [`Engine::start`] turns the settings into a `Plan` and hands it to the first worker, which
//! conducts the search (`conductor`) and reports to the caller's [`Search`].

pub mod bench;
mod book;
mod conductor;
mod error;
mod event;
mod handle;
mod lag;
mod limits;
mod mate;
pub(crate) mod memory;
mod openings;
pub mod option;
mod perft;
mod plan;
mod root;
mod scale;
mod setters;
mod settings;
mod setup;
mod solver;
mod start;
mod state;
pub mod strength;
#[cfg(test)]
mod tests;
#[cfg(feature = "tune")]
pub mod tuning;
mod workers;

pub use error::EngineError;
pub use event::{Bound, Event, Info, Line, Outcome, Score, Wdl};
pub use handle::Search;
pub use limits::{Clock, Limits};
pub use openings::OpeningGenerator;
#[cfg(feature = "lab")]
pub use openings::Starts;
pub use perft::{MAX_PERFT_DEPTH, divide, perft};
pub(crate) use scale::PawnScale;
pub use setup::{MAX_HASH_MIB, MAX_THREADS, OPTIONS};
pub use solver::{MateSolver, Solution};
pub use state::{Engine, key};

pub use crate::rules::Move;
