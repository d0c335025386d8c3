//! The one place where bytes become text, for files, UCI and the lab.
//!
//! A line in UTF-8 is read as UTF-8. Any other goes to encoding_rs, in the encoding that the user
//! named or that chardetng guesses.

use std::io::{self, BufRead, BufReader, Chain, Read};
use std::mem::replace;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// The longest line, and the longest PGN game, that is read.
pub const MAX_BYTES: usize = 16 << 20;

/// The encoding of the lines that are not in UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        encoding_rs::Encoding::for_label_no_replacement(name.as_bytes()).map(Self).ok_or(
            "no encoding has this name; try utf-8, utf-16le, latin1, windows-1250 or windows-1251",
        )
    }
}

fn guess<'a>(lines: impl IntoIterator<Item = &'a [u8]>) -> Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    lines.into_iter().flat_map(|line| [line, b"\n"]).for_each(|it| _ = detector.feed(it, false));
    // Its prior is a country's domain. This one expects Western or Cyrillic, as most chess is.
    Encoding(detector.guess(Some(b"am"), Utf8Detection::Allow))
}

/// Why a file, or one line of it, cannot be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum TextError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("this is a {0} file: unpack it first")]
    Packed(&'static str),
    #[error("this is not text, unless it is UTF-16: then give --encoding utf-16le or utf-16be")]
    Binary,
    /// Reading may go on with the next line.
    #[error("a line is longer than the limit of 16 MiB")]
    LineTooLong,
}

/// The text of a line that has no others to go by, such as a UCI command.
pub fn decode(line: &[u8]) -> String {
    visible(guess([line]).0.decode(line).0.into_owned())
}

/// The whole of a small file, with LF after each line.
#[cfg(feature = "lab")]
pub fn read_to_string(input: impl Read, encoding: Option<Encoding>) -> Result<String, TextError> {
    let mut lines = TextLines::with_encoding(input, encoding)?;
    std::iter::from_fn(|| lines.next_line().transpose()).map(|line| Ok(line? + "\n")).collect()
}

/// Drops the byte-order marks of joined files, zero-width spaces, padding and DOS's end of file.
fn visible(mut text: String) -> String {
    text.retain(|c| !matches!(c, '\u{feff}' | '\u{200b}' | '\0' | '\u{1a}'));
    text
}

/// A stream with UTF-16 turned into UTF-8, and CR and CRLF into LF.
struct Normalised<R> {
    input: DecodeReaderBytes<Chain<&'static [u8], BufReader<R>>, Vec<u8>>,
    after_cr: bool,
}

impl<R: Read> Read for Normalised<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (read, mut kept) = (self.input.read(buffer)?, 0);
        for at in 0..read {
            let byte = buffer[at];
            buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
            kept += usize::from(!(replace(&mut self.after_cr, byte == b'\r') && byte == b'\n'));
        }
        if kept == 0 && read > 0 { self.read(buffer) } else { Ok(kept) }
    }
}

/// The lines of a stream, not yet decoded.
pub struct ByteLines<R> {
    source: BufReader<Normalised<R>>,
    limit: usize,
    bytes_per_unit: u64,
    units_read: u64,
    in_refused_line: bool,
}

impl<R: Read> ByteLines<R> {
    /// Waits for the first bytes of `input`. A line may have `limit` bytes.
    pub fn new(input: R, named: Option<Encoding>, limit: usize) -> io::Result<Self> {
        /// How far ahead of a line the guess can look.
        const BUFFER_BYTES: usize = 256 << 10;
        let mut input = BufReader::with_capacity(BUFFER_BYTES, input);
        let start = input.fill_buf()?;
        let named = named.filter(|_| start.contains(&0)).map(|named| named.0);
        let marked = encoding_rs::Encoding::for_bom(start).map(|(marked, _)| marked);
        let utf16 = marked.or(named).filter(|encoding| !encoding.is_ascii_compatible());
        // Given no mark the decoder waits for three bytes, and a first command may have two.
        let mark = if utf16.is_some() { "" } else { "\u{feff}" }.as_bytes();
        let mut decoder = DecodeReaderBytesBuilder::new();
        let input =
            decoder.encoding(utf16).utf8_passthru(true).strip_bom(true).build(mark.chain(input));
        let source = BufReader::with_capacity(BUFFER_BYTES, Normalised { input, after_cr: false });
        let bytes_per_unit = 1 + u64::from(utf16.is_some());
        Ok(Self { source, limit, bytes_per_unit, units_read: 0, in_refused_line: false })
    }

    /// The next line. Of one past the limit, only the start comes, at once: one byte too many.
    pub fn next_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        if self.in_refused_line {
            self.units_read += self.source.skip_until(b'\n')? as u64;
        }
        let mut line = Vec::new();
        let read = (&mut self.source).take(self.limit as u64 + 1).read_until(b'\n', &mut line)?;
        line.pop_if(|byte| *byte == b'\n');
        self.units_read += read as u64;
        self.in_refused_line = line.len() > self.limit;
        Ok((read > 0).then_some(line))
    }
}

/// The lines of a text file.
pub struct TextLines<R> {
    lines: ByteLines<R>,
    encoding: Option<Encoding>,
    number: u64,
    has_warned: bool,
    /// For the user, once: which encoding was guessed, or that the named one does not fit.
    pub warning: Option<String>,
}

impl<R: Read> TextLines<R> {
    /// Starts reading `input`, in whatever encoding it seems to have.
    pub fn new(input: R) -> Result<Self, TextError> {
        Self::with_encoding(input, None)
    }

    /// Starts reading `input`, in the encoding that the user named, if any.
    pub fn with_encoding(input: R, encoding: Option<Encoding>) -> Result<Self, TextError> {
        let mut lines = ByteLines::new(input, encoding, MAX_BYTES)?;
        Err(match lines.source.fill_buf()? {
            [0x1f, 0x8b, ..] => TextError::Packed("gzip"),
            [b'P', b'K', 3, 4, ..] => TextError::Packed("zip"),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50, 0x2a, 0x4d, 0x18, ..] => {
                TextError::Packed("zstd")
            }
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => TextError::Packed("bzip2"),
            [b'7', b'z', 0xbc, 0xaf, ..] => TextError::Packed("7z"),
            start if start.iter().take(4).any(|&byte| byte == 0) => TextError::Binary,
            _ => return Ok(Self { lines, encoding, number: 0, has_warned: false, warning: None }),
        })
    }

    /// The number of the last line read, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// About how many bytes of the input have been read, for a progress bar.
    pub fn bytes_read(&self) -> u64 {
        self.lines.units_read * self.lines.bytes_per_unit
    }

    /// The next line, without its ending and without invisible marks.
    pub fn next_line(&mut self) -> Result<Option<String>, TextError> {
        let Some(line) = self.lines.next_line()? else { return Ok(None) };
        self.number += 1;
        if line.len() > MAX_BYTES {
            return Err(TextError::LineTooLong);
        }
        Ok(Some(visible(String::from_utf8(line).unwrap_or_else(|it| self.decode(it.as_bytes())))))
    }

    /// One name is little to go by, so the guess also sees the lines that have arrived behind it.
    fn decode(&mut self, line: &[u8]) -> String {
        let ahead = self.lines.source.buffer().split(|&byte| byte == b'\n');
        let sample = ahead.filter(|line| str::from_utf8(line).is_err()).chain([line]);
        let named = self.encoding;
        let (text, used, has_errors) =
            self.encoding.get_or_insert_with(|| guess(sample)).0.decode(line);
        if (named != Some(Encoding(used)) || has_errors) && !replace(&mut self.has_warned, true) {
            let (number, verb) = (self.number, if has_errors { "is not in" } else { "is read as" });
            let advice = "if letters look wrong, name the right encoding with --encoding";
            self.warning = Some(format!("line {number} {verb} {}: {advice}", used.name()));
        }
        text.into_owned()
    }
}
