//! One move's update of the network, and its output, on each instruction set.

use divan::{Bencher, black_box};
use jadoube::internal::cpu::{Level, SCALAR};
use jadoube::internal::eval::{Evaluator, Network};

use crate::positions::{KIWIPETE, board};

#[divan::bench(args = Level::available(), min_time = 0.5)]
fn children(bencher: Bencher, level: Level) {
    let root = board(KIWIPETE);
    let children: Vec<_> =
        root.legal_moves(SCALAR).into_iter().map(|mv| (mv, root.play(SCALAR, mv))).collect();
    let mut evaluator = Evaluator::new(Network::embedded());
    evaluator.reset(SCALAR, &root);
    bencher.counter(children.len()).bench_local(|| {
        for (mv, child) in &children {
            evaluator.push(&root, *mv);
            black_box(evaluator.evaluate_on(level, child));
            evaluator.pop();
        }
    });
}
