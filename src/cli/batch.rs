//! Opening a long input, and showing how much of it is done.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use indicatif::ProgressBar;

use super::{Error, Result, terminal};

/// Opens a file, or standard input for `-`, with a bar for the bytes that have been dealt with.
pub fn open(path: &Path) -> Result<(Box<dyn Read + Send>, Progress)> {
    if path == Path::new("-") {
        return Ok((Box::new(io::stdin()), Progress::new(None)));
    }
    let file = File::open(path).map_err(|error| Error::file(path, error))?;
    let length = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
    Ok((Box::new(file), Progress::new(length)))
}

/// A progress bar that keeps out of the way of other output, and is gone when it is dropped.
pub struct Progress(ProgressBar);

impl Progress {
    /// A bar for so many bytes, or a counter if that is not known.
    pub fn new(length: Option<u64>) -> Self {
        Self(terminal::progress_bar(length))
    }

    /// Shows that the input is done up to byte `position`.
    pub fn advance(&self, position: u64, message: String) {
        self.0.set_message(message);
        if self.0.length().is_some() { self.0.set_position(position) } else { self.0.inc(1) }
    }

    /// Runs something that prints.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }

    /// Prints a warning.
    pub fn warn(&self, message: impl Display) {
        self.aside(|| terminal::warn(message));
    }

    /// Prints an error that does not end the run.
    pub fn error(&self, message: impl Display) {
        self.aside(|| terminal::error(message));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
