//! The public API.

use std::time::Duration;

use jadoube::{Clock, Engine, EngineError, Event, Game, Limits, Score};

use crate::BACK_RANK;
use crate::common::game;

#[test]
fn a_blocking_search_returns_the_final_lines() {
    let outcome =
        Engine::new().unwrap().search(&game(BACK_RANK, false), &Limits::new().depth(3).infinite());
    assert_eq!(
        (outcome.best.unwrap().to_string(), outcome.score()),
        ("a1a8".into(), Score::Mate(1))
    );
}

#[test]
fn any_use_of_the_engine_first_ends_its_running_search() {
    let mut engine = Engine::new().unwrap();
    let endless = Limits::new().infinite();
    let first = engine.start(&Game::new(), &endless);
    let second = engine.start(&Game::new(), &endless);
    engine.set_option("Threads", "2").unwrap();
    let third = engine.start(&Game::new(), &endless);
    drop(engine);
    for search in [first, second, third] {
        let answers: Vec<_> = search.map(|event| matches!(event, Event::Done(_))).collect();
        assert_eq!(answers.iter().position(|&done| done), Some(answers.len() - 1));
    }
}

#[test]
fn the_largest_limits_do_not_overflow() {
    let clock = Clock::new(Duration::MAX).increment(Duration::MAX).moves_to_go(u32::MAX);
    let limits = Limits::new().clock(clock).movetime(Duration::MAX).nodes(u64::MAX).mate(u32::MAX);
    let outcome = Engine::new().unwrap().search(&Game::new(), &limits.depth(3));
    assert_eq!((outcome.info.lines[0].depth, outcome.warnings), (3, vec![]));
}

#[test]
fn errors_are_typed() {
    let mut engine = Engine::new().unwrap();
    assert!(matches!(engine.set_option("Bluff", "1"), Err(EngineError::UnknownOption(_))));
    assert!(matches!(engine.set_option("hash", "0"), Err(EngineError::BadValue { .. })));
    assert!(matches!(engine.set_option("Hash", "33554432"), Err(EngineError::Memory { .. })));
}
