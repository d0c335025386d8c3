//! Nodes of a fixed-depth search, on each instruction set.

use std::sync::Arc;

use jadoube::internal::cpu::Level;
use jadoube::internal::eval::Network;
use jadoube::internal::search::{Budget, Job, Searcher, TranspositionTable};

use crate::{KIWIPETE, Rival, board, race};

const DEPTH: u32 = 16;

pub fn run() {
    let rival = |level: Level| -> Rival { (level.to_string(), Box::new(move || search(level))) };
    race("search", Level::available().into_iter().map(rival).collect());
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
