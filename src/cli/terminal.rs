//! When output may be decorated, and where warnings go.

use std::env;
use std::fmt::Display;
use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};

use crate::rules::words::printable;

/// Whether standard output may be coloured. On Windows, asking switches the colours on.
pub fn colour() -> bool {
    !is_dumb() && AutoStream::auto(io::stdout()).current_choice() == ColorChoice::AlwaysAnsi
}

/// `anstream` would colour even such a terminal wherever `CI` is set.
fn is_dumb() -> bool {
    env::var_os("TERM").is_some_and(|name| name == "dumb")
}

/// A progress bar on standard error, or a counter if the length is unknown.
/// It draws nothing off a terminal.
pub fn progress_bar(length: Option<u64>) -> ProgressBar {
    if is_dumb() || AutoStream::choice(&io::stderr()) == ColorChoice::Never {
        return ProgressBar::hidden();
    }
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "{wide_bar} {percent}% {msg} ({eta} left)"),
        None => (ProgressBar::no_length(), "{spinner} {pos} {msg} ({elapsed})"),
    };
    bar.with_style(ProgressStyle::with_template(template).expect("the template is well formed"))
}

/// Prints on standard error something that is no fault.
pub fn note(message: impl Display) {
    complain("note", message);
}

/// Prints a warning on standard error.
pub fn warn(message: impl Display) {
    complain("warning", message);
}

/// Prints an error on standard error.
pub fn error(message: impl Display) {
    complain("error", message);
}

fn complain(label: &str, message: impl Display) {
    let lines: Vec<_> = message.to_string().lines().map(printable).collect();
    // A closed standard error is no reason to stop working.
    let _ = writeln!(io::stderr(), "{label}: {}", lines.join("\n"));
}
