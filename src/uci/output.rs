//! The way out: whole lines, copied to the debug log.

use std::fmt::Display;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use crate::engine::EngineError;
use crate::system::{StdoutQueue, files};

/// Errors quote the client's words, which may be of any length.
const LONGEST_WORD: usize = 300;
const MOST_WORDS: usize = 100;

pub struct Output {
    pub client: StdoutQueue,
    log: Option<File>,
    pub show_wdl: bool,
    /// Whether any error has been reported.
    pub complained: bool,
}

impl Output {
    pub fn new(client: StdoutQueue) -> Self {
        Self { client, log: None, show_wdl: false, complained: false }
    }

    pub fn say(&mut self, line: impl Display) {
        let line = line.to_string();
        self.client.send(format!("{line}\n"));
        self.log("<<", &line);
    }

    pub fn error(&mut self, cause: impl Display) {
        self.complained = true;
        self.say(format_args!("info string error: {}", one_line(&cause.to_string())));
    }

    pub fn log(&mut self, direction: &str, line: &str) {
        let Some(log) = &mut self.log else { return };
        if let Err(cause) = log.write_all(format!("{direction} {line}\n").as_bytes()) {
            self.log = None;
            self.error(format_args!("Debug Log File is closed: {cause}"));
        }
    }

    pub fn open_log(&mut self, file: Option<&Path>) -> Result<(), EngineError> {
        let open = |path| files::open_log(path).map_err(EngineError::at("Debug Log File", path));
        file.map(open).transpose().map(|log| self.log = log)
    }
}

/// Keeps text to one line of moderate length, so that it cannot pass for a second message.
fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let shorten = |word: &str| match word.char_indices().nth(LONGEST_WORD) {
        Some((end, _)) => format!("{}...", &word[..end]),
        None => word.to_owned(),
    };
    let words = words.filter(|word| !word.is_empty()).take(MOST_WORDS).map(shorten);
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_stays_one_short_line() {
        assert_eq!(one_line("a\nbestmove\u{2028}e2e4 \t\u{1b}b"), "a bestmove e2e4 b");
        assert_eq!(one_line(&"é".repeat(100_000)).chars().count(), LONGEST_WORD + 3);
    }
}
