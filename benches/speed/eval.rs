//! One move's update of the network, and its output.

use std::hint::black_box;

use jadoube::internal::board::Board;
use jadoube::internal::cpu::{Level, SCALAR};
use jadoube::internal::eval::{Evaluator, Network};

use crate::{KIWIPETE, Rival, board, race};

const REPEATS: u64 = 20_000;

pub fn run() {
    let rival = |level: Level| -> Rival {
        (level.to_string(), Box::new(move || evaluate_children(level, &board(KIWIPETE))))
    };
    race("eval", Level::available().into_iter().map(rival).collect());
}

fn evaluate_children(level: Level, root: &Board) -> u64 {
    let children: Vec<_> =
        root.legal_moves(SCALAR).into_iter().map(|mv| (mv, root.play(SCALAR, mv))).collect();
    let mut evaluator = Evaluator::new(Network::embedded());
    evaluator.reset(SCALAR, root);
    for _ in 0..REPEATS {
        for (mv, child) in &children {
            evaluator.push(root, *mv);
            black_box(evaluator.evaluate_on(level, child));
            evaluator.pop();
        }
    }
    REPEATS * children.len() as u64
}
