//! How quickly the program answers, and in how much memory, beside another engine.
//!
//! `cargo bench --bench response -- [OTHER_ENGINE...]`

#[path = "../tests/common/mod.rs"]
mod common;

use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use common::Uci;

/// Blocked pawns: the search passes depth 100 in moments.
const DEEP: &str = "position fen 8/8/8/2p2k2/p1P1p2p/P1P1P1pP/3K2P1/8 b - - 1 44";

fn main() {
    let others = std::env::args().skip(1).filter(|arg| !arg.starts_with("--"));
    for program in std::iter::once(env!("CARGO_BIN_EXE_jadoube").to_owned()).chain(others) {
        println!("{program}");
        let start = || {
            let mut engine = Uci::spawn(&mut Command::new(&program));
            engine.sync("uci");
            engine
        };
        report("start to readyok", 15, || time(start));

        let mut engine = start();
        engine.search("startpos", "movetime 1000");
        println!(
            "  {:32}{}",
            "peak memory with Hash 16",
            peak_memory(&engine).unwrap_or("?".into())
        );

        for plies in [1000, 10_000] {
            let game =
                format!("position startpos moves{}", " g1f3 g8f6 f3g1 f6g8".repeat(plies / 4));
            report(&format!("position of {plies} plies"), 5, || time(|| engine.sync(&game)));
        }
        for threads in [1, 64] {
            engine.set("Threads", threads);
            report(&format!("stop with {threads} threads"), 5, || {
                engine.sync(&format!("{DEEP}\ngo infinite"));
                sleep(Duration::from_millis(300));
                time(|| {
                    engine.send("stop");
                    engine.reply()
                })
            });
        }
    }
}

/// How long `work` takes, not counting the dropping of its result.
fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let _result = work();
    start.elapsed()
}

fn report(what: &str, runs: usize, run: impl FnMut() -> Duration) {
    let mut times: Vec<_> = std::iter::repeat_with(run).take(runs).collect();
    times.sort_unstable();
    println!("  {what:32}median {:.1?}, worst {:.1?}", times[runs / 2], times[runs - 1]);
}

/// Only Linux says.
fn peak_memory(engine: &Uci) -> Option<String> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", engine.id())).ok()?;
    status.lines().find_map(|line| Some(line.strip_prefix("VmHWM:")?.trim().to_owned()))
}
