//! Random sequences of `analyse` and `play`, from fixed seeds. All that was ever in the folder can
//! still be had from it.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;
use std::process::Stdio;
use std::time::Duration;

use encoding_rs::{UTF_8, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use fastrand::Rng;

use crate::common;
use crate::encodings::utf16;
use crate::files::Folder;

/// `soft.pgn` is a link to `a.pgn`, `hard.pgn` another name of `games.pgn`, and `dangling.pgn` a
/// link to a file that is not there at first.
const NAMES: [&str; 6] =
    ["games.pgn", "a.pgn", "saved.pgn", "soft.pgn", "hard.pgn", "dangling.pgn"];

fn pick<'a>(rng: &mut Rng, options: &[&'a str]) -> &'a str {
    options[rng.usize(..options.len())]
}

/// A game that is like no other, as some person's program might save it.
fn persons_game(rng: &mut Rng) -> Vec<u8> {
    let (name, encoding) = rng
        .choice([
            ("Dvořák", WINDOWS_1250),
            ("Таль", WINDOWS_1251),
            ("Réti", WINDOWS_1252),
            ("丁", UTF_8),
        ])
        .unwrap();
    let above = pick(rng, &["", "", "My notes\n\n", "=====\n"]);
    let moves = pick(rng, &["1. e4! {[%eval 0.3]} e5 *", "1. d4 (1. d5) d5 1-0", "1. c4 c4 *"]);
    let text = format!("{above}[White \"{name}\"]\n[Round \"{}\"]\n\n{moves}\n\n", rng.u32(..));
    let text = text.replace('\n', pick(rng, &["\n", "\r\n"]));
    if rng.u8(..8) == 0 { utf16(&text, u16::to_le_bytes) } else { encoding.encode(&text).0.into() }
}

/// A command, and what it gets on standard input.
fn command(rng: &mut Rng, folder: &Folder) -> (String, Vec<u8>) {
    let [input, other] = [(); 2].map(|()| pick(rng, &NAMES));
    let output = pick(rng, &[input, input, other, "out"]);
    let encoding =
        pick(rng, &["", "", "--encoding cp1250", "--encoding utf-8", "--encoding utf-16"]);
    let format = pick(rng, &["pgn", "pgn", "pgn", "json", "epd"]);
    let analyse = format!("analyse --threads 1 {encoding} --format {format} -o {output}");
    let keys = pick(rng, &["e4\n", "e4\nNf3\n", "undo\n", "undo\nd4\n", "e4\nresign\n", ""]).into();
    match rng.u8(..6) {
        0 => (format!("{analyse} {input}"), Vec::new()),
        1 => (format!("{analyse} {input} {other}"), Vec::new()),
        2 => {
            let mut filtered = fs::read(folder.path(input)).unwrap_or_default();
            filtered.retain(|&byte| byte != b'\r');
            (format!("{analyse} -"), filtered)
        }
        3 => (format!("play --pgn {}", pick(rng, &["saved.pgn", output])), keys),
        _ => (format!("play {encoding} --resume {}", pick(rng, &["saved.pgn", input])), keys),
    }
}

/// Runs it with its output added to `log.pgn`, to its end or until a signal.
fn run(rng: &mut Rng, folder: &Folder, arguments: &str, input: &[u8]) {
    let log = File::options().append(true).open(folder.path("log.pgn")).unwrap();
    let mut command = common::jadoube();
    command.current_dir(&folder.0).args(arguments.split_whitespace()).args(["--depth", "1"]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(log).stderr(Stdio::piped()).spawn().unwrap();
    // The program may rightly exit without reading.
    let _ = child.stdin.as_ref().unwrap().write_all(input);
    if let Some(&signal) = [libc::SIGINT, libc::SIGTERM, libc::SIGKILL].get(rng.usize(..12)) {
        std::thread::sleep(Duration::from_millis(rng.u64(..80)));
        let kill = [format!("-{signal}"), child.id().to_string()];
        assert!(std::process::Command::new("kill").args(kill).status().unwrap().success());
    }
    drop(child.stdin.take());
    let errors = child.wait_with_output().unwrap().stderr;
    assert!(!contains(&errors, b"panicked"), "{}", errors.escape_ascii());
}

fn contents(folder: &Folder) -> Vec<Vec<u8>> {
    let paths = folder.names().into_iter().map(|name| folder.path(&name));
    paths.filter(|path| !path.is_symlink()).map(|path| fs::read(path).unwrap()).collect()
}

fn contains(whole: &[u8], part: &[u8]) -> bool {
    part.is_empty() || whole.windows(part.len()).any(|window| window == part)
}

/// A game that goes on keeps every word, but for those that say how it stands.
fn continues(new: &[u8], old: &[u8]) -> bool {
    let is_state = |word| [&b"*"[..], b"\"*\"]", b"\"unterminated\"]"].contains(&word);
    let mut new = new.split(u8::is_ascii_whitespace);
    let mut old = old.split(u8::is_ascii_whitespace);
    old.all(|word| word.is_empty() || is_state(word) || new.any(|it| it == word))
}

#[test]
fn every_byte_that_was_in_the_folder_can_still_be_had() {
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed);
        let mut written = vec![persons_game(rng), persons_game(rng)];
        let folder = Folder::with(&written[0]);
        fs::write(folder.path("log.pgn"), &written[1]).unwrap();
        fs::hard_link(folder.path("games.pgn"), folder.path("hard.pgn")).unwrap();
        let links = [("soft.pgn", "a.pgn"), ("dangling.pgn", "b.pgn"), ("out", "/proc/self/fd/1")];
        links.iter().for_each(|(link, file)| symlink(file, folder.path(link)).unwrap());

        let mut history = Vec::new();
        for _ in 0..12 {
            let path = folder.path(pick(rng, &NAMES));
            let mut text = fs::read(&path).unwrap_or_default();
            let first_move = text.windows(7).rposition(|window| window == b"\n1. e4 ");
            if let Some(at) = first_move.filter(|_| rng.bool()) {
                written.push(format!("1. e4!? {{ {} }}", rng.u32(..)).into());
                text.splice(at + 1..at + 6, written[written.len() - 1].clone());
            } else {
                written.push(persons_game(rng));
                text.extend(&written[written.len() - 1]);
            }
            fs::write(path, text).unwrap();

            let (before, (arguments, input)) = (contents(&folder), command(rng, &folder));
            run(rng, &folder, &arguments, &input);
            let (after, is_resumed) = (contents(&folder), arguments.contains("--resume"));
            history.push(arguments);
            let is_kept = |old: &[u8]| after.iter().any(|new| contains(new, old));
            let goes_on = |old: &[u8]| is_resumed && after.iter().any(|new| continues(new, old));
            let replaced = before.iter().filter(|old| !goes_on(old));
            if let Some(lost) = written.iter().chain(replaced).find(|old| !is_kept(old)) {
                panic!("seed {seed}: {history:#?} lost {}", lost.escape_ascii());
            }
        }
    }
}
