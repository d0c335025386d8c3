//! When output may be decorated, and where warnings go.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use indicatif::{ProgressBar, ProgressStyle};

/// Whether standard output may be coloured.
pub fn colour() -> bool {
    may_decorate(&io::stdout())
}

fn may_decorate(stream: &impl IsTerminal) -> bool {
    stream.is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// A progress bar on standard error, or a counter if the length is unknown.
/// It draws nothing off a terminal.
pub fn progress_bar(length: Option<u64>) -> ProgressBar {
    if !may_decorate(&io::stderr()) {
        return ProgressBar::hidden();
    }
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "{wide_bar} {percent}% {msg} ({eta} left)"),
        None => (ProgressBar::no_length(), "{spinner} {pos} {msg} ({elapsed})"),
    };
    bar.with_style(ProgressStyle::with_template(template).expect("the template is well formed"))
}

/// Prints a warning on standard error.
pub fn warn(message: impl Display) {
    // A closed standard error is no reason to stop working.
    let _ = writeln!(io::stderr(), "warning: {message}");
}
