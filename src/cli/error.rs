//! How a command fails, and the exit status that goes with it.

use std::fmt::Display;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use super::terminal;
use crate::system::Interrupt;

/// What a command returns.
pub type Result<T = ()> = std::result::Result<T, Error>;

/// The reason that a command ended early. Every standard error converts to it.
#[derive(Debug)]
pub struct Error {
    status: u8,
    message: Option<String>,
}

impl Error {
    /// Bad input or a failure: status 1.
    pub fn new(message: impl Display) -> Self {
        Self { status: 1, message: Some(message.to_string()) }
    }

    /// A failure with the file at `path`: status 1.
    pub fn file(path: &Path, cause: impl Display) -> Self {
        Self::new(format_args!("{}: {cause}", path.display()))
    }

    /// A failure that the command has already described: status 1.
    pub fn reported() -> Self {
        Self { status: 1, message: None }
    }

    /// Ctrl-C or a signal ended the command, which has said what it kept.
    pub fn interrupted() -> Self {
        Self { status: Interrupt::STATUS, message: None }
    }

    /// Wrong usage: status 2.
    pub fn usage(message: impl Display) -> Self {
        Self { status: 2, ..Self::new(message) }
    }

    pub(super) fn report(self) -> ExitCode {
        self.message.iter().for_each(terminal::error);
        if self.status == Interrupt::STATUS {
            Interrupt::die();
        }
        ExitCode::from(self.status)
    }
}

impl<E: std::error::Error + 'static> From<E> for Error {
    fn from(error: E) -> Self {
        if is_closed_pipe(&error) { Self { status: 0, message: None } } else { Self::new(error) }
    }
}

/// A reader such as `head` that has seen enough is not a failure.
fn is_closed_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    std::iter::successors(Some(error), |error| error.source())
        .filter_map(|error| error.downcast_ref::<io::Error>())
        .any(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
