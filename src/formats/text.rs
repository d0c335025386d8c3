//! Lines of text from a file, however it was saved.
//!
//! UTF-16 is known by its byte-order mark or its zero bytes. Anything else is decided line by
//! line, since collections are often pasted together from files in different encodings.

use std::io::{self, BufReader, Bytes, Chain, Cursor, Read};

/// The longest line, and the longest PGN game, that is read.
pub const MAX_BYTES: usize = 16 << 20;

/// Why a file, or one line of it, cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum TextError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is an archive.
    #[error("this is a {0} file: unpack it first")]
    Packed(&'static str),
    /// The file is in a binary format.
    #[error("this is not a text file in UTF-8, UTF-16 or Latin-1")]
    Binary,
    /// One line is past [`MAX_BYTES`]. Reading may go on with the next.
    #[error("a line is longer than the limit of 16 MiB")]
    LineTooLong,
}

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Bytes,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    fn detect(head: &[u8]) -> Result<Self, TextError> {
        match head {
            [0x1f, 0x8b, ..] => Err(TextError::Packed("gzip")),
            [b'P', b'K', 3, 4] => Err(TextError::Packed("zip")),
            [0x28, 0xb5, 0x2f, 0xfd] | [0x50, 0x2a, 0x4d, 0x18] => Err(TextError::Packed("zstd")),
            [b'B', b'Z', b'h', b'1'..=b'9'] => Err(TextError::Packed("bzip2")),
            [b'7', b'z', 0xbc, 0xaf] => Err(TextError::Packed("7z")),
            [0, 0, ..] | [_, _, 0, 0] => Err(TextError::Binary),
            [0xff, 0xfe, ..] | [_, 0, ..] => Ok(Self::Utf16Le),
            [0xfe, 0xff, ..] | [0, _, ..] => Ok(Self::Utf16Be),
            _ => Ok(Self::Bytes),
        }
    }

    fn decode(self, units: &[u16]) -> String {
        if self != Self::Bytes {
            return String::from_utf16_lossy(units);
        }
        let bytes = units.iter().map(|&unit| unit as u8).collect();
        String::from_utf8(bytes).unwrap_or_else(|e| e.as_bytes().iter().map(windows_1252).collect())
    }
}

/// What is called Latin-1 is nearly always its Windows superset, with dashes and curly quotes.
fn windows_1252(&byte: &u8) -> char {
    const FROM_0X80: &str = "€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ";
    match byte {
        0x80..=0x9f => FROM_0X80.chars().nth(usize::from(byte - 0x80)).unwrap_or(' '),
        _ => char::from(byte),
    }
}

/// A stream of decoded lines, which may end in LF, CRLF or CR.
pub struct Lines<R> {
    bytes: Bytes<BufReader<Chain<Cursor<Vec<u8>>, R>>>,
    encoding: Encoding,
    number: u64,
    bytes_read: u64,
    after_cr: bool,
    in_refused_line: bool,
}

impl<R: Read> Lines<R> {
    /// Looks at the first bytes of `input` to find its encoding.
    pub fn new(mut input: R) -> Result<Self, TextError> {
        let mut head = Vec::new();
        input.by_ref().take(4).read_to_end(&mut head)?;
        Ok(Self {
            encoding: Encoding::detect(&head)?,
            bytes: BufReader::new(Cursor::new(head).chain(input)).bytes(),
            number: 0,
            bytes_read: 0,
            after_cr: false,
            in_refused_line: false,
        })
    }

    /// The number of the last line read, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// How many bytes of the input have been read.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    /// The next line, without its ending and without invisible marks.
    pub fn next_line(&mut self) -> Result<Option<String>, TextError> {
        let mut units = Vec::new();
        loop {
            match self.next_unit()? {
                None if units.is_empty() => return Ok(None),
                Some(0x0a) if self.in_refused_line => self.in_refused_line = false,
                None | Some(0x0a) => break,
                Some(_) if self.in_refused_line => {}
                Some(_) if units.len() == MAX_BYTES => {
                    self.number += 1;
                    self.in_refused_line = true;
                    return Err(TextError::LineTooLong);
                }
                Some(unit) => units.push(unit),
            }
        }
        self.number += 1;
        if self.encoding == Encoding::Bytes && units.starts_with(&[0xef, 0xbb, 0xbf]) {
            units.drain(..3);
        }
        let mut line = self.encoding.decode(&units);
        // Byte-order marks of joined files, zero-width spaces, padding and DOS's end-of-file mark.
        line.retain(|c| !matches!(c, '\u{feff}' | '\u{200b}' | '\0' | '\u{1a}'));
        Ok(Some(line))
    }

    /// The next code unit, with every kind of line ending turned into one LF.
    fn next_unit(&mut self) -> io::Result<Option<u16>> {
        let mut unit = self.raw_unit()?;
        if self.after_cr && unit == Some(0x0a) {
            unit = self.raw_unit()?;
        }
        self.after_cr = unit == Some(0x0d);
        Ok(if self.after_cr { Some(0x0a) } else { unit })
    }

    fn raw_unit(&mut self) -> io::Result<Option<u16>> {
        let Some(first) = self.next_byte()? else { return Ok(None) };
        Ok(match self.encoding {
            Encoding::Bytes => Some(first.into()),
            Encoding::Utf16Le => self.next_byte()?.map(|next| u16::from_le_bytes([first, next])),
            Encoding::Utf16Be => self.next_byte()?.map(|next| u16::from_be_bytes([first, next])),
        })
    }

    fn next_byte(&mut self) -> io::Result<Option<u8>> {
        let byte = self.bytes.next().transpose()?;
        self.bytes_read += u64::from(byte.is_some());
        Ok(byte)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: &[u8]) -> Vec<String> {
        let mut lines = Lines::new(bytes).unwrap();
        std::iter::from_fn(|| lines.next_line().unwrap()).collect()
    }

    #[test]
    fn every_encoding_and_line_ending_reads_alike() {
        let expected = ["Réti", "", "½–½ Š"];
        for ending in ["\n", "\r\n", "\r"] {
            for mark in ["", "\u{feff}"] {
                let text = format!("{mark}{}{ending}", expected.join(ending));
                assert_eq!(lines(text.as_bytes()), expected);
                for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
                    let bytes: Vec<u8> = text.encode_utf16().flat_map(to_bytes).collect();
                    assert_eq!(lines(&bytes), expected);
                }
            }
        }
        assert_eq!(lines(b"R\xe9ti\n\n\xbd\x96\xbd \x8a\x1a"), expected);
    }

    #[test]
    fn joined_files_may_differ_in_encoding() {
        assert_eq!(lines(b"R\xe9ti\n\xef\xbb\xbfR\xc3\xa9ti"), ["Réti", "Réti"]);
    }

    #[test]
    fn archives_and_binary_files_are_named() {
        assert!(matches!(Lines::new(&b"\x1f\x8b\x08\x00"[..]), Err(TextError::Packed("gzip"))));
        assert!(matches!(Lines::new(io::repeat(0)), Err(TextError::Binary)));
    }

    #[test]
    fn an_endless_line_is_refused_at_the_limit() {
        let mut endless = Lines::new(io::repeat(b'x')).unwrap();
        assert!(matches!(endless.next_line(), Err(TextError::LineTooLong)));
        assert_eq!(endless.bytes_read(), MAX_BYTES as u64 + 1);
    }
}
