//! The games of a calibration.

use std::fmt;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Instant;

use crate::cli::{Error, Result};
use crate::engine::strength::is_won_ending;
use crate::engine::{Clock, Engine, Limits, Score};
use crate::rules::{Ending, Game};

const LONGEST_GAME: usize = 300;
/// A lead, in centipawns, that even the weakest level converts.
const DECISIVE: i32 = 400;

pub enum Player {
    Own(Box<Engine>),
    Stockfish(Stockfish),
}

impl Player {
    pub fn own(effort: i32) -> Result<Self> {
        let mut engine = Engine::new()?;
        engine.fix_effort(effort, fastrand::u64(..));
        Ok(Self::Own(Box::new(engine)))
    }

    pub fn stockfish(program: &Path, elo: i32, clock: Clock) -> Result<Self> {
        let spawned = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = spawned.map_err(|cause| Error::file(program, cause))?;
        let input = process.stdin.take().expect("it is piped");
        let output = BufReader::new(process.stdout.take().expect("it is piped")).lines();
        let mut stockfish = Stockfish { process, input, output, start: clock, clock };
        stockfish.ask("uci", "uciok")?;
        let limit = "setoption name UCI_LimitStrength value true";
        stockfish
            .ask(&format!("{limit}\nsetoption name UCI_Elo value {elo}\nisready"), "readyok")?;
        Ok(Self::Stockfish(stockfish))
    }

    fn new_game(&mut self) -> Result {
        match self {
            Self::Own(engine) => engine.new_game(),
            Self::Stockfish(stockfish) => {
                stockfish.clock = stockfish.start;
                stockfish.ask("ucinewgame\nisready", "readyok")?;
            }
        }
        Ok(())
    }

    /// The move, and the score if it is our own.
    fn choose(&mut self, game: &Game, position: &str) -> Result<(String, Option<Score>)> {
        match self {
            Self::Own(engine) => {
                let outcome = engine.search(game, &Limits::new());
                let best = outcome.best.ok_or_else(|| Error::new("no move in a live game"))?;
                Ok((best.to_string(), Some(outcome.score())))
            }
            Self::Stockfish(stockfish) => Ok((stockfish.choose(position)?, None)),
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if matches!(self, Self::Own(_)) { "Jadoube" } else { "Stockfish" })
    }
}

/// Plays one game, and returns the points of the player who moves first.
pub fn play(opening: &Game, mut players: [&mut Player; 2]) -> Result<f64> {
    players.iter_mut().try_for_each(|player| player.new_game())?;
    let mut game = opening.clone();
    let mut position = format!("position fen {} moves", game.fen());
    for mover in [0, 1].into_iter().cycle().take(LONGEST_GAME) {
        let mover_wins = 1.0 - mover as f64;
        match game.outcome() {
            Some(Ending::Checkmate(_)) => return Ok(1.0 - mover_wins),
            None if game.claimable_draw().is_none() => {}
            _ => break,
        }
        let (mv, score) = players[mover].choose(&game, &position)?;
        // Finishing is the dearest part of a weak game, and its result is not in doubt.
        if is_won_ending(game.position()) && matches!(score, Some(Score::Cp(DECISIVE..))) {
            return Ok(mover_wins);
        }
        game.play_uci(&mv)?;
        position = format!("{position} {mv}");
    }
    Ok(0.5)
}

pub struct Stockfish {
    process: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
    start: Clock,
    clock: Clock,
}

impl Stockfish {
    /// Sends `commands`, and returns the rest of the first line that starts with `answer`.
    fn ask(&mut self, commands: &str, answer: &str) -> Result<String> {
        let gone = || Error::new(format!("Stockfish exited before its {answer}"));
        self.input.write_all(format!("{commands}\n").as_bytes()).map_err(|_| gone())?;
        let mut lines = self.output.by_ref().map_while(std::io::Result::ok);
        lines.find_map(|line| line.strip_prefix(answer).map(String::from)).ok_or_else(gone)
    }

    fn choose(&mut self, position: &str) -> Result<String> {
        let Clock { remaining, increment, .. } = self.clock;
        let (time, inc, start) = (remaining.as_millis(), increment.as_millis(), Instant::now());
        let go = format!("{position}\ngo wtime {time} btime {time} winc {inc} binc {inc}");
        let answer = self.ask(&go, "bestmove")?;
        self.clock.remaining = remaining.saturating_sub(start.elapsed()) + increment;
        Ok(answer.split_whitespace().next().unwrap_or_default().to_owned())
    }
}

impl Drop for Stockfish {
    fn drop(&mut self) {
        // It may be gone already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
