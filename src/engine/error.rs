//! Why the engine refused a setting.

use std::fmt::Display;
use std::io;

/// A refused setting. The engine goes on as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// No option has this name.
    #[error("unknown option {0}")]
    UnknownOption(String),
    /// The value is of the wrong type, or out of range.
    #[error("{option} needs {expected}, not \"{value}\"")]
    #[non_exhaustive]
    BadValue {
        /// The option's name.
        option: String,
        /// What was given.
        value: String,
        /// What would have been accepted.
        expected: String,
    },
    /// The machine lacks the memory.
    #[error("{option} needs {needed_mib} MiB, which is more memory than is available")]
    #[non_exhaustive]
    Memory {
        /// The option's name.
        option: String,
        /// What was asked for.
        needed_mib: usize,
    },
    /// The system would not start another thread.
    #[error("Threads: cannot start another thread: {0}")]
    Threads(#[source] io::Error),
    /// A file could not be read or written, or is not what it should be.
    #[error("{option}: {cause}")]
    #[non_exhaustive]
    File {
        /// The option's name.
        option: String,
        /// Which file, and what is wrong.
        cause: String,
    },
}

impl EngineError {
    pub(crate) fn file(option: &str, cause: impl Display) -> Self {
        Self::File { option: option.into(), cause: cause.to_string() }
    }

    /// For a cause that does not name the file itself.
    pub(crate) fn at_path(option: &str, path: &str, cause: impl Display) -> Self {
        Self::file(option, format_args!("{path}: {cause}"))
    }
}
