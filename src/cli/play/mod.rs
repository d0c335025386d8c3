//! `jadoube play`: a game against the engine, in the terminal.

mod arbiter;
mod clock;
mod command;
mod end;
mod opponent;
mod scoresheet;
mod screen;
mod session;

use std::path::PathBuf;

use shakmaty::{Color, Position};

use super::Result;
use super::args::{EngineArgs, LimitArgs};
use crate::rules::Game;
use clock::TimeControl;
use opponent::Opponent;
use scoresheet::Scoresheet;
use session::Session;

#[derive(clap::Args)]
pub struct Args {
    /// The engine's strength, from 400 up [default: full strength]
    #[arg(long, value_name = "N")]
    elo: Option<u32>,
    /// Your side [default: the side to move]
    #[arg(long, visible_alias = "color", ignore_case = true)]
    colour: Option<Colour>,
    /// Minutes for each side, plus seconds added after each move [default: no clocks]
    #[arg(long, value_name = "5+3")]
    clock: Option<TimeControl>,
    /// Start from this position
    #[arg(long)]
    fen: Option<String>,
    /// Play Chess960, from a random first position unless --fen gives one
    #[arg(long)]
    chess960: bool,
    /// Play by the over-the-board rules on touched pieces and illegal moves
    #[arg(long)]
    touch_move: bool,
    /// Add the game to this PGN file [default: jadoube-<date>.pgn]
    #[arg(long, value_name = "OUT")]
    pgn: Option<PathBuf>,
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

pub fn run(args: Args) -> Result {
    let game = match (args.fen.as_deref().map(str::trim), args.chess960) {
        (None, true) => Game::from_fen(&random_chess960(&mut fastrand::Rng::new()), true)?,
        (None, false) => Game::new(),
        (Some("startpos"), chess960) => Game::from_fen(&Game::new().fen(), chess960)?,
        (Some(fen), true) => Game::from_fen(fen, true)?,
        (Some(fen), false) => Game::from_fen_of_either_kind(fen)?,
    };
    let player = match args.colour {
        None => game.position().turn(),
        Some(Colour::White) => Color::White,
        Some(Colour::Black) => Color::Black,
        Some(Colour::Random) => Color::from_white(fastrand::bool()),
    };
    let engine = args.engine.engine(args.engine.threads.unwrap_or(1))?;
    let opponent = Opponent::new(engine, args.elo, args.limits.limits())?;
    let sheet = Scoresheet::open(args.pgn, &game, player, args.elo, args.clock)?;
    Session::new(game, player, opponent, sheet, args.clock, args.touch_move)?.run()
}

/// The FEN of one of the 960 first positions, each as likely as another.
fn random_chess960(rng: &mut fastrand::Rng) -> String {
    let mut rank = *b"rnbqkbnr";
    loop {
        rng.shuffle(&mut rank);
        let files = |letter| (0..8).filter(|&file| rank[file] == letter).collect::<Vec<usize>>();
        let (bishops, rooks, king) = (files(b'b'), files(b'r'), files(b'k')[0]);
        if bishops[0] % 2 != bishops[1] % 2 && (rooks[0]..rooks[1]).contains(&king) {
            let black: String = rank.into_iter().map(char::from).collect();
            return format!("{black}/pppppppp/8/8/8/8/PPPPPPPP/{} w KQkq", black.to_uppercase());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_960_first_positions_and_each_may_castle_both_ways() {
        let mut rng = fastrand::Rng::with_seed(1);
        let fens: std::collections::HashSet<_> =
            (0..15_000).map(|_| random_chess960(&mut rng)).collect();
        assert_eq!(fens.len(), 960);
        for fen in fens {
            assert!(Game::from_fen(&fen, true).unwrap().fen().starts_with(&fen));
        }
    }
}
