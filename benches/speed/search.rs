//! Nodes of a fixed-depth search, on each instruction set.

use std::sync::Arc;

use divan::Bencher;
use jadoube::internal::cpu::Level;
use jadoube::internal::eval::Network;
use jadoube::internal::search::{Budget, Job, Searcher, TranspositionTable};

use crate::positions::{KIWIPETE, board};

const DEPTH: u32 = 16;

#[divan::bench(args = Level::available(), sample_count = 5)]
fn kiwipete(bencher: Bencher, level: Level) {
    let nodes = search(Level::current());
    bencher
        .counter(nodes)
        .bench(|| assert_eq!(search(level), nodes, "{level} searches another tree"));
}

fn search(level: Level) -> u64 {
    let job = Job::new(
        board(KIWIPETE),
        Network::embedded(),
        Arc::new(TranspositionTable::new(16).unwrap()),
    );
    let job = Job { level, budget: Budget { depth: Some(DEPTH), ..Budget::default() }, ..job };
    Searcher::new().run(&job, 0, &mut |_| {});
    job.control.nodes()
}
