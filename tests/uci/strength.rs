//! `UCI_Elo` and `Skill Level`.

use std::collections::HashSet;

use jadoube::{Ending, Engine, Game, Limits, Side};

use crate::common::Uci;
use crate::{MIDDLEGAME, assert_sound};

fn rated(elo: u32) -> Engine {
    let mut engine = Engine::new().unwrap();
    engine.set_option("UCI_LimitStrength", "true").unwrap();
    engine.set_option("UCI_Elo", &elo.to_string()).unwrap();
    engine
}

fn play_out(mut game: Game, white: &mut Engine, black: &mut Engine, black_limits: &Limits) -> Game {
    while game.outcome().is_none() && game.claimable_draw().is_none() {
        let outcome = match game.turn() {
            Side::White => white.search(&game, &Limits::new()),
            Side::Black => black.search(&game, black_limits),
        };
        game.play_uci(&outcome.best.unwrap().to_string()).unwrap();
    }
    game
}

#[test]
fn the_lowest_rating_mates_with_king_and_rook() {
    let start = Game::from_fen("8/8/8/4k3/8/8/8/R3K3 w - - 0 1", false).unwrap();
    let end =
        play_out(start, &mut rated(400), &mut Engine::new().unwrap(), &Limits::new().nodes(20_000));
    assert_eq!(end.outcome(), Some(Ending::Checkmate(Side::White)), "{}", end.fen());
}

#[test]
#[ignore = "needs the Syzygy tables in JADOUBE_TEST_DATA"]
fn the_lowest_rating_mates_with_king_and_rook_against_best_defence() {
    let mut defender = Engine::new().unwrap();
    defender.set_option("SyzygyPath", crate::common::data("syzygy").to_str().unwrap()).unwrap();
    let start = Game::from_fen("8/8/8/4k3/8/8/8/R3K3 w - - 0 1", false).unwrap();
    let end = play_out(start, &mut rated(400), &mut defender, &Limits::new().depth(2));
    assert_eq!(end.outcome(), Some(Ending::Checkmate(Side::White)), "{}", end.fen());
}

#[test]
fn a_far_higher_rating_wins() {
    let end = play_out(Game::new(), &mut rated(2000), &mut rated(400), &Limits::new());
    assert_eq!(end.outcome(), Some(Ending::Checkmate(Side::White)), "{}", end.fen());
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
