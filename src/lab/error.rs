//! What can go wrong in the lab.

use std::path::{Path, PathBuf};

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
    /// A line of a recipe is wrong, or its order failed.
    #[error("line {line}: {cause}")]
    Order {
        /// From 1.
        line: usize,
        /// What went wrong.
        cause: String,
    },
    /// Training was asked for before any self-play.
    #[error("there are too few games to learn from")]
    NoGames,
    /// There is nothing to centre.
    #[error("the network has no relation network")]
    NoRelations,
    /// Start after start was dropped.
    #[error("the openings give no games to learn from or to count: they are lopsided or over")]
    NoStarts,
    /// A name that is no tunable's, or one of time management.
    #[cfg(feature = "tune")]
    #[error("'{0}' names no tunable that games at fixed nodes can tune")]
    NotTunable(String),
    /// The games say too little about what a score is worth.
    #[error("only {0} games were decisive, which is too few to fit a model to")]
    TooFewWins(usize),
    /// The levels of the strength limit cannot be measured.
    #[error("{0}")]
    Levels(String),
}

impl LabError {
    pub(super) fn levels(cause: impl ToString) -> Self {
        Self::Levels(cause.to_string())
    }

    /// For `map_err`: blames the file at `path`.
    pub(super) fn at<E: ToString>(path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self::File { path: path.into(), cause: cause.to_string() }
    }
}

/// What the lab's steps return.
pub type Result<T> = std::result::Result<T, LabError>;
