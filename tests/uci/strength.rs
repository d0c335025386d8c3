//! `Skill Level` over UCI. What depends on a level's random choices is tested with a seed, in
//! `src/levels/tests.rs` and `src/engine/tests.rs`.

use crate::common::Uci;
use crate::{MIDDLEGAME, assert_sound};

#[test]
fn weak_play_needs_no_clock_and_shows_only_the_chosen_line() {
    let mut engine = Uci::start();
    engine.set("Skill Level", 0);
    for _ in 0..30 {
        engine.send("ucinewgame");
        let reply = engine.search(MIDDLEGAME, "movetime 1000000");
        assert_sound(MIDDLEGAME, &reply);
        assert_eq!(reply.lines.len(), 1);
    }
}
