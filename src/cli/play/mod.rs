//! `jadoube play`: a game against the engine, in the terminal.

mod command;
mod dialogue;
mod keyboard;
mod screen;

use std::path::{Path, PathBuf};

use shakmaty::Color;

use super::args::{EncodingArgs, EngineArgs, LimitArgs};
use super::position::read_position;
use super::{Error, Result, terminal};
use crate::coach::play::{self, Archive, Lesson, Opponent, Scoresheet, Terms, TimeControl};
use crate::formats::pgn::{PgnGame, PgnReader};
use crate::rules::Game;
use crate::system::files::open_input;
use screen::Screen;

#[derive(clap::Args)]
pub struct PlayArgs {
    /// The engine's strength, from 400 up [default: full strength]
    #[arg(long, value_name = "N")]
    elo: Option<u32>,
    /// Your side [default: the side to move]
    #[arg(long, visible_alias = "color", ignore_case = true)]
    colour: Option<Colour>,
    /// Minutes for each side, plus seconds added after each move [default: no clocks]
    #[arg(long, value_name = "5+3")]
    clock: Option<TimeControl>,
    /// Start from this position: a FEN, or moves from the start
    #[arg(long)]
    fen: Option<String>,
    /// Play Chess960, from a random first position unless --fen gives one
    #[arg(long)]
    chess960: bool,
    /// Play by the over-the-board rules on touched pieces and illegal moves
    #[arg(long)]
    touch_move: bool,
    /// Be told why a move is a blunder, and offered to take it back
    #[arg(long)]
    coach: bool,
    /// Go on with the last unfinished game of this PGN file, with its sides, strength and clocks
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fen", "chess960"])]
    resume: Option<PathBuf>,
    /// Go on with this game of that file instead: its GameId tag, or its number from 1
    #[arg(long, value_name = "ID", requires = "resume")]
    game: Option<String>,
    /// Add the game to this PGN file [default: that of --resume, or jadoube-<date>.pgn]
    #[arg(long, value_name = "OUT")]
    pgn: Option<PathBuf>,
    #[command(flatten)]
    text: EncodingArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Colour {
    White,
    Black,
    Random,
}

pub fn run(args: PlayArgs) -> Result {
    let (record, source) = match &args.resume {
        Some(path) => args.saved_game(path).map(|(record, source)| (record, Some(source)))?,
        None => (Scoresheet::blank(&args.first_position()?), None),
    };
    let saved = Terms::of(&record);
    let player = match args.colour {
        None => saved.player,
        Some(Colour::White) => Color::White,
        Some(Colour::Black) => Color::Black,
        Some(Colour::Random) => Color::from_white(fastrand::bool()),
    };
    let (elo, control) = (args.elo.or(saved.elo), args.clock.or(saved.control));
    let terms = Terms { player, elo, control, touch_move: args.touch_move, coached: args.coach };

    let engine = args.engine.engine(args.engine.threads.unwrap_or(1))?;
    let opponent = Opponent::new(engine, elo, Screen::is_terminal(), args.limits.limits())
        .map_err(|error| Error::usage(format_args!("--elo: {error}")))?;
    let named = args.pgn.or(args.resume.filter(|path| path.is_file())).map(Archive::new);
    if let Some(archive) = &named {
        archive.probe(&record.to_string()).map_err(|error| Error::file(archive.path(), error))?;
    }
    let is_named = named.is_some();
    let sheet = Scoresheet::new(record, source, terms, named.unwrap_or_else(Archive::of_today));
    dialogue::run(Lesson::new(terms, opponent, sheet)?, terms, is_named)
}

impl PlayArgs {
    fn first_position(&self) -> Result<Game> {
        let shuffled = self.chess960.then(|| play::random_chess960(&mut fastrand::Rng::new()));
        let position = self.fen.as_deref().or(shuffled.as_deref());
        read_position(position.unwrap_or("startpos"), self.chess960)
    }

    /// The game and its text.
    fn saved_game(&self, path: &Path) -> Result<(PgnGame, String)> {
        let file = open_input(path).map_err(|error| Error::file(path, error))?;
        let games = PgnReader::with_encoding(file, self.text.encoding).map_err(Into::into);
        let find = |games| play::unfinished_game(games, self.game.as_deref(), terminal::warn);
        games.and_then(find).map_err(|error| Error::file(path, error))
    }
}
