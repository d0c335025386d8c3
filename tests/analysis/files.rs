//! `analyse -o` never loses a game, whatever else happens to the file.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::common::{self, Ran};
use crate::review::{BROKEN, SCHOLAR, one_line};

const ATOMIC: &str = "[Variant \"Atomic\"]\n\n1. e4 *\n\n";

/// A folder with `games.pgn` in it, in which `analyse` runs.
struct Folder(TempDir);

impl Folder {
    fn with(games: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.path("games.pgn"), games).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = common::jadoube();
        command.current_dir(self.0.path()).args(["analyse", "--depth", "2", "--hash", "2"]);
        command.args(arguments.split(' '));
        command
    }

    fn run(&self, arguments: &str, input: &str) -> Ran {
        common::run_command(&mut self.command(arguments), input)
    }

    /// A review that has finished one game, and waits for more input. Errors come in order, so
    /// the one about the second game shows that the first is written.
    fn waiting(&self, arguments: &str) -> Child {
        let mut command = self.command(arguments);
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        write!(child.stdin.as_mut().unwrap(), "{SCHOLAR}{ATOMIC}").unwrap();
        let mut errors = BufReader::new(child.stderr.as_mut().unwrap()).lines();
        assert!(errors.next().unwrap().unwrap().contains("'Atomic'"));
        child
    }
}

#[test]
fn with_nothing_reviewed_the_old_file_stays() {
    let folder = Folder::with(SCHOLAR);
    for input in ["", "just some words", ATOMIC] {
        assert_eq!(folder.run("- -o games.pgn", input).status, 1);
    }
    assert_eq!(folder.run("games.pgn --format json -o games.pgn", "").status, 2);
    assert_eq!(folder.run("games.pgn --player Zoe -o games.pgn", "").status, 1);
    assert_eq!(folder.run("games.pgn missing.pgn -o games.pgn", "").status, 1);
    let appended = File::options().append(true).open(folder.path("games.pgn")).unwrap();
    let status = folder.command("games.pgn").stdout(appended).stderr(Stdio::null()).status();
    assert_eq!(status.unwrap().code(), Some(2));
    assert_eq!((folder.read("games.pgn"), folder.names().len()), (SCHOLAR.to_owned(), 1));
}

#[test]
fn unread_text_stays_however_the_file_comes_in() {
    let games = format!("{ATOMIC}{BROKEN}{SCHOLAR}");
    for arguments in ["games.pgn", "link.pgn", "redirected", "-", "games.pgn --player Bob"] {
        let folder = Folder::with(&games);
        fs::hard_link(folder.path("games.pgn"), folder.path("link.pgn")).unwrap();
        let status = if arguments == "redirected" {
            let input = File::open(folder.path("games.pgn")).unwrap();
            folder.command("- -o games.pgn").stdin(input).output().unwrap().status.code()
        } else {
            Some(folder.run(&format!("{arguments} -o games.pgn"), &games).status)
        };
        let new = folder.read("games.pgn");
        assert_eq!(status, Some(1));
        assert!(new.starts_with(ATOMIC) && new.contains("[%eval #1]"), "{arguments}: {new}");
        assert!(one_line(&new).contains(" 2. Ke3 * [Event"), "{arguments}: {new}");
    }
}

#[test]
fn a_file_whose_encoding_was_guessed_is_rewritten_with_its_original_kept() {
    let (folder, text) = (Folder::with(""), "[White \"Иванов\"]\n\n1. e4 {ход} e5 *\n");
    let bytes = encoding_rs::WINDOWS_1251.encode(text).0;
    for (flag, copies) in [(" --encoding cp1251", 0), ("", 1)] {
        fs::write(folder.path("games.pgn"), &bytes).unwrap();
        let ran = folder.run(&format!("games.pgn -o games.pgn{flag}"), "");
        assert_eq!((ran.status, ran.stderr.matches("windows-1251").count()), (0, copies));
        assert!(["Иванов", "ход"].iter().all(|word| folder.read("games.pgn").contains(word)));
        assert_eq!(folder.names().len(), 1 + copies);
    }
    assert_eq!(fs::read(folder.path("games.original.pgn")).unwrap(), *bytes);
}

#[test]
fn a_file_with_text_between_its_games_is_not_replaced() {
    for aside in ["My repertoire", "% a note", "; a note", "{closing thoughts}"] {
        let text = format!("{SCHOLAR}{aside}\n");
        let folder = Folder::with(&text);
        for arguments in ["games.pgn -o games.pgn", "- -o games.pgn"] {
            let ran = folder.run(arguments, &text);
            assert!(ran.status == 1 && ran.stderr.contains("would be lost"), "{ran:?}");
            assert_eq!(folder.read("games.pgn"), text);
        }
    }
}

#[test]
fn a_pipe_from_the_file_does_not_turn_it_into_json() {
    let folder = Folder::with(SCHOLAR);
    let ran = folder.run("- --format json -o games.pgn", SCHOLAR);
    assert!(ran.status == 1 && ran.stderr.contains("games.reviewed.pgn"), "{ran:?}");
    assert_eq!(folder.read("games.pgn"), SCHOLAR);
}

#[test]
fn an_input_that_cannot_be_read_spares_the_old_file() {
    let folder = Folder::with(SCHOLAR);
    fs::write(folder.path("packed.pgn"), b"\x1f\x8b\x08\x00").unwrap();
    let ran = folder.run("packed.pgn - -o games.pgn", BROKEN);
    assert!(ran.status == 1 && ran.stderr.contains("packed.pgn: this is a gzip file"), "{ran:?}");
    assert_eq!(folder.read("games.pgn"), SCHOLAR);
    assert!(folder.read("games.partial.pgn").contains("[White \"Cy\"]"));
}

#[test]
fn a_game_that_is_added_during_the_review_stays() {
    let folder = Folder::with(SCHOLAR);
    let child = folder.waiting("games.pgn - -o games.pgn");
    let mut file = File::options().append(true).open(folder.path("games.pgn")).unwrap();
    file.write_all(b"1. d4 *\n").unwrap();
    let output = child.wait_with_output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(errors.contains("changed") && errors.contains("games.reviewed.pgn"), "{errors}");
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(folder.read("games.pgn"), format!("{SCHOLAR}1. d4 *\n"));
    assert_eq!(folder.read("games.reviewed.pgn").matches("[%eval #1]").count(), 2);
}

#[cfg(unix)]
#[test]
fn an_interruption_keeps_the_old_file_and_the_finished_reviews() {
    let folder = Folder::with(BROKEN);
    let mut child = folder.waiting("- -o games.pgn");
    let _still_open = child.stdin.take();
    assert!(Command::new("kill").arg(child.id().to_string()).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(errors.contains("interrupted") && errors.contains("games.partial.pgn"), "{errors}");
    assert_eq!(output.status.code(), Some(130));
    assert_eq!(folder.names(), ["games.partial.pgn", "games.pgn"]);
    assert_eq!(folder.read("games.pgn"), BROKEN);
    assert!(folder.read("games.partial.pgn").contains("[%eval #1]"));
}
