//! `jadoube solve`: a proof of the shortest mate, or that there is none.

use std::io::{self, Write};
use std::time::Duration;

use super::args::EngineArgs;
use super::position::read_position;
use super::{Result, terminal};
use crate::rules::{Game, Move, san_line};
use crate::search::prover::MAX_MATE;
use crate::tools::{MateSolver, Solution};

#[derive(clap::Args)]
pub struct SolveArgs {
    /// Look for a mate in at most this many moves
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=i64::from(MAX_MATE)))]
    mate: u8,
    /// The position, as a FEN or moves from the start; the side to move is the one to give mate
    #[arg(required = true)]
    fen: Vec<String>,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: SolveArgs) -> Result {
    let game = read_position(&args.fen.join(" "), false)?;
    if args.engine.syzygy.is_some() {
        terminal::warn("--syzygy is not used: the tables do not hold distances to mate");
    }
    let solver = MateSolver::new().threads(args.engine.threads_or_all());
    let solver = args.engine.hash.into_iter().fold(solver, MateSolver::hash);

    let spinner = terminal::progress_bar(None).with_message("moves: looking for a mate");
    spinner.enable_steady_tick(Duration::from_millis(200));
    let mut printed = Ok(());
    // The keys are printed at once, for the defences may take a while.
    let solution = solver.solve_telling(&game, args.mate.into(), |moves, keys| {
        spinner.set_position(u64::from(moves) + 1);
        if !keys.is_empty() {
            spinner.finish_and_clear();
            let keys: Vec<_> = keys.iter().map(|key| game.san(key.legal())).collect();
            printed = writeln!(io::stdout(), "mate in {moves}: {}", keys.join(" "));
        }
    });
    spinner.finish_and_clear();
    printed?;
    let Solution::Mate { lines, .. } = solution? else {
        return Ok(writeln!(io::stdout(), "no mate in {}", args.mate)?);
    };
    Ok(lines.iter().try_for_each(|line| writeln!(io::stdout(), "{}", spell(&game, line)))?)
}

/// A line in SAN. As in problem chess, the key is move 1 whichever side plays it.
fn spell(game: &Game, line: &[Move]) -> String {
    let moves = san_line(game.position(), line.iter().map(Move::to_string));
    let pairs =
        moves.chunks(2).zip(1..).map(|(pair, number)| format!("{number}. {}", pair.join(" ")));
    pairs.collect::<Vec<_>>().join(" ")
}
