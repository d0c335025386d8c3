//! What each command does.

use std::time::Instant;

use super::command::{PositionText, UciCommand};
use super::go::Go;
use super::output::Output;
use super::{diagram, options};
use crate::engine::{Engine, Limits, Search};
use crate::rules::{Game, Side};
use crate::search::Tunable;
use crate::tools::ToolRun;

/// The options that concern only the text. The rest are the engine's.
const TEXT_OPTIONS: [(&str, &str); 3] = [
    ("UCI_Chess960", "check default false"),
    ("UCI_ShowWDL", "check default false"),
    ("Debug Log File", "string default <empty>"),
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
    /// A `go`. It has no search if there is no position.
    Go(Option<Search>, Limits),
    Tool(ToolRun),
}

pub struct UciSession {
    pub output: Output,
    engine: Engine,
    chess960: bool,
    /// The game, and the command that gave it. `None` after a refused `position`: a move for the
    /// old one would be worse than no move.
    game: Option<(Game, PositionText)>,
    /// The last `readyok`. A script sends on without waiting for it, but no clock starts before it.
    ready_at: Instant,
}

impl UciSession {
    pub fn new(engine: Engine, output: Output) -> Self {
        let game = Some((Game::new(), PositionText::default()));
        Self { output, engine, chess960: false, game, ready_at: Instant::now() }
    }

    /// Runs a command while the engine is idle. An error is for the caller to print.
    pub fn execute(&mut self, command: UciCommand, at: Instant) -> Result<Option<Task>, String> {
        let game = self.game.as_ref().map(|(game, _)| game).ok_or(NO_POSITION);
        let output = &mut self.output;
        match command {
            UciCommand::Uci => introduce(output),
            UciCommand::IsReady => {
                self.engine.prepare();
                self.ready_at = Instant::now();
                output.say("readyok");
            }
            UciCommand::NewGame => self.engine.new_game(),
            UciCommand::SetOption(name, value) => {
                self.set_option(&name, &value).map_err(|error| error.to_string())?;
            }
            UciCommand::Position(position) => {
                self.game = None;
                self.set_position(position?)?;
            }
            UciCommand::Go(go) => return Ok(Some(self.go(*go, at.max(self.ready_at)))),
            UciCommand::Tool(tool) => return Ok(Some(Task::Tool(tool.start(&self.engine, game)?))),
            UciCommand::Stop | UciCommand::PonderHit | UciCommand::Quit => {}
            UciCommand::Diagram => diagram::board(game?).for_each(|line| output.say(line)),
            UciCommand::Eval => output.say(diagram::evaluation(&self.engine, game?)),
            UciCommand::Help => HELP.lines().for_each(|line| output.say(line)),
            // The rows of OpenBench's SPSA form, with its usual final learning rate.
            UciCommand::Spsa => {
                for Tunable { name, default, min, max, step } in options::TUNABLES {
                    output.say(format!("{name}, int, {default}, {min}, {max}, {step}, 0.002"));
                }
            }
            UciCommand::Bad(cause) => return Err(cause),
        }
        Ok(None)
    }

    fn go(&mut self, mut go: Go, start: Instant) -> Task {
        go.complaint.take().into_iter().for_each(|complaint| self.output.error(complaint));
        let Some((game, _)) = &self.game else { return Task::Go(None, go.limits) };
        let limits = go.limits_for(game.turn() == Side::White);
        Task::Go(Some(self.engine.start_at(game, &limits, start)), limits)
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), Box<dyn std::error::Error>> {
        match TEXT_OPTIONS.iter().map(|it| it.0).find(|known| known.eq_ignore_ascii_case(name)) {
            Some(name @ "UCI_Chess960") => {
                let old = std::mem::replace(&mut self.chess960, options::flag(name, value)?);
                // It decides how castling is read and spelled, also in a position given before it.
                if let Some((_, position)) = self.game.take_if(|_| self.chess960 != old) {
                    self.set_position(position)?;
                }
            }
            Some(name @ "UCI_ShowWDL") => self.output.show_wdl = options::flag(name, value)?,
            Some(_) => self.output.open_log(options::file(value))?,
            None => {
                let tables = |it: &Engine| (it.tablebase.file_count(), it.tablebase.max_pieces());
                let old = tables(&self.engine);
                let warnings = self.engine.set_option(name, value)?;
                warnings.iter().for_each(|warning| self.output.error(warning));
                let (files, pieces) = tables(&self.engine);
                if (files, pieces) != old && files > 0 && warnings.is_empty() {
                    let found = format!("found {files} Syzygy files, for up to {pieces} pieces");
                    self.output.say(format_args!("info string {found}"));
                }
            }
        }
        Ok(())
    }

    fn set_position(&mut self, position: PositionText) -> Result<(), String> {
        let fen = position.fen.clone().unwrap_or_else(|| Game::new().fen());
        let mut game = Game::from_fen(&fen, self.chess960).map_err(|error| error.to_string())?;
        for mv in position.moves.split_whitespace() {
            game.play_uci(mv).map_err(|error| error.to_string())?;
        }
        self.game = Some((game, position));
        Ok(())
    }
}

fn introduce(output: &mut Output) {
    output.say(concat!("id name Jadoube ", env!("CARGO_PKG_VERSION")));
    output.say("id author the Jadoube project");
    let text_options = TEXT_OPTIONS.map(|(name, kind)| (name, kind.to_owned()));
    for (name, kind) in options::declarations().chain(text_options) {
        output.say(format_args!("option name {name} type {kind}"));
    }
    output.say("uciok");
}
