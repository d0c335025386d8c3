//! `jadoube explain`: a position, or one move in it, in plain words.

mod laws;
mod pawns;
#[cfg(test)]
mod tests;
mod verdict;

use std::io::{self, Write};

use shakmaty::{Bitboard, Color, Position};

use super::args::{EngineArgs, LimitArgs};
use super::diagram::Style;
use super::{Error, Result, prose};
use crate::engine::Limits;
use crate::rules::{Game, MoveError};
use verdict::Verdict;

/// About a second of search, and the same answer on every machine.
const DEFAULT_NODES: u64 = 1_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// The position as a FEN, in quotes, or `startpos`
    fen: String,
    /// A move to judge, such as Nf3, g1f3 or O-O
    #[arg(value_name = "MOVE")]
    candidate: Option<String>,
    /// The other fields of a FEN that was not quoted.
    #[arg(hide = true)]
    surplus: Vec<String>,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args) -> Result {
    if !args.surplus.is_empty() {
        return Err(Error::usage("too many arguments: put the FEN in quotes, and give one move"));
    }
    let game = match args.fen.trim() {
        "startpos" => Game::new(),
        fen => Game::from_fen_of_either_kind(fen)?,
    };
    let lines = match &args.candidate {
        Some(text) => judge(&game, text)?,
        None => describe(&game, &args)?,
    };
    Ok(writeln!(io::stdout(), "{}", lines.join("\n"))?)
}

fn fit(lines: Vec<String>) -> Vec<String> {
    lines.iter().map(|line| prose::fit(line)).collect()
}

fn judge(game: &Game, text: &str) -> Result<Vec<String>> {
    let mut lines = match game.parse_move(text) {
        Ok(m) => vec![format!("legal: {}", laws::legal_move(game, m))],
        Err(MoveError::Illegal(_, why)) => vec![format!("illegal: {why}")],
        Err(error) => return Err(error.into()),
    };
    lines.extend(game.outcome().map(|ending| format!("The game is already over, by {ending}.")));
    Ok(fit(lines))
}

fn describe(game: &Game, args: &Args) -> Result<Vec<String>> {
    let (position, style) = (game.position(), Style::detect());
    let draw = |marked| style.draw(position, Color::White, marked);
    let mut paragraphs = vec![draw(Bitboard::EMPTY), fit(laws::position(game))];
    if game.outcome().is_none() {
        let mut engine = args.engine.engine(args.engine.threads.unwrap_or(1))?;
        let limits = args.limits.limits().unwrap_or(Limits::new().nodes(DEFAULT_NODES));
        let verdict = Verdict::search(&mut engine, game, limits);
        let favourite = verdict.favourite(position.turn());
        for (text, square) in pawns::passed_pawns(position, favourite) {
            paragraphs.push(fit(text));
            paragraphs.extend(square.map(draw));
        }
        paragraphs.extend([pawns::opposition(position), verdict.lines(game)].map(fit));
    } else if position.board().occupied() == position.board().kings() {
        // Two bare kings are how books introduce the opposition.
        paragraphs.push(fit(pawns::opposition(position)));
    }
    paragraphs.retain(|lines| !lines.is_empty());
    Ok(paragraphs.join(&String::new()))
}
