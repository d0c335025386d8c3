//! `cargo bench [-- movegen|eval|search]`: speed on one thread.
//!
//! Rivals take turns, and each keeps its best round, so that a noisy machine treats them alike.

mod eval;
mod movegen;
mod search;

use std::time::Instant;

use jadoube::internal::board::Board;
use jadoube::internal::search::STACK_BYTES;
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess};

const ROUNDS: usize = 5;
const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

/// A name, and a job that returns how much work it did.
type Rival<'a> = (String, Box<dyn FnMut() -> u64 + 'a>);

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let groups: [(&str, fn()); 3] =
        [("movegen", movegen::run), ("eval", eval::run), ("search", search::run)];
    for (name, run) in groups {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run).unwrap().join().unwrap();
        }
    }
}

/// Prints each rival's millions of units a second. All must do the same work.
fn race(title: &str, mut rivals: Vec<Rival>) {
    let (mut best, mut agreed) = (vec![0.0f64; rivals.len()], None);
    for _ in 0..ROUNDS {
        for ((name, job), best) in rivals.iter_mut().zip(&mut best) {
            let start = Instant::now();
            let work = job();
            *best = best.max(work as f64 / start.elapsed().as_secs_f64() / 1e6);
            assert_eq!(work, *agreed.get_or_insert(work), "{name} disagrees on {title}");
        }
    }
    for ((name, _), speed) in rivals.iter().zip(best) {
        println!("{title:<18} {name:<12} {speed:>8.2} M/s");
    }
}

fn position(fen: &str) -> Chess {
    fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap()
}

fn board(fen: &str) -> Board {
    Board::from_position(&position(fen))
}
