//! [`Engine`] runs searches: it takes a game and limits, and gives typed events. It prints nothing.
//!
//! `plan` turns the options and limits into one search, `main_thread` runs it on the first of the
//! `threads`, and `report` turns its lines into the `events` that the caller's `handle` gives.

mod error;
mod events;
mod handle;
mod limits;
mod main_thread;
pub mod options;
mod plan;
mod report;
mod setters;
#[cfg(test)]
mod tests;
mod threads;

use std::sync::Arc;

pub use error::EngineError;
pub use events::{Bound, Event, Info, Line, Outcome, Score, Wdl};
pub use handle::Search;
use handle::SearchControl;
use limits::LagMeter;
pub use limits::{Clock, Limits};
use options::DEFAULT_HASH_MIB;
pub use options::{MAX_HASH_MIB, MAX_THREADS, Options};
use threads::ThreadPool;

use crate::eval::Network;
use crate::formats::polyglot::Book;
use crate::search::{STACK_BYTES, TranspositionTable};
use crate::system::{Interrupt, memory};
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
    options: Options,
    threads: ThreadPool,
    pub(crate) table: Arc<TranspositionTable>,
    pub(crate) table_state: TableState,
    pub(crate) network: Arc<Network>,
    pub(crate) tablebase: Arc<Tablebase>,
    book: Option<Book>,
    /// Seeded by the system, so that book moves and limited play differ from game to game.
    rng: fastrand::Rng,
    running: Option<SearchControl>,
    lag: LagMeter,
    /// Lets a signal abandon `Save Hash`.
    pub(crate) interrupt: Interrupt,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TableState {
    /// Empty, and the system has yet to supply its pages.
    Untouched,
    Empty,
    /// From a file that no search has used yet. Old keys may lack the halfmove clock.
    Loaded {
        old_keys: bool,
    },
    Searched,
}

impl Engine {
    /// An engine with the default options: one thread and 16 MiB of hash.
    ///
    /// # Errors
    ///
    /// The system has no memory or thread to spare.
    pub fn new() -> Result<Self, EngineError> {
        Self::with_hash(DEFAULT_HASH_MIB)
    }

    /// As [`Self::new`], but it never holds more hash than this.
    pub(crate) fn with_hash(mebibytes: usize) -> Result<Self, EngineError> {
        // The network cannot fail politely, so it goes first, into the room that the rest needs.
        if !memory::can_map(STACK_BYTES + (DEFAULT_HASH_MIB << 20)) {
            return Err(EngineError::Threads(std::io::ErrorKind::OutOfMemory.into()));
        }
        let mut engine = Self {
            network: Network::embedded(),
            options: Options::default(),
            table: new_table(mebibytes.min(DEFAULT_HASH_MIB))?,
            table_state: TableState::Untouched,
            threads: ThreadPool::new().map_err(EngineError::Threads)?,
            tablebase: Arc::default(),
            book: None,
            rng: fastrand::Rng::new(),
            running: None,
            lag: LagMeter::default(),
            interrupt: Interrupt::never(),
        };
        engine.set_hash(mebibytes).map(|()| engine)
    }

    /// Forgets earlier searches. A table fresh from `Load Hash` stays.
    pub fn new_game(&mut self) {
        if self.table_state == TableState::Searched {
            self.clear_hash();
        }
    }

    /// Does now what the next search would otherwise do on its clock, as UCI's `isready` does.
    pub fn prepare(&mut self) {
        self.settle();
        if self.table_state == TableState::Untouched {
            self.clear_hash();
        }
        let network = Arc::clone(&self.network);
        self.threads.each(move |_, searcher| searcher.prepare(&network));
        if self.options.limit().is_some() {
            crate::levels::model::embedded();
        }
    }

    /// Clears the table and the histories, with every thread taking its share.
    pub(crate) fn clear_hash(&mut self) {
        self.settle();
        let (table, parts) = (Arc::clone(&self.table), self.threads.count());
        self.threads.each(move |part, searcher| {
            searcher.clear();
            table.clear(part, parts);
        });
        self.table_state = TableState::Empty;
    }

    /// Stops a running search, and waits until the threads have let go of the table.
    fn settle(&mut self) {
        if let Some(search) = self.running.take() {
            search.stop();
            self.threads.each(|_, _| {});
        }
    }
}

fn new_table(mebibytes: usize) -> Result<Arc<TranspositionTable>, EngineError> {
    let table = TranspositionTable::new(mebibytes);
    table.map(Arc::new).map_err(|_| EngineError::memory("Hash", mebibytes))
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.settle();
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine").field("options", &self.options).finish_non_exhaustive()
    }
}
