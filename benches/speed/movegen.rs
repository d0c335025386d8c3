//! Perft with bulk counting and no hash, beside shakmaty and cozy-chess.

use jadoube::internal::board::perft;
use jadoube::internal::cpu::Level;

use crate::{KIWIPETE, Rival, board, position, race};

const POSITIONS: [(&str, &str, u32); 3] = [
    ("start", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6),
    ("kiwipete", KIWIPETE, 5),
    ("endgame", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 7),
];

pub fn run() {
    for (name, fen, depth) in POSITIONS {
        let rivals: Vec<Rival> = vec![
            ("jadoube".into(), Box::new(|| perft(Level::current(), &board(fen), depth))),
            ("shakmaty".into(), Box::new(|| shakmaty::perft(&position(fen), depth))),
            ("cozy-chess".into(), Box::new(|| cozy_perft(&fen.parse().unwrap(), depth))),
        ];
        race(&format!("perft/{name}"), rivals);
    }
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
