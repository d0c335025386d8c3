//! Making a network: self-play, game files, the trainer, and the loop that joins them.

mod cycle;
mod duel;
mod folder;
mod games;
mod openings;
mod player;
mod referee;
mod samples;
mod selfplay;
#[cfg(feature = "tune")]
mod spsa;
#[cfg(test)]
mod tests;
mod trainer;
mod wdl_fit;

use std::path::{Path, PathBuf};

pub use cycle::{Cycle, Generation, Recipe};
pub use duel::{Contestant, Duel, Standing};
pub use folder::{Folder, Totals};
pub use openings::Openings;
pub use samples::Target;
pub use selfplay::SelfPlay;
#[cfg(feature = "tune")]
pub use spsa::{Spsa, Tuned};
pub use trainer::{Losses, Model, Training};
pub use wdl_fit::fit_wdl;

/// Why the lab cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum LabError {
    /// A file or folder is missing, unreadable or not what it should be.
    #[error("{}: {cause}", path.display())]
    File {
        /// Which one.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// Threads or memory could not be had.
    #[error("the lab cannot start: {0}")]
    Resources(String),
    /// Training was asked for before any self-play.
    #[error("there are no games to learn from")]
    NoGames,
    /// The games say too little about what a score is worth.
    #[error("only {0} games were decisive, which is too few to fit a model to")]
    TooFewWins(usize),
}

impl LabError {
    /// For `map_err`: blames the file at `path`.
    fn at<E: ToString>(path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self::File { path: path.into(), cause: cause.to_string() }
    }
}

/// What the lab's steps return.
pub type Result<T> = std::result::Result<T, LabError>;

/// Runs `work` with so many threads, each able to search, behind every parallel step in it.
pub fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> Result<T> {
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(crate::search::STACK_BYTES);
    Ok(pool.build().map_err(|error| LabError::Resources(error.to_string()))?.install(work))
}
