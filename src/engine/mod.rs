//! The engine as a library: it takes a game and limits, and gives typed events. It prints nothing.
//!
//! [`Engine::start`] turns the settings into a `Plan` and hands it to the first worker, which
//! conducts the search (`conductor`) and reports to the caller's [`Search`].

pub mod bench;
mod book;
mod conductor;
mod error;
mod event;
mod handle;
mod limits;
mod mate;
pub(crate) mod memory;
mod openings;
pub mod option;
mod perft;
mod plan;
mod root;
mod settings;
pub mod strength;
#[cfg(feature = "tune")]
pub mod tuning;
mod workers;

use std::sync::Arc;
use std::time::Instant;

pub use error::EngineError;
pub use event::{Bound, Event, Info, Line, Move, Outcome, Score, Wdl};
pub use handle::Search;
pub use limits::{Clock, Limits};
pub use openings::Openings;
#[cfg(feature = "lab")]
pub use openings::Starts;
pub use perft::{MAX_PERFT_DEPTH, divide, perft};
pub use settings::{MAX_HASH_MIB, MAX_THREADS, OPTIONS};

use crate::board::Board;
use crate::cpu::SCALAR;
use crate::eval::{Evaluator, Network};
use crate::rules::Game;
use crate::search::{TranspositionTable, Tunables};
use crate::tablebase::Tablebase;
use book::Book;
use conductor::Conductor;
use handle::Remote;
use option::Spec;
use settings::{DEFAULT_HASH_MIB, Settings};
use workers::Workers;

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
    settings: Settings,
    tunables: Tunables,
    workers: Workers,
    table: Arc<TranspositionTable>,
    contents: Contents,
    network: Arc<Network>,
    tablebase: Arc<Tablebase>,
    book: Option<Book>,
    /// Seeded by the system, so that book moves and limited play differ from game to game.
    rng: fastrand::Rng,
    running: Option<Remote>,
}

/// What the hash table holds.
#[derive(Clone, Copy, PartialEq)]
enum Contents {
    Nothing,
    /// A file that no search has used yet.
    Loaded,
    Searches,
}

impl Engine {
    /// An engine with the default options: one thread and 16 MiB of hash.
    ///
    /// # Errors
    ///
    /// The system has no memory or thread to spare.
    pub fn new() -> Result<Self, EngineError> {
        let mut engine = Self {
            settings: Settings::default(),
            tunables: Tunables::DEFAULT,
            workers: Workers::new().map_err(EngineError::Threads)?,
            table: settings::allocate(DEFAULT_HASH_MIB)?,
            contents: Contents::Nothing,
            network: Network::embedded(),
            tablebase: Arc::default(),
            book: None,
            rng: fastrand::Rng::new(),
            running: None,
        };
        OPTIONS.iter().for_each(|spec| spec.initialise(&mut engine));
        Ok(engine)
    }

    /// Sets a UCI option, named in any letter case, or presses a button. Returns any warnings,
    /// such as a missing tablebase file.
    ///
    /// # Errors
    ///
    /// The name or the value is wrong, or what it asks for cannot be had. The old value stays.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<Vec<String>, EngineError> {
        self.settle();
        #[cfg(feature = "tune")]
        if let Some(applied) = tuning::set(&mut self.tunables, name, value) {
            return applied;
        }
        let spec = Spec::find(OPTIONS, name);
        spec.ok_or_else(|| EngineError::UnknownOption(name.into()))?.apply(self, value)
    }

    /// Forgets earlier searches. A table fresh from `Load Hash` stays.
    pub fn new_game(&mut self) {
        if self.contents == Contents::Searches {
            self.forget();
        }
    }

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

    /// The network's own opinion in centipawns, for the side to move; `None` in check.
    pub(crate) fn evaluate(&self, game: &Game) -> Option<i32> {
        let board = Board::from_position(game.position());
        let mut evaluator = Evaluator::new(Arc::clone(&self.network));
        evaluator.reset(SCALAR, &board);
        let score = (!board.in_check()).then(|| evaluator.evaluate(SCALAR, &board))?;
        Some(self.network.wdl().centipawns(score, &board))
    }

    /// How many Syzygy files are in use, and the men in the largest table.
    pub(crate) fn tables(&self) -> (usize, usize) {
        (self.tablebase.file_count(), self.tablebase.max_pieces())
    }

    /// A new engine that plays as this one would with its options at their defaults.
    pub(crate) fn with_same_network(&self) -> Result<Self, EngineError> {
        let mut engine = Self::new()?;
        (engine.network, engine.tunables) = (Arc::clone(&self.network), self.tunables);
        Ok(engine)
    }

    /// Limits the strength by effort instead of by rating, and makes its choices repeatable.
    #[cfg(any(test, feature = "lab"))]
    pub(crate) fn fix_effort(&mut self, effort: i32, seed: u64) {
        self.settings.effort = Some(effort);
        self.rng.seed(seed);
    }

    fn stop(&mut self) {
        if let Some(search) = self.running.take() {
            search.stop();
        }
    }

    /// Stops a running search, and waits until the workers have let go of the table.
    fn settle(&mut self) {
        if self.running.is_some() {
            self.stop();
            self.workers.wait();
        }
    }

    /// Clears the table and the histories, with every worker taking its share.
    fn forget(&mut self) {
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
