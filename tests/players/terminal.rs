//! Games on a pseudo-terminal.
#![expect(unsafe_code, reason = "the standard library cannot open a pseudo-terminal")]

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ExitStatus};
use std::ptr::null_mut;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use tempfile::TempDir;

use crate::assert_says;
use crate::common::jadoube;
use crate::play::{BACK_RANK, Played};

/// How long a silence counts as a hang.
const PATIENCE: Duration = Duration::from_secs(120);

/// The line editor clears the line before it draws a prompt.
const FIRST_PROMPT: &str = "\x1b[K1. ";

struct Terminal {
    child: Child,
    keyboard: File,
    output: Receiver<u8>,
    screen: Vec<u8>,
    folder: TempDir,
}

/// The controlling end and the program's end.
fn open_pty() -> (File, OwnedFd) {
    let (mut ours, mut theirs) = (0, 0);
    // SAFETY: the first two pointers are to live integers, and the others may be null.
    let status =
        unsafe { libc::openpty(&mut ours, &mut theirs, null_mut(), null_mut(), null_mut()) };
    assert_eq!(status, 0, "{}", io::Error::last_os_error());
    // SAFETY: both descriptors were just opened, and nothing else owns them.
    let (ours, theirs) = unsafe { (File::from_raw_fd(ours), OwnedFd::from_raw_fd(theirs)) };
    // The copies, unlike the originals, are closed in the programs that other tests start.
    (ours.try_clone().unwrap(), theirs.try_clone().unwrap())
}

impl Terminal {
    fn play(args: &[&str], environment: &[(&str, &str)]) -> Self {
        let (keyboard, tty) = open_pty();
        let folder = tempfile::tempdir().unwrap();
        let mut command = jadoube();
        command.args(["play", "--depth", "3", "--pgn", "game.pgn"]).args(args).current_dir(&folder);
        command.envs([("TERM", "xterm-256color"), ("LC_ALL", "C.UTF-8"), ("NO_COLOR", "")]);
        command.env_remove("CLICOLOR").env_remove("CLICOLOR_FORCE").env("CI", "true");
        command.envs(environment.iter().copied());
        command.stdin(tty.try_clone().unwrap()).stdout(tty.try_clone().unwrap()).stderr(tty);
        // SAFETY: these three calls are safe between fork and exec. They make the terminal the
        // program's own, with Ctrl-C working even if the tests were started with it ignored.
        unsafe {
            command.pre_exec(|| {
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY as _, 0);
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            })
        };
        let (sender, output) = mpsc::channel();
        let display = io::BufReader::new(keyboard.try_clone().unwrap());
        std::thread::spawn(move || {
            display.bytes().try_for_each(|byte| sender.send(byte.ok()?).ok())
        });
        Self { child: command.spawn().unwrap(), keyboard, output, screen: Vec::new(), folder }
    }

    /// Waits for `prompt`, and then types `keys`.
    fn answer(mut self, prompt: &str, keys: &str) -> Self {
        while !self.screen.ends_with(prompt.as_bytes()) {
            let Ok(byte) = self.output.recv_timeout(PATIENCE) else {
                panic!("no {prompt:?} in:\n{}", String::from_utf8_lossy(&self.screen));
            };
            self.screen.push(byte);
        }
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn finish(mut self) -> (Played, ExitStatus) {
        self.screen.extend(std::iter::from_fn(|| self.output.recv_timeout(PATIENCE).ok()));
        let status = self.child.wait().unwrap();
        let pgn = fs::read_to_string(self.folder.path().join("game.pgn")).unwrap();
        (Played { screen: String::from_utf8_lossy(&self.screen).into(), pgn }, status)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn a_game_is_played_to_mate_in_colour() {
    let (played, status) = Terminal::play(&["--fen", "k7/8/2K5/8/8/8/8/7R w"], &[])
        .answer(FIRST_PROMPT, "Kb7\n")
        .answer("kings may not touch", "kb6\n")
        .answer("\x1b[K2. ", "♖h8\n")
        .answer("Review the game? (yes, no) ", "y\n")
        .finish();
    assert!(status.success());
    assert_says(&played.screen, &["White: accuracy"]);
    assert_eq!(played.ends("1-0", "normal", "checkmate").moves(), ["Kb6", "Kb8", "Rh8#"]);
    assert_says(&played.screen, &["48;5;184m ♖ ", "48;5;203m ♚ "]);
}

#[test]
fn no_color_gives_no_colour_and_a_dumb_terminal_no_control_codes() {
    let screen = |setting, prompt| {
        let game = Terminal::play(&["--fen", BACK_RANK], &[setting]).answer(prompt, "Ra8\n");
        game.finish().0.ends("1-0", "normal", " 8 [R] .").screen.clone()
    };
    let plain = screen(("NO_COLOR", "1"), FIRST_PROMPT);
    let mut codes =
        plain.split('\x1b').skip(1).map(|code| code.matches(char::is_alphabetic).next());
    assert!(plain.is_ascii() && codes.all(|code| code != Some("m")), "{plain}");
    assert!(!screen(("TERM", "dumb"), "\n1. ").contains('\x1b'));
}

#[test]
fn ctrl_c_and_ctrl_d_lose_nothing() {
    for (key, signal) in [("\x03", Some(libc::SIGINT)), ("\x04", None)] {
        let game = Terminal::play(&["--clock", "90+30"], &[]).answer("] 1. ", "e4\n");
        let (played, status) = game.answer("] 2. ", key).finish();
        assert_eq!(status.signal(), signal);
        assert_eq!(played.ends("*", "unterminated", "Jadoube plays").moves().len(), 2);
        assert_eq!(played.pgn.matches("[%clk ").count(), 2);
    }
}

#[test]
fn a_flag_falls_unprompted_and_loses_only_to_a_side_that_can_mate() {
    let wait = |fen| Terminal::play(&["--clock", "0.002", "--fen", fen], &[]).finish().0;
    wait(BACK_RANK).ends("0-1", "time forfeit", "White has run out of time. Black wins.");
    wait("7k/8/8/8/8/8/8/KR6 w").ends("1/2-1/2", "time forfeit", "Black cannot mate");
    wait("2b1k1b1/8/3B4/1p1p1p1p/1P1P1P1P/8/8/4K3 w").ends(
        "1/2-1/2",
        "time forfeit",
        "cannot mate",
    );
    wait("6nk/8/8/8/8/8/P7/K7 w").ends("0-1", "time forfeit", "Black wins");
}

#[test]
fn the_prompt_has_editing_and_history() {
    let (played, _) = Terminal::play(&["--fen", BACK_RANK], &[])
        .answer(FIRST_PROMPT, "Rb8\n")
        .answer(FIRST_PROMPT, "\x1b[A\x1b[D\x7fa\n")
        .finish();
    assert_eq!(played.moves(), ["Ra8#"]);
}
