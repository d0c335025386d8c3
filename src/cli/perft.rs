//! `jadoube perft`.

use clap::value_parser;

use super::{Result, serve};
use crate::engine::MAX_PERFT_DEPTH;
use crate::rules::Game;
use crate::uci::chores;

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
    let game = match (args.fen, args.chess960) {
        (Some(fen), false) => Game::from_fen_of_either_kind(&fen)?,
        (fen, chess960) => Game::from_fen(&fen.unwrap_or_else(|| Game::new().fen()), chess960)?,
    };
    serve::print(chores::start_perft(game, args.depth))
}
