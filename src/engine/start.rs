//! Starting a search.

use std::sync::Arc;
use std::time::Instant;

use super::conductor::Conductor;
use super::state::{Contents, Engine};
use super::{Event, Limits, Outcome, Search};
use crate::rules::Game;

impl Engine {
    /// Searches the game's position and waits for the answer. As nothing can stop it meanwhile,
    /// give it a limit; `infinite` and `ponder` are ignored.
    pub fn search(&mut self, game: &Game, limits: &Limits) -> Outcome {
        let limits = Limits { infinite: false, ponder: false, ..limits.clone() };
        let outcome = self.start(game, &limits).find_map(|event| match event {
            Event::Done(outcome) => Some(outcome),
            _ => None,
        });
        outcome.expect("every search ends with its answer")
    }

    /// Starts to search the game's position, and returns at once.
    pub fn start(&mut self, game: &Game, limits: &Limits) -> Search {
        self.start_at(game, limits, Instant::now())
    }

    /// As [`Self::start`], for a search whose clock began to run at `start`.
    pub(crate) fn start_at(&mut self, game: &Game, limits: &Limits, start: Instant) -> Search {
        // No need to wait for it: the first worker takes its tasks in order.
        self.stop();
        let plan = self.plan(game, limits, start);
        self.contents = Contents::Searches;
        let (search, link) = Search::new(Arc::clone(&plan.job.control));
        self.running = Some(search.remote());
        self.workers.first().give(move |searcher| Conductor::conduct(plan, link, searcher));
        search
    }
}
