//! Another program that speaks UCI.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use crate::engine::Score;
use crate::formats::text::{ByteLines, MAX_BYTES, decode};
use crate::lab::{LabError, Result};
use crate::rules::Game;

/// A running program.
pub struct ExternalEngine {
    program: PathBuf,
    process: Child,
    input: ChildStdin,
    output: ByteLines<ChildStdout>,
    nodes: u64,
    /// The range of its `UCI_Elo`, if it has that option.
    ratings: Option<(i32, i32)>,
}

impl ExternalEngine {
    /// Starts `program`, to search so many nodes a move.
    pub fn start(program: &Path, nodes: u64) -> Result<Self> {
        let spawned = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = spawned.map_err(LabError::at(program))?;
        let mut input = process.stdin.take().expect("it is piped");
        // Opening its output waits for its first words. If it has exited, reading says so.
        let _ = input.write_all(b"uci\n");
        let output = process.stdout.take().expect("it is piped");
        let output = ByteLines::new(output, None, MAX_BYTES).map_err(LabError::at(program))?;
        let mut this =
            Self { program: program.into(), process, input, output, nodes, ratings: None };
        this.ratings = this.read_until("uciok")?.iter().find_map(|line| elo_range(line));
        Ok(this)
    }

    /// Limits it to the nearest rating that it offers: engines ignore a value out of range.
    pub fn set_rating(&mut self, elo: i32) -> Result<()> {
        let Some((lowest, highest)) = self.ratings else { return Ok(()) };
        let elo = elo.min(highest).max(lowest);
        let limit = "setoption name UCI_LimitStrength value true";
        self.ask(&format!("{limit}\nsetoption name UCI_Elo value {elo}\nisready"), "readyok")?;
        Ok(())
    }

    /// Its move, in UCI notation, and its last score.
    pub fn search(&mut self, game: &Game) -> Result<(String, Score)> {
        let mut start = game.clone();
        while start.undo() {}
        let spell = |mv: &Option<_>| mv.map_or("0000".into(), |mv| game.uci(mv));
        let moves: Vec<String> = game.moves().iter().map(spell).collect();
        let (fen, moves, nodes) = (start.fen(), moves.join(" "), self.nodes);
        let go = format!("position fen {fen} moves {moves}\ngo nodes {nodes}");
        let lines = self.ask(&go, "bestmove")?;
        let score = lines.iter().rev().find_map(|line| {
            number(line, "cp").map(Score::Cp).or(number(line, "mate").map(Score::Mate))
        });
        let best = lines.last().and_then(|line| line.split_whitespace().nth(1));
        Ok((best.unwrap_or_default().to_owned(), score.unwrap_or(Score::Cp(0))))
    }

    /// Sends `commands`, and returns the lines up to the first that starts with `answer`.
    fn ask(&mut self, commands: &str, answer: &str) -> Result<Vec<String>> {
        self.input.write_all(format!("{commands}\n").as_bytes()).map_err(|_| self.gone(answer))?;
        self.read_until(answer)
    }

    fn read_until(&mut self, answer: &str) -> Result<Vec<String>> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(answer)) {
            let line = self.output.next_line().ok().flatten();
            lines.push(decode(&line.ok_or_else(|| self.gone(answer))?));
        }
        Ok(lines)
    }

    fn gone(&self, answer: &str) -> LabError {
        LabError::at(&self.program)(format!("it exited before its {answer}"))
    }
}

impl Drop for ExternalEngine {
    fn drop(&mut self) {
        // It may be gone already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn elo_range(line: &str) -> Option<(i32, i32)> {
    let option = line.strip_prefix("option name UCI_Elo ")?;
    number(option, "min").zip(number(option, "max"))
}

/// The number after the word `key`.
fn number(line: &str, key: &str) -> Option<i32> {
    line.split_whitespace().skip_while(|&word| word != key).nth(1)?.parse().ok()
}

#[test]
fn the_range_of_ratings_is_read_from_the_option() {
    let line = "option name UCI_Elo type spin default 1350 min 1350 max 2850";
    assert_eq!(elo_range(line), Some((1350, 2850)));
    assert_eq!(elo_range("option name Hash type spin default 16 min 1 max 64"), None);
}
