//! The clock, without asking how fast this machine is: time is given, and lateness is in nodes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::conductor::Conductor;
use super::{Clock, Engine, Event, Limits, Search};
use crate::rules::Game;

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
    let plan = engine.plan(&game, limits, Instant::now());
    let control = Arc::clone(&plan.job.control);
    let (mut search, link) = Search::new(Arc::clone(&control));
    engine.workers.first().give(|searcher| Conductor::conduct(plan, link, searcher));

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
    let time = Engine::new().unwrap().plan(&Game::new(), &limits, Instant::now()).job.budget.time;
    assert!(time.soft > Some(increment / 2) && time.hard < Some(remaining), "{time:?}");
}
