//! What each command does.

use std::io;
use std::time::Instant;

use super::chores::{self, Chore};
use super::command::{Command, Position};
use super::diagram;
use super::go::Go;
use super::output::Output;
use super::report;
use crate::engine::option::Spec;
use crate::engine::{self, Engine, Limits, Search};
use crate::rules::{Game, Side};

/// The options that concern only the text. The rest are the engine's.
const OPTIONS: &[Spec<Session>] = &[
    Spec::flag("UCI_Chess960", false, |session| &mut session.chess960),
    Spec::flag("UCI_ShowWDL", false, |session| &mut session.output.show_wdl),
    Spec::text("Debug Log File", |session, path| session.output.open_log(path)),
];

const NO_POSITION: &str = "there is no position, as the last one was refused";

/// Work that goes on in the background.
pub enum Task {
    Search(Search, Limits),
    /// A `go` with no position to search.
    Refusal(Limits),
    Chore(Chore),
}

pub struct Session {
    pub output: Output,
    engine: Engine,
    chess960: bool,
    /// The game, and the command that gave it. `None` after a refused `position`: a move for the
    /// old one would be worse than no move.
    game: Option<(Game, Position)>,
}

impl Session {
    pub fn new(engine: Engine, output: Output) -> Self {
        let game = Some((Game::new(), Position { fen: None, moves: String::new() }));
        Self { output, engine, chess960: false, game }
    }

    /// Runs a command while the engine is idle.
    pub fn execute(&mut self, command: Command, arrival: Instant) -> io::Result<Option<Task>> {
        match command {
            Command::Uci => self.introduce()?,
            Command::IsReady => self.output.say("readyok")?,
            Command::NewGame => self.engine.new_game(),
            Command::SetOption { name, value } => self.set_option(&name, &value)?,
            Command::Position(position) => self.set_position(position)?,
            Command::Go(go) => return self.go(*go, arrival).map(Some),
            Command::Stop | Command::PonderHit | Command::Quit => {}
            Command::Diagram => self.describe(|_, game| diagram::board(game))?,
            Command::Eval => self.describe(diagram::evaluation)?,
            Command::Perft(depth) => {
                let game = self.game.as_ref().ok_or(NO_POSITION.to_owned());
                let chore = game.and_then(|(game, _)| chores::start_perft(game.clone(), depth));
                return self.started(chore);
            }
            Command::Bench(bench) => return self.started(chores::start_bench(&self.engine, bench)),
            Command::GenFens(order) => {
                return self.started(chores::start_genfens(&self.engine, order));
            }
            #[cfg(feature = "tune")]
            Command::Spsa => {
                engine::tuning::spsa_input().try_for_each(|row| self.output.say(row))?
            }
            Command::Bad(cause) => self.output.error(cause)?,
        }
        Ok(None)
    }

    fn introduce(&mut self) -> io::Result<()> {
        let output = &mut self.output;
        output.say(concat!("id name Jadoube ", env!("CARGO_PKG_VERSION")))?;
        output.say("id author the Jadoube project")?;
        engine::OPTIONS.iter().try_for_each(|spec| output.say(report::declaration(spec)))?;
        OPTIONS.iter().try_for_each(|spec| output.say(report::declaration(spec)))?;
        #[cfg(feature = "tune")]
        for tunable in engine::tuning::ALL {
            let kind = report::spin(tunable.default, tunable.min, tunable.max);
            output.say(format_args!("option name {} type {kind}", tunable.name))?;
        }
        output.say("uciok")
    }

    fn set_option(&mut self, name: &str, value: &str) -> io::Result<()> {
        let (was_chess960, old_tables) = (self.chess960, self.engine.tables());
        let applied = match Spec::find(OPTIONS, name) {
            Some(spec) => spec.apply(self, value),
            None => self.engine.set_option(name, value),
        };
        let problems = applied.unwrap_or_else(|error| vec![error.to_string()]);
        problems.iter().try_for_each(|problem| self.output.error(problem))?;
        let tables @ (files, men) = self.engine.tables();
        if tables != old_tables && files > 0 && problems.is_empty() {
            self.output
                .say(format_args!("info string found {files} Syzygy files, for up to {men} men"))?;
        }
        // The option decides how castling is read and spelled, also in a position given before it.
        match self.game.take_if(|_| self.chess960 != was_chess960) {
            Some((_, position)) => self.set_position(Ok(position)),
            None => Ok(()),
        }
    }

    fn set_position(&mut self, position: Result<Position, String>) -> io::Result<()> {
        self.game = None;
        match position.and_then(|position| Ok((self.replay(&position)?, position))) {
            Ok(game) => self.game = Some(game),
            Err(cause) => self.output.error(cause)?,
        }
        Ok(())
    }

    fn replay(&self, position: &Position) -> Result<Game, String> {
        let fen = position.fen.clone().unwrap_or_else(|| Game::new().fen());
        let mut game = Game::from_fen(&fen, self.chess960).map_err(|error| error.to_string())?;
        for mv in position.moves.split_whitespace() {
            game.play_uci(mv).map_err(|error| error.to_string())?;
        }
        Ok(game)
    }

    fn go(&mut self, mut go: Go, arrival: Instant) -> io::Result<Task> {
        if let Some(complaint) = go.complaint.take() {
            self.output.error(complaint)?;
        }
        let Some((game, _)) = &self.game else { return Ok(Task::Refusal(go.limits)) };
        let limits = go.limits_for(game.turn() == Side::White);
        Ok(Task::Search(self.engine.start_at(game, &limits, arrival), limits))
    }

    fn describe(&mut self, lines: fn(&Engine, &Game) -> Vec<String>) -> io::Result<()> {
        match &self.game {
            Some((game, _)) => {
                lines(&self.engine, game).iter().try_for_each(|l| self.output.say(l))
            }
            None => self.output.error(NO_POSITION),
        }
    }

    fn started(&mut self, chore: Result<Chore, String>) -> io::Result<Option<Task>> {
        match chore {
            Ok(chore) => Ok(Some(Task::Chore(chore))),
            Err(cause) => self.output.error(cause).map(|()| None),
        }
    }
}
