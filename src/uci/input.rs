//! The client's lines, with the time at which each came.

use std::io::Read;
use std::time::Instant;

use crate::formats::text::{ByteLines, decode};

/// The longest line, in bytes.
pub const MAX_LINE: usize = 1 << 20;

/// One line of input.
#[derive(Debug)]
pub struct InputLine {
    /// The text, or just its start if it is too long.
    pub text: String,
    pub too_long: bool,
    /// When it was read, which is when the client started our clock. An argument has no clock.
    pub arrival: Option<Instant>,
}

impl InputLine {
    pub fn new(text: String) -> Self {
        Self { too_long: text.len() > MAX_LINE, text, arrival: Some(Instant::now()) }
    }

    pub fn argument(text: String) -> Self {
        Self { arrival: None, ..Self::new(text) }
    }
}

/// The lines of a stream, each in its own encoding: Cute Chess writes Latin-1, and most others
/// UTF-8. A read error ends them, as the end of input does.
pub fn lines(source: impl Read) -> impl Iterator<Item = InputLine> {
    // Opened only when the first line is wanted, for that waits for the client.
    let opened = std::iter::once_with(|| ByteLines::new(source, None, MAX_LINE)).flatten();
    let lines = opened.flat_map(|mut lines| std::iter::from_fn(move || lines.next_line().ok()?));
    lines.filter(|bytes| !bytes.is_empty()).map(|bytes| InputLine {
        too_long: bytes.len() > MAX_LINE,
        ..InputLine::new(decode(&bytes))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(bytes: &[u8]) -> Vec<String> {
        lines(bytes).map(|line| line.text).filter(|text| !text.is_empty()).collect()
    }

    #[test]
    fn any_line_ending_and_encoding_is_read() {
        assert_eq!(texts(b"\xef\xbb\xbfa\r\nb\rc\n\nd"), ["a", "b", "c", "d"]);
        assert_eq!(texts(b"R\xe9ti\nR\xc3\xa9ti\n"), ["Réti", "Réti"]);
        assert_eq!(texts(b"\xff\xfeg\0o\0\r\0\n\0d\0"), ["go", "d"]);
    }

    #[test]
    fn a_line_past_the_limit_is_reported_once() {
        for (length, too_long) in [(MAX_LINE, false), (MAX_LINE + 1, true), (3 * MAX_LINE, true)] {
            let input = format!("{}\nuci\n", "x".repeat(length));
            let lines: Vec<_> = lines(input.as_bytes()).collect();
            assert_eq!(lines.iter().map(|l| l.too_long).collect::<Vec<_>>(), [too_long, false]);
            assert_eq!(lines[1].text, "uci");
        }
    }

    #[test]
    fn an_endless_line_is_refused_without_waiting_for_its_end() {
        let line = lines(std::io::repeat(b'x')).next();
        assert!(line.is_some_and(|line| line.too_long));
    }
}
