//! Property tests, the same on every run. proptest shrinks a failure to a short game.

use std::cell::RefCell;
use std::fmt;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Move, Position};

/// Calls `check` with so many of the strategy's values. It fails by panicking.
pub fn for_all<S: Strategy>(cases: u32, strategy: S, check: impl FnMut(S::Value)) {
    let rng_seed = RngSeed::Fixed(1);
    let config =
        ProptestConfig { cases, rng_seed, failure_persistence: None, ..Default::default() };
    let check = RefCell::new(check);
    let outcome = TestRunner::new(config).run(&strategy, |value| {
        check.borrow_mut()(value);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

/// A game of legal moves.
#[derive(Clone)]
pub struct RandomGame {
    /// Each position, with the move played from it. There is at least one.
    pub turns: Vec<(Chess, Move)>,
}

impl fmt::Debug for RandomGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "fen {} moves", Fen::from_position(&self.turns[0].0, EnPassantMode::Legal))?;
        self.turns
            .iter()
            .try_for_each(|(_, mv)| write!(f, " {}", mv.to_uci(CastlingMode::Chess960)))
    }
}

/// Games of up to `plies` from any of `starts`.
pub fn games(starts: impl Into<Vec<Chess>>, plies: usize) -> impl Strategy<Value = RandomGame> {
    let choices = prop::collection::vec(any::<Index>(), 1..=plies);
    (select(starts.into()), choices).prop_map(|(mut position, choices)| {
        let play = |choice: Index| {
            let mv = *choice.get(&Some(position.legal_moves()).filter(|it| !it.is_empty())?);
            let before = position.clone();
            position.play_unchecked(mv);
            Some((before, mv))
        };
        RandomGame { turns: choices.into_iter().map_while(play).collect() }
    })
}
