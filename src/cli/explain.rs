//! `jadoube explain`: a position, or one move in it, in plain words.

use std::io::Write;

use shakmaty::Color;

use super::args::{EngineArgs, LimitArgs};
use super::diagram::Style;
use super::position::read_position;
use super::{Error, Result, prose, terminal};
use crate::coach::explain::{Explanation, Paragraph};
use crate::engine::Limits;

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
    let game = read_position(&args.position, false)?;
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
