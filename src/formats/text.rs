//! The one place where bytes become text, for files, UCI and the lab.
//!
//! A byte-order mark settles the encoding, or else the user names it, or else chardetng guesses.

use std::io::{self, BufRead, BufReader, Read};
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// The longest line, and the longest PGN game, that is read.
pub const MAX_BYTES: usize = 16 << 20;

/// How far ahead of a line the guess may look.
const BUFFER_BYTES: usize = 256 << 10;

/// chardetng takes its prior from a country's domain. With this one, a word or two is taken for
/// Western or Cyrillic, as nearly all chess files are, rather than for Baltic, Hebrew or Chinese.
const WESTERN_OR_CYRILLIC: &[u8] = b"am";

/// An encoding that the user has named.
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

/// Why a file, or one line of it, cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum TextError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is an archive.
    #[error("this is a {0} file: unpack it first")]
    Packed(&'static str),
    /// The file starts with zero bytes.
    #[error(
        "this is not a text file, unless it is UTF-16 with no byte-order mark: \
         then give --encoding utf-16le or utf-16be"
    )]
    Binary,
    /// No one encoding fits the whole file, as this line shows.
    #[error(
        "line {0}: the file is partly in UTF-8 and partly not: \
         choose with --encoding, such as utf-8, windows-1252 or windows-1251"
    )]
    Mixed(u64),
    /// One line is past [`MAX_BYTES`]. Reading may go on with the next.
    #[error("a line is longer than the limit of 16 MiB")]
    LineTooLong,
}

/// The text of a line that has no others to go by, such as a UCI command.
pub fn decode(line: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(line, false);
    detector.feed(b"\n", true);
    decode_as(guess(&detector), line)
}

/// The whole of a small file, with LF after each line.
#[cfg(any(test, feature = "lab"))]
pub fn read_to_string(input: impl Read, encoding: Option<Encoding>) -> Result<String, TextError> {
    let (mut lines, mut text) = (TextLines::with_encoding(input, encoding)?, String::new());
    while let Some(line) = lines.next_line()? {
        text.extend([&line, "\n"]);
    }
    Ok(text)
}

/// The encoding that a whole file is taken to have, unless that is UTF-8 or has a mark to prove it.
pub fn doubtful_encoding(input: impl Read) -> Option<&'static str> {
    let mut lines = TextLines::new(input).ok()?;
    while let Ok(Some(_)) = lines.next_line() {}
    lines.guessed.filter(|&(guess, _)| guess != UTF_8).map(|(guess, _)| guess.name())
}

fn guess(detector: &EncodingDetector) -> &'static encoding_rs::Encoding {
    detector.guess(Some(WESTERN_OR_CYRILLIC), Utf8Detection::Allow)
}

fn decode_as(encoding: &'static encoding_rs::Encoding, line: &[u8]) -> String {
    let mut text = encoding.decode(line).0.into_owned();
    // Byte-order marks of joined files, zero-width spaces, padding and DOS's end-of-file mark.
    text.retain(|c| !matches!(c, '\u{feff}' | '\u{200b}' | '\0' | '\u{1a}'));
    text
}

/// A stream in which line endings are single bytes.
enum ByteSource<R> {
    /// Not through the decoder, which waits for three bytes: a person's first command may have two.
    AsItIs(BufReader<R>),
    AsUtf8(BufReader<DecodeReaderBytes<BufReader<R>, Vec<u8>>>),
}

/// The lines of a stream, not yet decoded. They may end in LF, CRLF or CR.
pub struct ByteLines<R> {
    source: ByteSource<R>,
    limit: usize,
    /// The bytes taken from `source`, and how many bytes of input each stands for.
    taken: u64,
    unit: u64,
    after_cr: bool,
    in_refused_line: bool,
}

impl<R: Read> ByteLines<R> {
    /// Waits for the first bytes of `input`. A line may have `limit` bytes.
    pub fn new(input: R, named: Option<Encoding>, limit: usize) -> io::Result<Self> {
        let mut input = BufReader::with_capacity(BUFFER_BYTES, input);
        let marked = encoding_rs::Encoding::for_bom(fill(&mut input)?).map(|(marked, _)| marked);
        let encoding = marked.or(named.map(|named| named.0));
        let source = match encoding {
            None => ByteSource::AsItIs(input),
            // The mark may be that of only the first of several joined files.
            Some(encoding) if encoding == UTF_8 && named.is_none() => ByteSource::AsItIs(input),
            Some(_) => ByteSource::AsUtf8(BufReader::new(
                DecodeReaderBytesBuilder::new().encoding(encoding).build(input),
            )),
        };
        let unit = if [Some(UTF_16LE), Some(UTF_16BE)].contains(&encoding) { 2 } else { 1 };
        Ok(Self { source, limit, taken: 0, unit, after_cr: false, in_refused_line: false })
    }

    /// The next line. Of one past the limit, only the start comes, at once: one byte too many.
    pub fn next_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        loop {
            let Some(line) = self.read_to_ending()? else { return Ok(None) };
            if !std::mem::replace(&mut self.in_refused_line, line.len() > self.limit) {
                return Ok(Some(line));
            }
        }
    }

    fn read_to_ending(&mut self) -> io::Result<Option<Vec<u8>>> {
        let source: &mut dyn BufRead = match &mut self.source {
            ByteSource::AsItIs(source) => source,
            ByteSource::AsUtf8(source) => source,
        };
        if std::mem::take(&mut self.after_cr) && fill(source)?.starts_with(b"\n") {
            source.consume(1);
            self.taken += 1;
        }
        let mut line = Vec::new();
        while line.len() <= self.limit {
            let chunk = fill(source)?;
            if chunk.is_empty() {
                return Ok((!line.is_empty()).then_some(line));
            }
            let chunk = &chunk[..chunk.len().min(self.limit + 1 - line.len())];
            let end = chunk.iter().position(is_line_ending);
            line.extend_from_slice(&chunk[..end.unwrap_or(chunk.len())]);
            self.after_cr = end.is_some_and(|end| chunk[end] == b'\r');
            let used = end.map_or(chunk.len(), |end| end + 1);
            source.consume(used);
            self.taken += used as u64;
            if end.is_some() {
                break;
            }
        }
        Ok(Some(line))
    }

    /// What has arrived and is still to be taken.
    fn ahead(&self) -> &[u8] {
        match &self.source {
            ByteSource::AsItIs(source) => source.buffer(),
            ByteSource::AsUtf8(source) => source.buffer(),
        }
    }
}

fn is_line_ending(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

/// `fill_buf`, again if a signal interrupts it.
fn fill(source: &mut dyn BufRead) -> io::Result<&[u8]> {
    loop {
        match source.fill_buf() {
            Ok([]) => return Ok(&[]),
            Ok(_) => return source.fill_buf(),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}

/// The lines of a text file, which has one encoding throughout.
pub struct TextLines<R> {
    lines: ByteLines<R>,
    detector: Box<EncodingDetector>,
    /// The guess, once a line has needed one, and how far into the stream it has looked.
    guessed: Option<(&'static encoding_rs::Encoding, u64)>,
    number: u64,
    is_named: bool,
    has_lost_bytes: bool,
}

impl<R: Read> TextLines<R> {
    /// Starts reading `input`, in whatever encoding it seems to have.
    pub fn new(input: R) -> Result<Self, TextError> {
        Self::with_encoding(input, None)
    }

    /// Starts reading `input`, in the encoding that the user named, if any.
    pub fn with_encoding(input: R, named: Option<Encoding>) -> Result<Self, TextError> {
        let lines = ByteLines::new(input, named, MAX_BYTES)?;
        refuse_binary(lines.ahead())?;
        let detector = Box::new(EncodingDetector::new(Iso2022JpDetection::Deny));
        Ok(Self {
            lines,
            detector,
            guessed: None,
            number: 0,
            is_named: named.is_some(),
            has_lost_bytes: false,
        })
    }

    /// The number of the last line read, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// About how many bytes of the input have been read, for a progress bar.
    pub fn bytes_read(&self) -> u64 {
        self.lines.taken * self.lines.unit
    }

    /// The next line, without its ending and without invisible marks.
    pub fn next_line(&mut self) -> Result<Option<String>, TextError> {
        let Some(line) = self.lines.next_line()? else { return Ok(None) };
        self.number += 1;
        if line.len() > MAX_BYTES {
            return Err(TextError::LineTooLong);
        }
        let encoding = if line.is_ascii() { UTF_8 } else { self.encoding_of(&line)? };
        let text = decode_as(encoding, &line);
        self.has_lost_bytes |= self.is_named && text.contains(char::REPLACEMENT_CHARACTER);
        Ok(Some(text))
    }

    /// Whether any bytes so far have no meaning in the encoding that the user named.
    pub fn has_lost_bytes(&self) -> bool {
        self.has_lost_bytes
    }

    /// One name is little to go by, so the detector also sees the lines that have arrived behind
    /// it. It is slow, and learns nothing from those in ASCII.
    fn encoding_of(&mut self, line: &[u8]) -> Result<&'static encoding_rs::Encoding, TextError> {
        let before = self.guessed.map(|(encoding, _)| encoding);
        let encoding = match self.guessed {
            Some((encoding, seen)) if self.lines.taken <= seen => encoding,
            _ => {
                let ahead = self.lines.ahead();
                let ahead = &ahead[..ahead.iter().rposition(is_line_ending).map_or(0, |at| at + 1)];
                let lines = [line].into_iter().chain(ahead.split(is_line_ending));
                for line in lines.filter(|line| !line.is_ascii()) {
                    self.detector.feed(line, false);
                    self.detector.feed(b"\n", false);
                }
                let seen = self.lines.taken + ahead.len() as u64;
                self.guessed.insert((guess(&self.detector), seen)).0
            }
        };
        // The detector has one answer for a whole file. Here that would garble a part in silence.
        let is_mixed = encoding != UTF_8 && (before == Some(UTF_8) || str::from_utf8(line).is_ok());
        if is_mixed { Err(TextError::Mixed(self.number)) } else { Ok(encoding) }
    }
}

/// Says what a file is, where the errors of reading it as text would not.
fn refuse_binary(start: &[u8]) -> Result<(), TextError> {
    Err(match start {
        [0x1f, 0x8b, ..] => TextError::Packed("gzip"),
        [b'P', b'K', 3, 4, ..] => TextError::Packed("zip"),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50, 0x2a, 0x4d, 0x18, ..] => TextError::Packed("zstd"),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => TextError::Packed("bzip2"),
        [b'7', b'z', 0xbc, 0xaf, ..] => TextError::Packed("7z"),
        _ if start.iter().take(4).any(|&byte| byte == 0) => TextError::Binary,
        _ => return Ok(()),
    })
}

#[cfg(test)]
mod tests {
    use encoding_rs::{WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    fn read(bytes: &[u8], encoding: &str) -> Result<String, String> {
        read_to_string(bytes, encoding.parse().ok()).map_err(|error| error.to_string())
    }

    #[test]
    fn every_encoding_and_line_ending_reads_alike() {
        const TEXT: &str = "Réti\n\n½–½ Šahović\n";
        for ending in ["\n", "\r\n", "\r"] {
            let text = TEXT.replace('\n', ending);
            let marked = format!("\u{feff}{text}");
            assert_eq!(read(text.as_bytes(), "").unwrap(), TEXT);
            assert_eq!(read(marked.as_bytes(), "").unwrap(), TEXT);
            for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
                let bytes: Vec<u8> = marked.encode_utf16().flat_map(to_bytes).collect();
                assert_eq!(read(&bytes, "").unwrap(), TEXT);
            }
        }
        assert_eq!(read(b"R\xe9ti\n\n\xbd\x96\xbd\x1a", "").unwrap(), "Réti\n\n½–½\n");
    }

    #[test]
    fn one_word_is_enough_for_a_western_or_a_cyrillic_file() {
        let western = "Réti Müller Sørensen Nuñez Ståhlberg Friðrik João Gaël Lékó Šahovic José \
                       Àlex Østenstad Weiß Niccolò Benoît Åsa l’attaque “idée” ¡Bien! ½–½ ± … –";
        let cyrillic = "Иванов ИВАНОВ Таль Чигорин ход зевок Москва";
        for (encoding, words) in [(WINDOWS_1252, western), (WINDOWS_1251, cyrillic)] {
            for word in words.split(' ') {
                for text in [format!("[White \"{word}\"]"), format!("1. e4 {{{word}}} e5 *")] {
                    let bytes = encoding.encode(&text).0;
                    assert_eq!(read(&bytes, "").unwrap().trim_end(), text);
                    assert_eq!(decode(&bytes), text);
                }
            }
        }
    }

    #[test]
    fn a_doubtful_word_is_read_as_the_lines_after_it_are() {
        let text = "[White \"Ян\"]\n[Black \"Чигорин, Михаил\"]\n";
        for padding in [0, 2 * BUFFER_BYTES] {
            let text = "\n".repeat(padding) + text;
            assert!(read(&WINDOWS_1251.encode(&text).0, "").unwrap() == text);
        }
    }

    #[test]
    fn a_named_encoding_settles_what_cannot_be_guessed() {
        assert_eq!(read(&WINDOWS_1250.encode("Dvořák").0, "cp1250").unwrap(), "Dvořák\n");
        assert!(read(b"e\x004\0", "").unwrap_err().contains("--encoding utf-16le"));
        assert_eq!(read(b"e\x004\0", "UTF-16LE").unwrap(), "e4\n");
        assert!("klingon".parse::<Encoding>().is_err());
    }

    #[test]
    fn joined_files_that_differ_in_encoding_are_never_garbled_in_silence() {
        let (utf8, latin1) = (&b"R\xc3\xa9ti\n"[..], &b"R\xe9ti\n"[..]);
        for gap in [vec![], vec![b'\n'; 2 * BUFFER_BYTES]] {
            for parts in [[utf8, &gap, latin1], [latin1, &gap, utf8]] {
                assert!(read(&parts.concat(), "").unwrap_err().contains("--encoding"));
                assert!(read(&parts.concat(), "utf-8").unwrap().contains("Réti"));
            }
        }
    }

    #[test]
    fn archives_and_binary_files_are_named() {
        assert!(read(b"\x1f\x8b\x08\x00", "").unwrap_err().contains("gzip"));
        assert!(matches!(TextLines::new(io::repeat(0)), Err(TextError::Binary)));
    }

    #[test]
    fn an_endless_line_is_refused_at_the_limit() {
        let mut endless = TextLines::new(io::repeat(b'x')).unwrap();
        assert!(matches!(endless.next_line(), Err(TextError::LineTooLong)));
        assert_eq!(endless.bytes_read(), MAX_BYTES as u64 + 1);
    }
}
