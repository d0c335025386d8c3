//! Perft with bulk counting and no hash, beside shakmaty and cozy-chess.

use divan::Bencher;
use jadoube::internal::board::perft;
use jadoube::internal::cpu::Level;

use crate::positions::{KIWIPETE, board, position};

const NAMES: [&str; 3] = ["start", "kiwipete", "endgame"];

/// Times `count`, which is given a FEN and a depth. All must agree on the answer.
fn race(bencher: Bencher, name: &str, count: fn(&str, u32) -> u64) {
    let (fen, depth, nodes) = match name {
        "start" => ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6, 119_060_324),
        "kiwipete" => (KIWIPETE, 5, 193_690_690),
        _ => ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 7, 178_633_661),
    };
    bencher.counter(nodes).bench(|| assert_eq!(count(fen, depth), nodes));
}

#[divan::bench(name = "jadoube", args = NAMES, sample_count = 5)]
fn ours(bencher: Bencher, name: &str) {
    race(bencher, name, |fen, depth| perft(Level::current(), &board(fen), depth));
}

#[divan::bench(name = "shakmaty", args = NAMES, sample_count = 5)]
fn of_shakmaty(bencher: Bencher, name: &str) {
    race(bencher, name, |fen, depth| shakmaty::perft(&position(fen), depth));
}

#[divan::bench(name = "cozy-chess", args = NAMES, sample_count = 5)]
fn of_cozy_chess(bencher: Bencher, name: &str) {
    race(bencher, name, |fen, depth| cozy_perft(&fen.parse().unwrap(), depth));
}

fn cozy_perft(board: &cozy_chess::Board, depth: u32) -> u64 {
    let mut total = 0;
    if depth == 1 {
        board.generate_moves(|moves| {
            total += moves.len() as u64;
            false
        });
    } else {
        board.generate_moves(|moves| {
            for mv in moves {
                let mut next = board.clone();
                next.play_unchecked(mv);
                total += cozy_perft(&next, depth - 1);
            }
            false
        });
    }
    total
}
