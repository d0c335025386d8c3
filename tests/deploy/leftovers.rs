//! Whatever the client does, nothing is left running or lying about.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::common::{self, ERROR, Uci, eventually};

/// An engine whose output nobody reads. Dropping it ends the process.
struct Unread(Child);

impl Unread {
    fn start(args: &[&str]) -> Self {
        let mut command = common::jadoube();
        Self(command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap())
    }

    /// Asks for far more lines than a pipe holds.
    fn fill_pipe(&mut self) {
        self.send(&"uci\n".repeat(300));
    }

    fn send(&mut self, lines: &str) {
        writeln!(self.0.stdin.as_mut().unwrap(), "{lines}").unwrap();
    }

    fn assert_exits_cleanly(mut self) {
        eventually(|| self.0.try_wait().unwrap().is_some());
        assert!(self.0.wait().unwrap().success());
    }
}

impl Drop for Unread {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn signal(process: u32, name: &str) {
    let kill = format!("kill -s {name} {process}");
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

fn names_in(folder: &Path) -> Vec<String> {
    let name = |file: fs::DirEntry| file.file_name().into_string().unwrap();
    fs::read_dir(folder).unwrap().map(Result::unwrap).map(name).collect()
}

#[test]
fn stop_and_quit_are_heard_while_the_output_is_blocked() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut engine = Unread::start(&[&format!("--Debug Log File={}", log.path().display())]);
    engine.fill_pipe();
    engine.send("go infinite\nstop");
    eventually(|| fs::read_to_string(&log).unwrap().contains("<< bestmove"));
    engine.send("go infinite\nquit");
    engine.assert_exits_cleanly();
}

#[test]
fn quit_ends_a_tool_whose_output_is_blocked() {
    let mut engine = Unread::start(&[]);
    engine.fill_pipe();
    engine.send("genfens 1000000000 seed 1 book None\nquit");
    engine.assert_exits_cleanly();
}

#[test]
fn a_reader_that_comes_back_has_lost_nothing() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut engine = Unread::start(&[&format!("--Debug Log File={}", log.path().display())]);
    engine.fill_pipe();
    engine.send("go depth 3");
    engine.0.stdin = None;
    eventually(|| fs::read_to_string(&log).unwrap().contains("<< bestmove"));
    let lines = BufReader::new(engine.0.stdout.take().unwrap()).lines();
    let lines: Vec<_> = lines.map(Result::unwrap).collect();
    assert_eq!(lines.iter().filter(|line| *line == "uciok").count(), 300);
    let [.., report, answer] = &lines[..] else { panic!("{lines:?}") };
    assert!(report.starts_with("info depth 3") && answer.starts_with("bestmove"));
    engine.assert_exits_cleanly();
}

#[test]
fn silent_work_ends_when_its_reader_has_gone() {
    let (typed, no_args) = (&["go perft 12", "go mate 4 depth 99", ""][..], &[][..]);
    let runs = typed.iter().map(|&command| (no_args, command));
    for (args, command) in runs.chain([(&["perft", "12"][..], ""), (&["go perft 12"], "")]) {
        let mut engine = Unread::start(args);
        if args.is_empty() {
            engine.send(command);
        }
        engine.0.stdout = None;
        engine.assert_exits_cleanly();
    }
}

#[test]
fn a_pipe_or_a_device_is_refused_as_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let fifo = folder.path().join("fifo");
    assert!(Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    let mut engine = Uci::start();
    engine.search("startpos", "depth 1");
    for path in [fifo.to_str().unwrap(), "/dev/zero"] {
        engine.set("HashFile", path);
        for option in ["EvalFile", "BookFile", "Debug Log File", "Save Hash", "Load Hash"] {
            let said = engine.sync(&format!("setoption name {option} value {path}"));
            let named = |line: &str| line.starts_with(ERROR) && line.contains(path);
            assert!(matches!(&said[..], [line] if named(line)), "{option}: {said:?}");
        }
    }
    engine.set("Debug Log File", "/dev/null");
    // Opening this makes a new terminal.
    #[cfg(target_os = "linux")]
    engine.set("Debug Log File", "/dev/ptmx");
}

#[test]
fn a_signal_during_save_hash_leaves_a_whole_file_and_no_draft() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("table");
    let with_file = || {
        let mut engine = Uci::start();
        engine.set("HashFile", file.display());
        engine
    };
    let mut engine = with_file();
    engine.search("startpos", "depth 5");
    // From the first `readyok` on, it is always in the middle of a save.
    engine.send(&"setoption name Save Hash\nisready\n".repeat(500));
    engine.expect("readyok");
    signal(engine.id(), "TERM");
    assert_eq!(engine.finish().1.code(), None, "it did not die of the signal");
    assert_eq!(names_in(folder.path()), ["table"]);
    assert_eq!(with_file().sync("setoption name Load Hash"), [""; 0]);
}

#[test]
fn a_signal_that_the_client_switched_off_stays_off() {
    let mut shell = Command::new("sh");
    shell.args(["-c", "trap '' HUP INT; exec \"$0\""]).arg(common::jadoube().get_program());
    let mut engine = Uci::spawn(&mut shell);
    engine.sync("");
    ["HUP", "INT"].into_iter().for_each(|name| signal(engine.id(), name));
    engine.search("startpos", "depth 8");
    assert!(engine.finish().1.success());
}
