//! Text reads alike however it was saved, and a guess is never made in silence.

use std::{fs, io};

use encoding_rs::{WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use jadoube::internal::formats::TextLines;

use crate::common;
use crate::files::Folder;

/// The text, and the warning.
fn read(bytes: &[u8], encoding: &str) -> Result<(String, Option<String>), String> {
    let lines = TextLines::with_encoding(bytes, encoding.parse().ok());
    let mut lines = lines.map_err(|error| error.to_string())?;
    let text = std::iter::from_fn(|| Some(lines.next_line().unwrap()? + "\n")).collect();
    Ok((text, lines.warning))
}

pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn unicode_reads_alike_with_every_line_ending_whatever_is_named() {
    const TEXT: &str = "Réti\n\n½–½ Šahović\n";
    for text in ["\n", "\r\n", "\r"].map(|ending| TEXT.replace('\n', ending)) {
        let (little, big) = (utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes));
        for bytes in [format!("\u{feff}{text}").into(), text.into(), little, big] {
            for named in ["", "windows-1250", "utf-16le"] {
                assert_eq!(read(&bytes, named), Ok((TEXT.into(), None)));
            }
        }
    }
}

#[test]
fn one_word_is_enough_for_a_western_or_a_cyrillic_file() {
    let western = "Réti Müller Sørensen Nuñez Ståhlberg Friðrik João Gaël Lékó Šahovic José \
                   Àlex Østenstad Weiß Niccolò Benoît Åsa l’attaque “idée” ¡Bien! ½–½ ± … –";
    let cyrillic = "Иванов ИВАНОВ Таль Чигорин ход зевок Москва";
    for (encoding, words) in [(WINDOWS_1252, western), (WINDOWS_1251, cyrillic)] {
        for word in words.split(' ') {
            for text in [format!("[White \"{word}\"]\n"), format!("1. e4 {{{word}}} e5 *\n")] {
                assert_eq!(read(&encoding.encode(&text).0, "").unwrap().0, text);
            }
        }
    }
}

#[test]
fn a_doubtful_word_is_read_as_the_lines_after_it_are() {
    for padding in [0, 600_000] {
        let text = "\n".repeat(padding) + "[White \"Ян\"]\n[Black \"Чигорин, Михаил\"]\n";
        assert!(read(&WINDOWS_1251.encode(&text).0, "").unwrap().0 == text);
    }
}

#[test]
fn each_part_of_a_joined_file_keeps_its_letters() {
    let (utf8, latin1) = (&b"R\xc3\xa9ti\n"[..], &b"R\xe9ti\n"[..]);
    for (parts, named) in [([utf8, latin1], ""), ([latin1, utf8], ""), ([utf8, latin1], "latin1")] {
        assert_eq!(read(&parts.concat(), named).unwrap().0, "Réti\nRéti\n");
    }
    assert!(read(latin1, "utf-8").unwrap().1.unwrap().starts_with("line 1 is not in UTF-8"));
    let appended = [b"1. e4 *\n".to_vec(), utf16("1. d4 *\n", u16::to_le_bytes)].concat();
    let (text, warning) = read(&appended, "").unwrap();
    assert!(text.starts_with("1. e4 *\n1. d4 *\n") && warning.unwrap().contains("UTF-16LE"));
}

#[test]
fn what_is_not_text_is_named() {
    assert!(read(b"\x1f\x8b\x08\x00", "").unwrap_err().contains("gzip"));
    assert!(read(b"e\x004\0", "").unwrap_err().contains("--encoding utf-16le"));
    assert_eq!(read(b"e\x004\0", "UTF-16LE").unwrap().0, "e4\n");
    let mut endless = TextLines::new(io::repeat(b'x')).unwrap();
    assert!(endless.next_line().unwrap_err().to_string().contains("16 MiB"));
    assert_eq!(endless.bytes_read(), (16 << 20) + 1);
}

#[test]
fn a_guess_is_named_once_with_the_flag_that_changes_it() {
    let game = WINDOWS_1250.encode("[White \"Dvořák\"]\n[Black \"Dvořák\"]\n\n1. e4 *\n").0;
    let test = WINDOWS_1250.encode("7k/8/6K1/8/8/8/8/R7 w - - bm Ra8; id \"Dvořák\";").0;
    for (command, input) in [("analyse", game), ("suite", test)] {
        let ran = common::run(&[command, "-", "--depth", "2"], input);
        let [line] = ran.stderr.lines().collect::<Vec<_>>()[..] else { panic!("{ran:?}") };
        assert!(line.contains("line 1 is read as windows-125") && line.contains("--encoding"));
    }
}

#[test]
fn a_second_review_with_the_same_flag_keeps_the_name() {
    let old = WINDOWS_1250.encode("[White \"Dvořák\"]\n\n1. e4 *\n").0;
    let folder = Folder::with(&old);
    for _ in 0..2 {
        assert_eq!(folder.run("games.pgn -o games.pgn --encoding windows-1250", "").status, 0);
        assert!(folder.read("games.pgn").contains("Dvořák"));
    }
    assert_eq!(fs::read(folder.path("games.original.pgn")).unwrap(), *old);
}
