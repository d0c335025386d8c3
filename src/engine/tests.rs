//! The clock, without asking how fast this machine is: time is given, and lateness is in nodes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::handle::Signal;
use super::{Clock, Engine, Event, Limits, Search};
use crate::rules::Game;
use crate::search::Control;

/// So little can happen here that the search races to great depths.
const BLOCKED_PAWNS: &str = "8/8/8/2p2k2/p1P1p2p/P1P1P1pP/3K2P1/8 b - - 1 44";
/// About a millisecond's work for each of three threads.
const PROMPT_NODES: u64 = 6000;

fn three_threads() -> (Engine, Game) {
    let mut engine = Engine::new().unwrap();
    engine.set_option("Threads", "3").unwrap();
    (engine, Game::from_fen(BLOCKED_PAWNS, false).unwrap())
}

/// The nodes that a deep search goes on for after `end`.
fn nodes_after(limits: &Limits, end: fn(&Search)) -> u64 {
    let (mut engine, game) = three_threads();
    let mut search = engine.start(&game, limits);
    let control = Arc::clone(&search.control.0);

    let is_deep = |event| matches!(event, Event::Info(info) if info.lines[0].depth >= 25);
    assert!(search.any(is_deep));
    end(&search);
    let nodes_then = control.nodes();
    let Some(Event::Done(outcome)) = search.last() else { panic!("no answer") };
    outcome.info.nodes - nodes_then
}

#[test]
fn a_deep_search_on_several_threads_ends_promptly() {
    let no_time_left = Limits::new().clock(Clock::new(Duration::ZERO)).ponder();
    assert!(nodes_after(&no_time_left, Search::ponder_hit) < PROMPT_NODES);
    assert!(nodes_after(&Limits::new().infinite(), Search::stop) < PROMPT_NODES);
}

#[test]
fn no_thread_searches_on_a_clock_that_has_run_out() {
    let (mut engine, game) = three_threads();
    let remaining = Duration::from_millis(7136);
    let limits = Limits::new().clock(Clock::new(remaining).increment(Duration::from_secs(5)));
    let search = engine.start_at(&game, &limits, Instant::now() - remaining);
    let Some(Event::Done(outcome)) = search.last() else { panic!("no answer") };
    assert!(outcome.best.is_some() && outcome.info.nodes < PROMPT_NODES, "{outcome:?}");
}

#[test]
fn the_increment_counts_beside_movestogo() {
    let [remaining, increment] = [60, 10].map(Duration::from_secs);
    let limits = Limits::new().clock(Clock::new(remaining).increment(increment).moves_to_go(500));
    let time = Engine::new().unwrap().plan(&Game::new(), &limits, Instant::now()).1.budget.time;
    assert!(time.soft > Some(increment / 2) && time.hard < Some(remaining), "{time:?}");
}

const CARLSBAD: &str =
    "d4 d5 c4 e6 Nc3 Nf6 cxd5 exd5 Bg5 Be7 e3 O-O Bd3 Nbd7 Qc2 Re8 Nf3 c6 O-O Nf8";

fn club_player() -> Engine {
    let mut engine = Engine::new().unwrap();
    engine.set_elo(Some(1500)).unwrap();
    engine.seed(1);
    engine
}

fn after(moves: &str) -> Game {
    let mut game = Game::new();
    moves.split_whitespace().for_each(|mv| game.play(mv).unwrap());
    game
}

#[test]
fn the_pace_is_quick_on_a_recapture_slow_on_a_choice_and_off_unless_limited() {
    let limits = Limits::new().clock(Clock::new(Duration::from_secs(300)));
    let mean = |engine: &mut Engine, game: &Game| {
        (0..50).map(|_| engine.plan(game, &limits, Instant::now()).0.pace).sum::<Duration>() / 50
    };
    let (choice, recapture) = (after(CARLSBAD), after(&format!("{CARLSBAD} Bxf6")));
    let (mut limited, mut full) = (club_player(), Engine::new().unwrap());
    assert_eq!(mean(&mut limited, &choice), Duration::ZERO);
    for engine in [&mut limited, &mut full] {
        engine.set_option("Human Pace", "true").unwrap();
    }
    assert!(mean(&mut limited, &choice) > 4 * mean(&mut limited, &recapture));
    assert_eq!(mean(&mut full, &choice), Duration::ZERO);
}

#[test]
fn a_paced_answer_waits_and_a_stop_releases_it() {
    let mut engine = club_player();
    for limits in [Limits::new(), Limits::new().ponder()] {
        let (mut main, job, search) = engine.plan(&after(CARLSBAD), &limits, Instant::now());
        // With no buffer, a signal can be sent only to a search that waits for one.
        let (sender, signals) = crossbeam_channel::bounded(0);
        (main.pace, main.signals) = (Duration::from_secs(1 << 20), signals);
        job.control.ponder_hit();
        engine.threads.workers[0].give(|searcher| main.run(job, searcher));

        (0..3).for_each(|_| sender.send(Signal::PonderHit).expect("it waits"));
        assert!(!search.events.try_iter().any(|event| matches!(event, Event::Done(_))));
        sender.send(Signal::Stop).expect("it still waits");
        assert!(matches!(search.last(), Some(Event::Done(it)) if it.best.is_some()));
    }
}

#[test]
fn weak_play_varies_and_takes_few_nodes() {
    let (mut engine, game) = (Engine::new().unwrap(), after(CARLSBAD));
    assert_ne!(engine.rng.get_seed(), Engine::new().unwrap().rng.get_seed());
    engine.rng.seed(1);
    engine.set_option("Skill Level", "0").unwrap();
    let mut moves = std::collections::HashSet::new();
    for _ in 0..30 {
        engine.new_game();
        let outcome = engine.search(&game, &Limits::new());
        assert!(outcome.info.nodes < 5000, "{outcome:?}");
        moves.insert(outcome.best);
    }
    assert!(moves.len() > 2, "{moves:?}");
}

#[test]
fn a_panic_in_any_thread_still_gives_a_legal_move() {
    let (mut engine, game, limits) = (Engine::new().unwrap(), Game::new(), Limits::new().depth(4));
    engine.set_threads(2).unwrap();
    // A thread panics when it finds no counters of its own.
    for counters in [0, 1] {
        let (mut main, mut job, search) = engine.plan(&game, &limits, Instant::now());
        job.control = Arc::new(Control::new(counters));
        main.control = Arc::clone(&job.control);
        engine.threads.workers[0].give(|searcher| main.run(job, searcher));

        let Some(Event::Done(outcome)) = search.last() else { panic!("no answer") };
        assert!(game.legal_move_list().contains(&outcome.best.unwrap()));
        assert!(outcome.warnings[0].contains("bug"));
    }
    let afterwards = engine.search(&game, &limits);
    assert_eq!((afterwards.info.lines[0].depth, afterwards.warnings), (4, vec![]));
}

#[test]
fn root_moves_are_checked_as_their_text_is() {
    let (mut engine, game) = (Engine::new().unwrap(), Game::new());
    let [own, foreign] = [game.find_move("Na3"), after("e4").find_move("e5")].map(Result::unwrap);
    let outcome = engine.search(&game, &Limits::new().depth(3).root_moves([foreign, own]));
    assert_eq!((outcome.best, outcome.warnings.len()), (Some(own), 1));
}
