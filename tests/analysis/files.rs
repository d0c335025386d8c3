//! `analyse -o` never loses a byte, whatever else happens to the file.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::common::{self, Ran};
use crate::review::{BROKEN, SCHOLAR, one_line};

const ATOMIC: &str = "[Variant \"Atomic\"]\n\n1. e4 *\n\n";

/// A folder with `games.pgn` in it, in which `analyse` runs.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn with(games: impl AsRef<[u8]>) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.path("games.pgn"), games).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = common::jadoube();
        command.current_dir(self.0.path()).args(["analyse", "--depth", "2", "--hash", "2"]);
        command.args(arguments.split(' '));
        command
    }

    pub fn run(&self, arguments: &str, input: &str) -> Ran {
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
fn whatever_is_replaced_is_kept_under_a_free_name() {
    let folder = Folder::with("");
    fs::write(folder.path("new.pgn"), SCHOLAR).unwrap();
    let cases = [
        ("games.original.pgn", "new.pgn", "1. d4 *"),
        ("games.original-2.pgn", "- --format json", SCHOLAR),
        ("games.original-3.pgn", "-", "My notes\r\n1. e4 *\r\n"),
    ];
    for (kept, input, old) in cases {
        fs::write(folder.path("games.pgn"), old).unwrap();
        let ran = folder.run(&format!("{input} -o games.pgn"), &old.replace('\r', ""));
        assert_eq!(
            (ran.status, ran.stderr),
            (0, format!("note: the old file is kept as {kept}\n"))
        );
        assert!(folder.read("games.pgn").contains("e4"));
    }
    cases.iter().for_each(|(kept, _, old)| assert_eq!(folder.read(kept), *old));
    assert_eq!(folder.run("games.pgn -o games.pgn", "").stderr, "", "nothing would be lost");
    assert_eq!(folder.names().len(), 5);
}

#[test]
fn a_review_in_place_only_adds() {
    let parts = [
        "My repertoire\n% a note\n; another\n",
        "[FEN \"6k1/8/8/8/8/8/8/4K2R w - - 0 1\"]\n\n",
        "25. Rh8+ {",
        "[%eval 5.55] [%evaluation mine]}",
        " Kxh8",
        " (25... Kg7 26. Nf4 {a slip} (26. Ra8) Kf6)",
        " 26. Ke2",
        " *\n\n=====\n\n",
        SCHOLAR,
        "{closing thoughts}\n",
    ];
    let folder = Folder::with(parts.concat());
    let ran = folder.run("games.pgn -o games.pgn", "");
    assert!(ran.status == 0 && ran.stderr.contains("variation: illegal move Nf4"), "{ran:?}");
    let new = folder.read("games.pgn");
    let mut words = new.split(|c: char| c.is_whitespace() || "{}".contains(c));
    for word in parts.concat().split(|c: char| c.is_whitespace() || "{}".contains(c)) {
        assert!(word.is_empty() || words.any(|it| it == word), "no {word} in {new}");
    }
    assert!(new.starts_with(parts[0]) && one_line(&new).contains("26. Ke2 {[%eval "), "{new}");
    folder.run("games.pgn -o games.pgn", "");
    assert_eq!((folder.read("games.pgn"), folder.names().len()), (new, 2));
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_links_and_permissions_and_a_read_only_one_is_refused() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

    let folder = Folder::with(SCHOLAR);
    let games = folder.path("games.pgn");
    let identity = || fs::metadata(&games).map(|it| (it.mode(), it.uid(), it.nlink())).unwrap();
    fs::set_permissions(&games, PermissionsExt::from_mode(0o640)).unwrap();
    // Only root may give a file away.
    let _ = chown(&games, Some(1), None);
    symlink("games.pgn", folder.path("soft.pgn")).unwrap();
    for (game, is_linked) in [("1. d4", false), ("1. c4", true)] {
        if is_linked {
            fs::hard_link(&games, folder.path("hard.pgn")).unwrap();
        }
        let before = identity();
        assert_eq!(folder.run("- -o soft.pgn", game).status, 0);
        assert!(identity() == before && folder.read("games.pgn").contains(game));
    }
    assert_eq!(folder.read("hard.pgn"), folder.read("games.pgn"));

    symlink("absent.pgn", folder.path("dangling.pgn")).unwrap();
    folder.run("- -o dangling.pgn", "1. f4");
    assert!(folder.path("dangling.pgn").is_symlink() && folder.read("absent.pgn").contains("f4"));

    fs::set_permissions(&games, PermissionsExt::from_mode(0o444)).unwrap();
    let (ran, names) = (folder.run("- -o games.pgn", ATOMIC), folder.names());
    assert_eq!((ran.status, &*ran.stderr), (1, "error: games.pgn: it is read-only\n"));
    assert_eq!(folder.names(), names);
}

#[cfg(target_os = "linux")]
#[test]
fn a_pipe_and_a_link_to_standard_output_are_written_through() {
    use std::os::unix::fs::{FileTypeExt, symlink};

    let folder = Folder::with(SCHOLAR);
    symlink("/proc/self/fd/1", folder.path("out")).unwrap();
    fs::write(folder.path("log.pgn"), BROKEN).unwrap();
    let log = File::options().append(true).open(folder.path("log.pgn")).unwrap();
    assert!(folder.command("games.pgn -o out").stdout(log).status().unwrap().success());
    let review = folder.run("games.pgn -o out", "").stdout;
    assert!(review.contains("[%eval #1]") && folder.path("out").is_symlink());
    assert_eq!(folder.read("log.pgn"), format!("{BROKEN}{review}"));

    let log = File::options().append(true).open(folder.path("log.pgn")).unwrap();
    let endless = folder.command("log.pgn -o out").stdout(log).stderr(Stdio::piped()).output();
    assert_eq!(endless.unwrap().status.code(), Some(2));

    assert!(Command::new("mkfifo").arg(folder.path("fifo")).status().unwrap().success());
    let mut child = folder.command("games.pgn -o fifo").spawn().unwrap();
    assert_eq!(folder.read("fifo"), review);
    assert!(child.wait().unwrap().success());
    assert!(fs::metadata(folder.path("fifo")).unwrap().file_type().is_fifo());

    let mut readers = vec!["play --resume fifo"];
    readers.extend(cfg!(feature = "lab").then_some("lab --openings fifo --folder . run"));
    for arguments in readers {
        let mut command = common::jadoube();
        let ran =
            common::run_command(command.current_dir(&folder.0).args(arguments.split(' ')), "");
        assert!(ran.status == 1 && ran.stderr.contains("nothing writes to it"), "{ran:?}");
    }
}

#[test]
fn a_review_that_cannot_take_its_place_is_kept_and_named() {
    let folder = Folder::with(SCHOLAR);
    let child = folder.waiting("- -o new.pgn");
    fs::create_dir(folder.path("new.pgn")).unwrap();
    let errors = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    let (_, draft) = errors.trim_end().split_once("The new contents are in ").expect(&errors);
    assert!(folder.read(draft).contains("[%eval #1]"));
}

#[test]
fn an_input_that_cannot_be_read_leaves_the_old_file() {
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
    assert!(errors.contains("kept as games.original.pgn"), "{errors}");
    assert_eq!(folder.read("games.original.pgn"), format!("{SCHOLAR}1. d4 *\n"));
    assert_eq!(folder.read("games.pgn").matches("[%eval #1]").count(), 2);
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
    // A shell stops its loop only for a program that died of the signal.
    assert_eq!(std::os::unix::process::ExitStatusExt::signal(&output.status), Some(libc::SIGINT));
    assert_eq!(folder.names(), ["games.partial.pgn", "games.pgn"]);
    assert_eq!(folder.read("games.pgn"), BROKEN);
    assert!(folder.read("games.partial.pgn").contains("[%eval #1]"));
}

#[test]
fn an_empty_file_of_puzzles_is_not_written_in_silence() {
    let ran = Folder::with("1. e4 *").run("games.pgn -o puzzles.epd", "");
    assert!(ran.status == 0 && ran.stderr.contains("the output is empty"), "{ran:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_game_that_memory_has_no_room_for_is_refused_and_the_next_reviewed() {
    for notes in ["(d4) ".repeat(499_000), format!("{{{}}}", "x".repeat(15 << 20))] {
        let folder = Folder::with(format!("1. e4 {notes} *\n\n{SCHOLAR}"));
        let script = "ulimit -v 200000 && exec \"$0\" analyse games.pgn -o games.pgn \
                      --depth 2 --hash 1 --threads 1";
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).arg(common::jadoube().get_program()).current_dir(&folder.0);
        let ran = common::run_command(&mut shell, "");
        assert!(ran.status == 1 && ran.stderr.starts_with("error: game 1, line 1: "), "{ran:?}");
        assert!(ran.stderr.contains("memory") && folder.read("games.pgn").contains(&notes));
        assert!(folder.read("games.partial.pgn").contains("Qxf7#"));
    }
}
