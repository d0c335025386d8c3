//! What an engine holds between searches. `setup` changes it, and `start` puts it to work.

use std::sync::Arc;

use super::book::Book;
use super::handle::Remote;
use super::lag::LagMeter;
use super::scale::PawnScale;
use super::settings::Settings;
use super::workers::Workers;
use crate::board::Board;
use crate::cpu::SCALAR;
use crate::eval::{Evaluator, Network};
use crate::rules::Game;
use crate::search::{TranspositionTable, Tunables};
use crate::system::Interrupt;
use crate::tablebase::Tablebase;

/// A chess engine: its options, its threads, and what it remembers of earlier searches.
///
/// It runs one search at a time. Every method that takes `&mut self`, and dropping the engine,
/// first stops a search that is still running.
///
/// ```
/// use jadoube::{Engine, Game, Limits};
///
/// let outcome = Engine::new()?.search(&Game::new(), &Limits::new().depth(6));
/// println!("{}", outcome.best.expect("there are legal moves"));
/// # Ok::<(), jadoube::EngineError>(())
/// ```
pub struct Engine {
    pub(super) settings: Settings,
    pub(super) tunables: Tunables,
    pub(super) workers: Workers,
    pub(super) table: Arc<TranspositionTable>,
    pub(super) contents: Contents,
    pub(super) network: Arc<Network>,
    pub(super) tablebase: Arc<Tablebase>,
    pub(super) book: Option<Book>,
    /// Seeded by the system, so that book moves and limited play differ from game to game.
    pub(super) rng: fastrand::Rng,
    pub(super) running: Option<Remote>,
    pub(super) lag: LagMeter,
    pub(super) interrupt: Interrupt,
}

/// What the hash table holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Contents {
    Nothing,
    /// A file that no search has used yet.
    Loaded,
    Searches,
}

impl Engine {
    /// Forgets earlier searches. A table fresh from `Load Hash` stays.
    pub fn new_game(&mut self) {
        if self.contents == Contents::Searches {
            self.forget();
        }
    }

    /// The network's own opinion in centipawns, for the side to move; `None` in check.
    pub(crate) fn evaluate(&self, game: &Game) -> Option<i32> {
        let board = Board::from_position(game.position());
        let mut evaluator = Evaluator::new(Arc::clone(&self.network));
        evaluator.reset(SCALAR, &board);
        let score = (!board.in_check()).then(|| evaluator.evaluate(SCALAR, &board))?;
        Some(self.network.wdl().centipawns(score, &board))
    }

    /// The rate at which this network's scores turn into pawns.
    pub(crate) fn pawn_scale(&self) -> PawnScale {
        PawnScale::of(Arc::clone(&self.network))
    }

    /// How many Syzygy files are in use, and the pieces in the largest table.
    pub(crate) fn tables(&self) -> (usize, usize) {
        (self.tablebase.file_count(), self.tablebase.max_pieces())
    }

    /// Limits the strength by effort instead of by rating, and makes its choices repeatable.
    #[cfg(any(test, feature = "lab"))]
    pub(crate) fn fix_effort(&mut self, effort: i32, seed: u64) {
        self.settings.effort = Some(effort);
        self.rng.seed(seed);
    }

    pub(super) fn stop(&mut self) {
        if let Some(search) = self.running.take() {
            search.stop();
        }
    }

    /// Stops a running search, and waits until the workers have let go of the table.
    pub(super) fn settle(&mut self) {
        if self.running.is_some() {
            self.stop();
            self.workers.wait();
        }
    }

    /// Clears the table and the histories, with every worker taking its share.
    pub(super) fn forget(&mut self) {
        self.settle();
        let (table, parts) = (Arc::clone(&self.table), self.workers.count());
        self.workers.each(move |part, searcher| {
            searcher.clear();
            table.clear(part, parts);
        });
        self.contents = Contents::Nothing;
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.stop();
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine").field("settings", &self.settings).finish_non_exhaustive()
    }
}

/// The hash key of the game's position.
pub fn key(game: &Game) -> u64 {
    Board::from_position(game.position()).key()
}
