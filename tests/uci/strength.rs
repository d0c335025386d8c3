//! `UCI_Elo` and `Skill Level`.

use std::collections::HashSet;

use jadoube::{Ending, Engine, Game, Limits, Side};

use crate::common::Uci;
use crate::{MIDDLEGAME, assert_sound};

fn assert_rook_mates(mut defender: Engine, defence: &Limits) {
    let mut weakest = Engine::new().unwrap();
    weakest.set_option("UCI_LimitStrength", "true").unwrap();
    weakest.set_option("UCI_Elo", "400").unwrap();
    let mut game = Game::from_fen("8/8/8/4k3/8/8/8/R3K3 w - - 0 1", false).unwrap();
    while game.outcome().is_none() && game.claimable_draw().is_none() {
        let outcome = match game.turn() {
            Side::White => weakest.search(&game, &Limits::new()),
            Side::Black => defender.search(&game, defence),
        };
        game.play_uci(&outcome.best.unwrap().to_string()).unwrap();
    }
    assert_eq!(game.outcome(), Some(Ending::Checkmate(Side::White)), "{}", game.fen());
}

#[test]
fn the_lowest_rating_mates_with_king_and_rook() {
    assert_rook_mates(Engine::new().unwrap(), &Limits::new().nodes(20_000));
}

#[test]
#[ignore = "needs the Syzygy tables in JADOUBE_TEST_DATA"]
fn the_lowest_rating_mates_with_king_and_rook_against_best_defence() {
    let mut defender = Engine::new().unwrap();
    defender.set_option("SyzygyPath", crate::common::data("syzygy").to_str().unwrap()).unwrap();
    assert_rook_mates(defender, &Limits::new().depth(2));
}

#[test]
fn weak_play_varies_needs_no_clock_and_shows_only_the_chosen_line() {
    let mut engine = Uci::start();
    engine.set("Skill Level", 0);
    let mut moves = HashSet::new();
    for _ in 0..30 {
        engine.send("ucinewgame");
        let reply = engine.search(MIDDLEGAME, "movetime 1000000");
        assert_sound(MIDDLEGAME, &reply);
        assert_eq!(reply.final_lines().len(), 1);
        assert!(reply.number("nodes") < Some(5000));
        moves.insert(reply.best);
    }
    assert!(moves.len() > 2, "{moves:?}");
}
