//! `jadoube solve`: a proof of the shortest mate, or that there is none.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use super::args::EngineArgs;
use super::{Error, Result, terminal};
use crate::board::{Board, Move};
use crate::cpu::SCALAR;
use crate::engine::memory;
use crate::rules::{Game, san_line};
use crate::search::STACK_BYTES;
use crate::search::prover::{MAX_MATE, Prover};

const DEFAULT_HASH_MIB: usize = 64;

/// The arguments of `solve`.
#[derive(clap::Args)]
pub struct Args {
    /// Look for a mate in at most this many moves
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=i64::from(MAX_MATE)))]
    mate: u8,
    /// The position; the side to move is the one to give mate
    #[arg(required = true)]
    fen: Vec<String>,
    #[command(flatten)]
    engine: EngineArgs,
}

/// Runs the command.
pub fn run(args: Args) -> Result {
    let game = Game::from_fen_of_either_kind(&args.fen.join(" "))?;
    let board = Board::from_position(game.position());
    if args.engine.syzygy.is_some() {
        terminal::warn("--syzygy is not used: the tables do not hold distances to mate");
    }
    let hash_mib = args.engine.hash.unwrap_or(DEFAULT_HASH_MIB);
    memory::check("Hash", 0, hash_mib)?;
    let threads = args.engine.threads_or_all().min(board.count_moves(SCALAR)).max(1);
    let provers = (0..threads).map(|_| Prover::new((hash_mib << 20) / threads, &|_| false));
    let mut provers = provers.collect::<std::result::Result<Vec<_>, _>>()?;

    let spinner = terminal::progress_bar(None).with_message("moves: looking for a mate");
    spinner.enable_steady_tick(Duration::from_millis(200));
    for moves in 1..=args.mate {
        spinner.set_position(moves.into());
        let keys = find_keys(&mut provers, &board, moves)?;
        if !keys.is_empty() {
            spinner.finish_and_clear();
            return print_solution(&mut provers[0], &game, keys, moves);
        }
    }
    spinner.finish_and_clear();
    Ok(writeln!(io::stdout(), "no mate in {}", args.mate)?)
}

/// Every first move that mates in `moves`. The provers take turns at the next untried one.
fn find_keys(provers: &mut [Prover], board: &Board, moves: u8) -> Result<Vec<Move>> {
    let (candidates, next) = (board.legal_moves(SCALAR), AtomicUsize::new(0));
    let work = |prover: &mut Prover| -> Result<Vec<Move>> {
        let mut keys = Vec::new();
        while let Some(&candidate) = candidates.get(next.fetch_add(1, Ordering::Relaxed)) {
            keys.extend(prover.is_key(board, candidate, moves)?.then_some(candidate));
        }
        Ok(keys)
    };
    thread::scope(|scope| {
        let builder = || thread::Builder::new().stack_size(STACK_BYTES);
        let threads =
            provers.iter_mut().map(|prover| builder().spawn_scoped(scope, || work(prover)));
        let mut keys = Vec::new();
        for thread in threads.collect::<io::Result<Vec<_>>>()? {
            keys.extend(thread.join().map_err(|_| Error::new("the prover failed"))??);
        }
        Ok(keys)
    })
}

/// Prints the keys, then a line for each defence; or, if the problem is cooked, one for each key.
fn print_solution(prover: &mut Prover, game: &Game, mut keys: Vec<Move>, moves: u8) -> Result {
    let board = Board::from_position(game.position());
    let san = |&key: &Move| game.san(board.to_shakmaty_move(key));
    keys.sort_by_key(san);
    let names: Vec<String> = keys.iter().map(san).collect();
    writeln!(io::stdout(), "mate in {moves}: {}", names.join(" "))?;

    for &key in &keys {
        let mut defences = prover.defences(&board, key, moves)?;
        if keys.len() > 1 || defences.is_empty() {
            defences.resize(1, Vec::new());
        }
        for defence in defences {
            writeln!(io::stdout(), "{}", spell(game, [key].into_iter().chain(defence)))?;
        }
    }
    Ok(())
}

/// A line in SAN. As in problem chess, the key is move 1 whichever side plays it.
fn spell(game: &Game, line: impl Iterator<Item = Move>) -> String {
    let moves = san_line(game.position(), line.map(|mv| mv.to_uci(true)));
    let pairs =
        moves.chunks(2).zip(1..).map(|(pair, number)| format!("{number}. {}", pair.join(" ")));
    pairs.collect::<Vec<_>>().join(" ")
}
