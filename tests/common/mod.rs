//! Drives the real binary, for every integration test.
#![allow(dead_code, reason = "each test binary uses its own part")]

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use jadoube::Game;

/// How long a silence counts as a hang. It is long so that a loaded machine passes.
const PATIENCE: Duration = Duration::from_secs(120);

pub const ERROR: &str = "info string error: ";

/// The program under test.
pub fn jadoube() -> Command {
    Command::new(env!("CARGO_BIN_EXE_jadoube"))
}

/// A file or folder of the public test data.
pub fn data(name: &str) -> PathBuf {
    let folder = std::env::var_os("JADOUBE_TEST_DATA").expect("JADOUBE_TEST_DATA is set");
    PathBuf::from(folder).join(name)
}

/// The game that `position <position>` sets up.
pub fn game(position: &str, chess960: bool) -> Game {
    let (start, moves) = position.split_once(" moves").unwrap_or((position, ""));
    let fen = start.strip_prefix("fen ").map_or_else(|| Game::new().fen(), str::to_owned);
    let mut game = Game::from_fen(&fen, chess960).unwrap();
    moves.split_whitespace().for_each(|mv| game.play_uci(mv).unwrap());
    game
}

/// Waits for something that is bound to happen.
#[track_caller]
pub fn eventually(mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < PATIENCE, "the program hangs");
        thread::sleep(Duration::from_millis(5));
    }
}

/// A finished run.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs the program to its end, with `input` on standard input.
pub fn run(args: &[&str], input: impl AsRef<[u8]>) -> Ran {
    run_command(jadoube().args(args), input)
}

/// As [`run`], for a command with its own environment or folder.
pub fn run_command(command: &mut Command, input: impl AsRef<[u8]>) -> Ran {
    let mut child = spawn_piped(command.stderr(Stdio::piped()));
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = thread::scope(|scope| {
        // The program may rightly exit without reading everything.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(!stderr.contains("panicked"), "{stderr}");
    let status = output.status.code().expect("the program was killed by a signal");
    Ran { status, stdout: String::from_utf8(output.stdout).unwrap(), stderr }
}

fn spawn_piped(command: &mut Command) -> Child {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}

/// A running engine, spoken to as a GUI would. Dropping it ends the process.
pub struct Uci {
    child: Child,
    stdin: Option<ChildStdin>,
    lines: Receiver<String>,
}

impl Uci {
    /// An engine that has finished the handshake.
    pub fn start() -> Self {
        let mut engine = Self::spawn(&mut jadoube());
        engine.send("uci");
        engine.expect("uciok");
        engine
    }

    /// An engine that has been told nothing yet.
    pub fn spawn(command: &mut Command) -> Self {
        let mut child = spawn_piped(command);
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.ok()?).ok()));
        Self { stdin: child.stdin.take(), child, lines }
    }

    /// The process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Sends one or more lines in a single write.
    pub fn send(&mut self, lines: &str) {
        self.send_bytes(format!("{lines}\n").as_bytes());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.stdin.as_mut().expect("the input is open").write_all(bytes).unwrap();
    }

    /// The next line, or `None` once the engine has exited.
    pub fn line(&mut self) -> Option<String> {
        match self.lines.recv_timeout(PATIENCE) {
            Ok(line) => Some(line),
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => panic!("the engine hangs"),
        }
    }

    /// The lines up to and including the first that starts with `prefix`.
    /// A `bestmove` on the way fails the test.
    pub fn expect(&mut self, prefix: &str) -> Vec<String> {
        let mut lines = Vec::new();
        loop {
            let line = self.line().unwrap_or_else(|| panic!("no {prefix:?} in {lines:#?}"));
            let found = line.starts_with(prefix);
            assert!(found || !line.starts_with("bestmove"), "{line:?} came before {prefix:?}");
            lines.push(line);
            if found {
                return lines;
            }
        }
    }

    /// Sends `lines` and `isready`, and returns what was said before `readyok`.
    pub fn sync(&mut self, lines: &str) -> Vec<String> {
        self.send(&format!("{lines}\nisready"));
        let mut said = self.expect("readyok");
        said.pop();
        said
    }

    /// Sets an option, which must be accepted.
    pub fn set(&mut self, name: &str, value: impl std::fmt::Display) {
        let said = self.sync(&format!("setoption name {name} value {value}"));
        assert!(!said.iter().any(|line| line.starts_with(ERROR)), "{said:?}");
    }

    /// Waits for the answer to a `go`.
    pub fn reply(&mut self) -> Reply {
        let mut lines = self.expect("bestmove");
        let answer = lines.pop().unwrap();
        Reply {
            best: word_after(&answer, "bestmove").unwrap().to_owned(),
            ponder: word_after(&answer, "ponder").map(str::to_owned),
            lines,
        }
    }

    /// Sends `position <position>` and `go <limits>`, and waits for the answer.
    pub fn search(&mut self, position: &str, limits: &str) -> Reply {
        self.send(&format!("position {position}\ngo {limits}"));
        self.reply()
    }

    /// Closes the input, and returns the remaining lines and the exit status.
    pub fn finish(mut self) -> (Vec<String>, ExitStatus) {
        self.stdin = None;
        let lines = std::iter::from_fn(|| self.line()).collect();
        (lines, self.child.wait().unwrap())
    }
}

impl Drop for Uci {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The answer to one `go`.
#[derive(Debug)]
pub struct Reply {
    pub best: String,
    pub ponder: Option<String>,
    /// Everything said before `bestmove`.
    pub lines: Vec<String>,
}

impl Reply {
    /// The last report of each MultiPV line, best first.
    pub fn final_lines(&self) -> Vec<&str> {
        let scored = self.lines.iter().map(String::as_str).filter(|line| line.contains(" score "));
        let scored: Vec<_> = scored.collect();
        let first = scored.iter().rposition(|line| number(line, "multipv").unwrap_or(1) == 1);
        scored[first.expect("a scored line precedes bestmove")..].to_vec()
    }

    /// The number after `key` (`depth`, `nodes`, `cp`, `mate`...) in the final best line.
    pub fn number(&self, key: &str) -> Option<i64> {
        number(self.final_lines()[0], key)
    }

    /// Checks what every client relies on: each line is legal and ends with the game, and the
    /// answer is the start of the last one.
    pub fn assert_sound(&self, game: &Game) {
        for line in &self.lines {
            let mut game = game.clone();
            for (ply, mv) in pv(line).into_iter().enumerate() {
                assert!(ply == 0 || game.claimable_draw().is_none(), "{line} runs past a draw");
                assert!(game.legal_moves().iter().any(|legal| legal == mv), "{mv} in {line}");
                game.play_uci(mv).unwrap();
            }
        }
        let pv = pv(self.final_lines()[0]);
        assert_eq!((pv[0], pv.get(1).copied()), (&*self.best, self.ponder.as_deref()));
    }

    /// The causes of the errors that were reported.
    pub fn errors(&self) -> Vec<&str> {
        self.lines.iter().filter_map(|line| line.strip_prefix(ERROR)).collect()
    }
}

pub fn word_after<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.split(' ').skip_while(|&word| word != key).nth(1)
}

pub fn number(line: &str, key: &str) -> Option<i64> {
    word_after(line, key).map(|word| word.parse().unwrap())
}

/// The moves after `pv`.
pub fn pv(line: &str) -> Vec<&str> {
    line.split(' ').skip_while(|&word| word != "pv").skip(1).collect()
}
