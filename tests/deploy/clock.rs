//! Clocks that have cost other engines games.

use crate::common::{Uci, number};

/// So little can happen here that the search races to great depths.
const BLOCKED_PAWNS: &str = "fen 8/8/8/2p2k2/p1P1p2p/P1P1P1pP/3K2P1/8 b - - 1 44";

#[test]
fn a_deep_search_on_several_threads_keeps_to_the_clock() {
    let mut engine = Uci::start();
    engine.set("Threads", 3);
    let reply = engine.search(BLOCKED_PAWNS, "wtime 887139 btime 7136 winc 5000 binc 5000");
    assert!(reply.number("time").unwrap() < 7136, "{:?}", reply.final_lines());
}

#[test]
fn a_deep_search_on_several_threads_obeys_stop() {
    let mut engine = Uci::start();
    engine.set("Threads", 3);
    engine.send(&format!("position {BLOCKED_PAWNS}\ngo infinite"));
    while number(engine.expect("info depth").last().unwrap(), "depth") < Some(25) {}
    engine.sync("");
    engine.send("stop");
    assert!(engine.reply().best.starts_with("f5"));
}

#[test]
fn the_increment_counts_beside_movestogo() {
    let mut engine = Uci::start();
    engine
        .send("position startpos\ngo wtime 60000 btime 60000 winc 10000 binc 10000 movestogo 500");
    // `expect` fails if the move comes first.
    while number(engine.expect("info depth").last().unwrap(), "time") < Some(1000) {}
    engine.send("stop");
    engine.reply();
}
