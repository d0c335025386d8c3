//! Bytes to lines, whatever the client's encoding and line ending.

use std::io::{self, BufRead};
use std::time::Instant;

/// The longest line, in bytes.
pub const MAX_LINE: usize = 1 << 20;

/// One line of input.
#[derive(Debug)]
pub struct Line {
    /// The text, or just its start if it is too long.
    pub text: String,
    pub too_long: bool,
    /// When it was read, which is when the client started our clock. An argument has no clock.
    pub arrival: Option<Instant>,
}

impl Line {
    pub fn new(text: String) -> Self {
        Self { too_long: text.len() > MAX_LINE, text, arrival: Some(Instant::now()) }
    }

    pub fn argument(text: String) -> Self {
        Self { arrival: None, ..Self::new(text) }
    }
}

/// The lines of a stream. A read error ends them, as the end of input does.
pub struct Lines<R> {
    source: R,
    /// A line past the limit is refused at once, so the rest of it is still to come.
    discarding: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(source: R) -> Self {
        Self { source, discarding: false }
    }

    /// Reads up to a line ending, or until past the limit. `None` at the end of input.
    fn read(&mut self) -> Option<Vec<u8>> {
        let mut line = Vec::new();
        while line.len() <= MAX_LINE {
            let chunk = match self.source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok([]) | Err(_) => return (!line.is_empty()).then_some(line),
                Ok(chunk) => &chunk[..chunk.len().min(MAX_LINE + 1 - line.len())],
            };
            let end = chunk.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
            let length = end.unwrap_or(chunk.len());
            line.extend_from_slice(&chunk[..length]);
            self.source.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                break;
            }
        }
        Some(line)
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        loop {
            let bytes = self.read()?;
            let too_long = bytes.len() > MAX_LINE;
            if !std::mem::replace(&mut self.discarding, too_long) && !bytes.is_empty() {
                return Some(Line { too_long, ..Line::new(decode(bytes)) });
            }
        }
    }
}

/// UTF-8, or else Latin-1, which Cute Chess writes. Dropping byte order marks and zero bytes also
/// makes a script saved as UTF-16 readable.
fn decode(mut bytes: Vec<u8>) -> String {
    bytes.retain(|&byte| byte != 0);
    let marks: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];
    let bytes = marks.iter().find_map(|mark| bytes.strip_prefix(*mark)).unwrap_or(&bytes);
    match std::str::from_utf8(bytes) {
        Ok(text) => text.to_owned(),
        Err(_) => bytes.iter().copied().map(char::from).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(bytes: &[u8]) -> Vec<String> {
        Lines::new(bytes).map(|line| line.text).filter(|text| !text.is_empty()).collect()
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
            let lines: Vec<_> = Lines::new(input.as_bytes()).collect();
            assert_eq!(lines.iter().map(|l| l.too_long).collect::<Vec<_>>(), [too_long, false]);
            assert_eq!(lines[1].text, "uci");
        }
    }

    #[test]
    fn an_endless_line_is_refused_without_waiting_for_its_end() {
        let line = Lines::new(io::BufReader::new(io::repeat(b'x'))).next();
        assert!(line.is_some_and(|line| line.too_long));
    }
}
