//! `jadoube explain`: a position, or one move in it, in plain words.

use std::io::Write;

use shakmaty::Color;

use super::args::{EngineArgs, LimitArgs};
use super::diagram::Style;
use super::play::without_number;
use super::{Error, Result, prose, terminal};
use crate::coach::explain::{Explanation, Paragraph};
use crate::engine::Limits;
use crate::rules::words::excerpt;
use crate::rules::{Game, MoveError};

/// About a second of search, and the same answer on every machine.
const DEFAULT_NODES: u64 = 1_000_000;

#[derive(clap::Args)]
pub struct ExplainArgs {
    /// In quotes: a FEN, `startpos`, or moves from the start, such as "1. e4 e5 2. Nf3"
    position: String,
    /// A move to judge, such as Nf3, g1f3 or O-O
    #[arg(value_name = "MOVE")]
    candidate: Option<String>,
    /// The rest of a position that was not quoted.
    #[arg(hide = true)]
    surplus: Vec<String>,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: ExplainArgs) -> Result {
    if !args.surplus.is_empty() {
        return Err(Error::usage(
            "too many arguments: put the position in quotes, and give one move",
        ));
    }
    let game = read_position(&args.position)?;
    let mut engine = args.engine.engine(args.engine.threads.unwrap_or(1))?;
    let limits = |nodes| args.limits.limits().unwrap_or(Limits::new().nodes(nodes));
    let explanation = match &args.candidate {
        // A move takes two searches.
        Some(text) => Explanation::of_move(&game, text, &mut engine, &limits(DEFAULT_NODES / 2))?,
        None => Explanation::of_position(&game, &mut engine, limits(DEFAULT_NODES)),
    };
    explanation.warnings.iter().for_each(terminal::warn);
    let show = |paragraph| match paragraph {
        Paragraph::Text(lines) => prose::fit(&lines.join("\n")),
        Paragraph::Diagram(marked) => {
            Style::detect().draw(game.position(), Color::White, marked).join("\n")
        }
    };
    let paragraphs: Vec<String> = explanation.paragraphs.into_iter().map(show).collect();
    Ok(writeln!(std::io::stdout(), "{}", paragraphs.join("\n\n"))?)
}

/// A FEN, or else moves from the start. Only a FEN has a slash, but for the result of a draw.
fn read_position(text: &str) -> Result<Game> {
    let is_move = |word: &&str| !["startpos", "moves", "*", "1-0", "0-1", "1/2-1/2"].contains(word);
    let words: Vec<&str> = text.split_whitespace().filter(is_move).collect();
    let as_fen = Game::from_fen_of_either_kind(text);
    if as_fen.is_ok() || text.trim().is_empty() || words.iter().any(|word| word.contains('/')) {
        return Ok(as_fen?);
    }
    let mut game = Game::new();
    for word in words.into_iter().map(without_number).filter(|word| !word.is_empty()) {
        let (side, number) = (game.turn(), game.plies() / 2 + 1);
        game.play(word).map_err(|error| match error {
            MoveError::Unreadable(_) if game.plies() == 0 => {
                Error::new(format_args!("'{}' is neither a FEN nor moves", excerpt(text)))
            }
            _ => Error::new(format_args!("{side}'s move {number}: {error}")),
        })?;
    }
    Ok(game)
}
