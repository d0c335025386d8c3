//! Clocks that have cost other engines games. How promptly a search ends is counted in nodes, in
//! `src/engine/tests.rs`.

use crate::common::{self, Uci, number};

/// So little can happen here that the search races to great depths.
const BLOCKED_PAWNS: &str = "fen 8/8/8/2p2k2/p1P1p2p/P1P1P1pP/3K2P1/8 b - - 1 44";

#[test]
fn a_deep_search_on_several_threads_goes_by_its_own_clock() {
    let mut engine = Uci::start();
    engine.set("Threads", 3);
    // On White's clock it would think for months.
    let reply = engine.search(BLOCKED_PAWNS, "wtime 887139000000 btime 713 winc 5000 binc 5000");
    reply.assert_sound(&common::game(BLOCKED_PAWNS, false));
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
