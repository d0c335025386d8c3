//! What each command does.

use std::time::Instant;

use super::chores::{self, Chore};
use super::command::{PositionText, UciCommand};
use super::diagram;
use super::go::Go;
use super::output::Output;
use super::report;
use crate::engine::option::Spec;
use crate::engine::{self, Engine, Limits, Search};
use crate::rules::{Game, Side};

/// The options that concern only the text. The rest are the engine's.
const OPTIONS: &[Spec<UciSession>] = &[
    Spec::flag("UCI_Chess960", false, |session| &mut session.chess960),
    Spec::flag("UCI_ShowWDL", false, |session| &mut session.output.show_wdl),
    Spec::text("Debug Log File", |session, path| session.output.open_log(path)),
];

const HELP: &str = "\
Jadoube is a chess engine. It speaks UCI, usually to a chess GUI, but you can type here too:
  uci                                 list the options
  setoption name Hash value 256       set one
  position startpos moves e2e4 e7e5   set up a position; also: position fen <FEN>
  go depth 15                         search; also: nodes, movetime, mate, infinite
  stop                                end the search, and give the best move
  d, eval                             show the board, or the network's evaluation
  go perft 5, bench                   count moves, or measure the speed
  quit                                leave
To play a game, review games or have a position explained, run: jadoube --help";

const NO_POSITION: &str = "there is no position, as the last one was refused";

/// Work that goes on in the background.
pub enum Task {
    Search(Search, Limits),
    /// A `go` with no position to search.
    Refusal(Limits),
    Chore(Chore),
}

pub struct UciSession {
    pub output: Output,
    engine: Engine,
    chess960: bool,
    /// The game, and the command that gave it. `None` after a refused `position`: a move for the
    /// old one would be worse than no move.
    game: Option<(Game, PositionText)>,
}

impl UciSession {
    pub fn new(engine: Engine, output: Output) -> Self {
        let game = Some((Game::new(), PositionText { fen: None, moves: String::new() }));
        Self { output, engine, chess960: false, game }
    }

    /// Runs a command while the engine is idle.
    pub fn execute(&mut self, command: UciCommand, arrival: Instant) -> Option<Task> {
        match command {
            UciCommand::Uci => self.introduce(),
            UciCommand::IsReady => self.output.say("readyok"),
            UciCommand::NewGame => self.engine.new_game(),
            UciCommand::SetOption { name, value } => self.set_option(&name, &value),
            UciCommand::Position(position) => self.set_position(position),
            UciCommand::Go(go) => return Some(self.go(*go, arrival)),
            UciCommand::Stop | UciCommand::PonderHit | UciCommand::Quit => {}
            UciCommand::Diagram => self.describe(|_, game| diagram::board(game)),
            UciCommand::Eval => self.describe(diagram::evaluation),
            UciCommand::Help => HELP.lines().for_each(|line| self.output.say(line)),
            UciCommand::Perft(depth) => {
                let game = self.game.as_ref().ok_or(NO_POSITION.to_owned());
                let chore = game.and_then(|(game, _)| chores::start_perft(game.clone(), depth));
                return self.started(chore);
            }
            UciCommand::Bench(bench) => {
                return self.started(chores::start_bench(&self.engine, bench));
            }
            UciCommand::GenFens(order) => {
                return self.started(chores::start_genfens(&self.engine, order));
            }
            #[cfg(feature = "tune")]
            UciCommand::Spsa => engine::tuning::spsa_input().for_each(|row| self.output.say(row)),
            UciCommand::Bad(cause) => self.output.error(cause),
        }
        None
    }

    fn introduce(&mut self) {
        let output = &mut self.output;
        output.say(concat!("id name Jadoube ", env!("CARGO_PKG_VERSION")));
        output.say("id author the Jadoube project");
        engine::OPTIONS.iter().for_each(|spec| output.say(report::declaration(spec)));
        OPTIONS.iter().for_each(|spec| output.say(report::declaration(spec)));
        #[cfg(feature = "tune")]
        for tunable in engine::tuning::ALL {
            let kind = report::spin(tunable.default, tunable.min, tunable.max);
            output.say(format_args!("option name {} type {kind}", tunable.name));
        }
        output.say("uciok");
    }

    fn set_option(&mut self, name: &str, value: &str) {
        let (was_chess960, old_tables) = (self.chess960, self.engine.tables());
        let applied = match Spec::find(OPTIONS, name) {
            Some(spec) => spec.apply(self, value),
            None => self.engine.set_option(name, value),
        };
        let problems = applied.unwrap_or_else(|error| vec![error.to_string()]);
        problems.iter().for_each(|problem| self.output.error(problem));
        let tables @ (files, pieces) = self.engine.tables();
        if tables != old_tables && files > 0 && problems.is_empty() {
            self.output.say(format_args!(
                "info string found {files} Syzygy files, for up to {pieces} pieces"
            ));
        }
        // The option decides how castling is read and spelled, also in a position given before it.
        if let Some((_, position)) = self.game.take_if(|_| self.chess960 != was_chess960) {
            self.set_position(Ok(position));
        }
    }

    fn set_position(&mut self, position: Result<PositionText, String>) {
        self.game = None;
        match position.and_then(|position| Ok((self.replay(&position)?, position))) {
            Ok(game) => self.game = Some(game),
            Err(cause) => self.output.error(cause),
        }
    }

    fn replay(&self, position: &PositionText) -> Result<Game, String> {
        let fen = position.fen.clone().unwrap_or_else(|| Game::new().fen());
        let mut game = Game::from_fen(&fen, self.chess960).map_err(|error| error.to_string())?;
        for mv in position.moves.split_whitespace() {
            game.play_uci(mv).map_err(|error| error.to_string())?;
        }
        Ok(game)
    }

    fn go(&mut self, mut go: Go, arrival: Instant) -> Task {
        if let Some(complaint) = go.complaint.take() {
            self.output.error(complaint);
        }
        let Some((game, _)) = &self.game else { return Task::Refusal(go.limits) };
        let limits = go.limits_for(game.turn() == Side::White);
        Task::Search(self.engine.start_at(game, &limits, arrival), limits)
    }

    fn describe(&mut self, lines: fn(&Engine, &Game) -> Vec<String>) {
        match &self.game {
            Some((game, _)) => lines(&self.engine, game).iter().for_each(|l| self.output.say(l)),
            None => self.output.error(NO_POSITION),
        }
    }

    fn started(&mut self, chore: Result<Chore, String>) -> Option<Task> {
        chore.map(Task::Chore).map_err(|cause| self.output.error(cause)).ok()
    }
}
