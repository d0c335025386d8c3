//! `cargo bench --bench response`: how quickly the program answers.
//!
//! With `ENGINE` set to the path of another UCI engine, it measures that one.

#[path = "../tests/common/mod.rs"]
mod common;

use std::cell::RefCell;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use common::Uci;
use divan::Bencher;

/// Blocked pawns: the search passes depth 100 in moments.
const DEEP: &str = "position fen 8/8/8/2p2k2/p1P1p2p/P1P1P1pP/3K2P1/8 b - - 1 44";

fn main() {
    divan::main();
}

#[divan::bench(sample_count = 15, sample_size = 1)]
fn start_to_readyok() -> Uci {
    let program = std::env::var_os("ENGINE").unwrap_or(env!("CARGO_BIN_EXE_jadoube").into());
    let mut engine = Uci::spawn(&mut Command::new(program));
    engine.sync("uci");
    engine
}

#[divan::bench(args = [1000, 10_000], sample_count = 5, sample_size = 1)]
fn position_of_plies(bencher: Bencher, plies: usize) {
    let game = format!("position startpos moves{}", " g1f3 g8f6 f3g1 f6g8".repeat(plies / 4));
    let mut engine = start_to_readyok();
    bencher.bench_local(|| engine.sync(&game));
}

#[divan::bench(args = [1, 64], sample_count = 5, sample_size = 1)]
fn stop_with_threads(bencher: Bencher, threads: usize) {
    let engine = RefCell::new(start_to_readyok());
    engine.borrow_mut().set("Threads", threads);
    let think = || {
        engine.borrow_mut().sync(&format!("{DEEP}\ngo infinite"));
        sleep(Duration::from_millis(300));
    };
    bencher.with_inputs(think).bench_local_values(|()| {
        let mut engine = engine.borrow_mut();
        engine.send("stop");
        engine.reply()
    });
}
