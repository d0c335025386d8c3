//! Why the engine refused a setting.

use std::fmt::Display;
use std::io;
use std::ops::RangeInclusive;
use std::path::Path;

use crate::system::memory::{can_fill, can_map};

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
    pub(crate) fn bad_value(option: &str, value: impl Display, expected: String) -> Self {
        Self::BadValue { option: option.into(), value: value.to_string(), expected }
    }

    pub(crate) fn out_of<T: Display>(range: RangeInclusive<T>, option: &str, value: &str) -> Self {
        let (min, max) = range.into_inner();
        Self::bad_value(option, value, format!("a whole number from {min} to {max}"))
    }

    pub(crate) fn memory(option: &str, needed_mib: usize) -> Self {
        Self::Memory { option: option.into(), needed_mib }
    }

    pub(crate) fn file(option: &str, cause: impl Display) -> Self {
        Self::File { option: option.into(), cause: cause.to_string() }
    }

    /// For a cause that does not name the file itself.
    pub(crate) fn at<Cause: Display>(option: &str, path: &Path) -> impl Fn(Cause) -> Self {
        move |cause| Self::file(option, format_args!("{}: {cause}", path.display()))
    }

    pub(super) fn check_range<T: Display + PartialOrd>(
        option: &str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<(), Self> {
        let fits = range.contains(&value).then_some(());
        fits.ok_or_else(|| Self::out_of(range, option, &value.to_string()))
    }

    /// Asks before going from `held` MiB to `needed`, so that a refusal leaves all as it was.
    /// `promised` bytes that are still free will be needed for something else.
    pub(crate) fn check_memory(
        option: &str,
        held: usize,
        needed: usize,
        promised: usize,
    ) -> Result<(), Self> {
        let more = needed.saturating_sub(held).saturating_mul(1 << 20).saturating_add(promised);
        let fits = needed <= held || (can_fill(more) && can_map(more));
        if fits { Ok(()) } else { Err(Self::memory(option, needed)) }
    }
}
