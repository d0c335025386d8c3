//! `jadoube perft`.

use clap::value_parser;

use super::position::read_position;
use super::{Result, serve};
use crate::tools::{MAX_PERFT_DEPTH, ToolRun};

#[derive(clap::Args)]
pub struct PerftArgs {
    /// The length of the move sequences, in plies
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(MAX_PERFT_DEPTH)))]
    depth: u32,
    /// Count from this position instead of the start position
    #[arg(long)]
    fen: Option<String>,
    /// Castle by the rules of Chess960, and write it as king takes rook
    #[arg(long)]
    chess960: bool,
}

pub fn run(args: PerftArgs) -> Result {
    let game = read_position(args.fen.as_deref().unwrap_or("startpos"), args.chess960)?;
    serve::print(ToolRun::perft(game, args.depth))
}
