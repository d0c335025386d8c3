use std::time::{Duration, Instant};

use shakmaty::Position;

use super::{MIN_ELO, effort_at};
use crate::engine::{Clock, Engine, Event, Limits};
use crate::rules::{Ending, Game, Side};

fn player(elo: i32) -> Engine {
    let mut engine = Engine::new().unwrap();
    engine.set_option("UCI_Elo", &elo.to_string()).unwrap();
    engine.fix_effort(effort_at(elo), 1);
    engine
}

fn after(moves: &str) -> Game {
    let mut game = Game::new();
    moves.split_whitespace().for_each(|mv| game.play(mv).unwrap());
    game
}

/// How often in 200 tries one of the `wanted` moves is played.
fn share(elo: i32, game: &Game, wanted: &[&str]) -> f64 {
    let mut engine = player(elo);
    let moves = (0..200).map(|_| engine.search(game, &Limits::new()).best.unwrap().to_string());
    moves.filter(|mv| wanted.contains(&mv.as_str())).count() as f64 / 200.0
}

#[test]
fn a_club_player_opens_in_the_centre_but_not_always_alike() {
    assert!(share(1200, &Game::new(), &["e2e4", "d2d4"]) >= 0.7);
    assert!(share(1200, &Game::new(), &["e2e4"]) <= 0.9);
}

#[test]
fn a_club_player_castles() {
    let (mut engine, mut castled) = (player(1200), 0);
    for _ in 0..40 {
        let mut game = Game::new();
        while game.plies() < 50 && game.position().castles().any() && game.outcome().is_none() {
            let mv = engine.search(&game, &Limits::new()).best.unwrap().legal();
            castled += usize::from(mv.is_castle());
            game.push(mv).unwrap();
        }
    }
    assert!(castled >= 48, "{castled} of 80 sides");
}

#[test]
fn a_beginner_recaptures_with_or_without_the_moves_before() {
    let game = after("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6");
    for game in [Game::from_fen(&game.fen(), false).unwrap(), game] {
        assert!(share(MIN_ELO, &game, &["d7c6", "b7c6"]) >= 0.9);
    }
}

#[test]
fn only_a_beginner_falls_for_scholars_mate() {
    let game = after("e4 e5 Bc4 Nc6 Qh5");
    let defences = ["g7g6", "d8e7", "d8f6", "g8h6", "d7d5"];
    assert!((0.3..0.98).contains(&share(MIN_ELO, &game, &defences)));
    assert_eq!(share(2000, &game, &defences), 1.0);
}

#[test]
fn a_mate_that_is_searched_is_always_played() {
    let (mut beginner, game) = (player(MIN_ELO), after("e4 e5 Bc4 Nc6 Qh5 Nf6"));
    assert!(share(1500, &game, &["h5f7"]) >= 0.95);
    // A beginner may overlook it, but not among two moves: one line more makes it search both.
    beginner.set_option("MultiPV", "2").unwrap();
    let limits = Limits::new().search_moves(["h5f7", "c4f7"]);
    assert!((0..50).all(|_| beginner.search(&game, &limits).best.unwrap().to_string() == "h5f7"));
}

#[test]
fn searchmoves_multipv_and_go_mate_reach_moves_that_nobody_considers() {
    let (mut engine, game) = (player(MIN_ELO), Game::new());
    let forced = engine.search(&game, &Limits::new().search_moves(["b1a3"]));
    assert_eq!(forced.best.unwrap().to_string(), "b1a3");
    let problem = Game::from_fen("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", false).unwrap();
    assert_eq!(engine.search(&problem, &Limits::new().mate(2)).best.unwrap().to_string(), "a1a6");
    engine.set_option("MultiPV", "20").unwrap();
    assert_eq!(engine.search(&game, &Limits::new()).info.lines.len(), 20);
}

#[test]
fn odd_positions_get_a_legal_move_and_finished_ones_none() {
    let mut engine = player(1500);
    for (fen, chess960) in [
        ("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1", false),
        ("rk2r3/pppppppp/8/8/8/8/PPPPPPPP/RK2R3 w AEae - 0 1", true),
        ("4k3/8/8/8/pP6/8/8/4K3 b - b3 0 60000", false),
        ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", false),
    ] {
        let game = Game::from_fen(fen, chess960).unwrap();
        let (outcome, legal) = (engine.search(&game, &Limits::new()), game.legal_moves());
        assert!(
            outcome.best.map_or(legal.is_empty(), |mv| legal.contains(&mv.to_string())),
            "{fen}"
        );
        assert_eq!(outcome.warnings, [""; 0]);
    }
}

#[test]
fn a_far_higher_rating_wins() {
    let (mut players, mut game) = ([2000, MIN_ELO].map(player), Game::new());
    while game.outcome().is_none() {
        let outcome = players[game.plies() % 2].search(&game, &Limits::new());
        game.push(outcome.best.unwrap().legal()).unwrap();
    }
    assert_eq!(game.outcome(), Some(Ending::Checkmate(Side::White)), "{}", game.fen());
}

const CARLSBAD: &str =
    "d4 d5 c4 e6 Nc3 Nf6 cxd5 exd5 Bg5 Be7 e3 O-O Bd3 Nbd7 Qc2 Re8 Nf3 c6 O-O Nf8";

#[test]
fn the_pace_is_quick_on_a_recapture_slow_on_a_choice_and_off_unless_limited() {
    let limits = Limits::new().clock(Clock::new(Duration::from_secs(300)));
    let mean = |engine: &mut Engine, game: &Game| {
        (0..50).map(|_| engine.plan(game, &limits, Instant::now()).pace).sum::<Duration>() / 50
    };
    let (choice, recapture) = (after(CARLSBAD), after(&format!("{CARLSBAD} Bxf6")));
    let (mut limited, mut full) = (player(1500), Engine::new().unwrap());
    assert_eq!(mean(&mut limited, &choice), Duration::ZERO);
    for engine in [&mut limited, &mut full] {
        engine.set_option("Human Pace", "true").unwrap();
    }
    assert!(mean(&mut limited, &choice) > 4 * mean(&mut limited, &recapture));
    assert_eq!(mean(&mut full, &choice), Duration::ZERO);
}

#[test]
fn a_paced_answer_waits_and_a_stop_releases_it() {
    let mut engine = player(1500);
    engine.set_option("Human Pace", "true").unwrap();
    let limits = Limits::new().clock(Clock::new(Duration::from_secs(36_000)));
    for limits in [limits.clone(), limits.ponder()] {
        let search = engine.start(&after(CARLSBAD), &limits);
        search.ponder_hit();
        let soon = || search.events().recv_timeout(Duration::from_millis(100)).ok();
        assert!(!std::iter::from_fn(soon).any(|event| matches!(event, Event::Done(_))));
        search.stop();
        assert!(matches!(search.last(), Some(Event::Done(outcome)) if outcome.best.is_some()));
    }
}
