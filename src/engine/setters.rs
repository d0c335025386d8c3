//! Changing the options. Clients send them all before each game, so an unchanged one costs nothing.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::options::{MAX_HASH_MIB, MAX_MULTI_PV, MAX_THREADS};
use super::threads::THREAD_MIB;
use super::{Engine, EngineError, Options, TableState, new_table};
use crate::eval::Network;
use crate::formats::polyglot::Book;
use crate::levels::{FULL_SKILL, MAX_ELO, MIN_ELO};
use crate::tablebase::Tablebase;

impl Engine {
    /// Searches on `count` threads, from 1 to 1024: the option `Threads`.
    ///
    /// # Errors
    ///
    /// The count is out of range, or the system cannot start so many.
    pub fn set_threads(&mut self, count: usize) -> Result<(), EngineError> {
        self.settle();
        EngineError::check_range("Threads", count, 1..=MAX_THREADS)?;
        let before = self.threads.count();
        EngineError::check_memory("Threads", before * THREAD_MIB, count * THREAD_MIB, 0)?;
        self.threads.resize(count).map_err(EngineError::Threads)?;
        if count > before && self.is_table_empty() {
            // So that the table lies near all the threads, whichever option came first.
            self.replace_table(self.table.mebibytes())?;
        }
        Ok(())
    }

    /// Gives the transposition table so many MiB: the option `Hash`.
    ///
    /// # Errors
    ///
    /// The size is zero, or more than the machine has free.
    pub fn set_hash(&mut self, mebibytes: usize) -> Result<(), EngineError> {
        self.settle();
        EngineError::check_range("Hash", mebibytes, 1..=MAX_HASH_MIB)?;
        let held = self.table.mebibytes();
        EngineError::check_memory("Hash", held, mebibytes, self.threads.promised_bytes())?;
        if mebibytes == held { Ok(()) } else { self.replace_table(mebibytes) }
    }

    /// Reports the best `lines` moves, from 1 to 256: the option `MultiPV`.
    ///
    /// # Errors
    ///
    /// The number is out of range.
    pub fn set_multi_pv(&mut self, lines: usize) -> Result<(), EngineError> {
        EngineError::check_range("MultiPV", lines, 1..=MAX_MULTI_PV as usize)?;
        self.options().multi_pv = lines as i32;
        Ok(())
    }

    /// Plays at a rating, or with `None` at full strength: the options `UCI_Elo`,
    /// `UCI_LimitStrength` and `Skill Level`.
    ///
    /// # Errors
    ///
    /// The rating is outside the range of `UCI_Elo`.
    pub fn set_elo(&mut self, elo: Option<u32>) -> Result<(), EngineError> {
        let options = self.options();
        if let Some(elo) = elo {
            EngineError::check_range("UCI_Elo", elo, MIN_ELO as u32..=MAX_ELO as u32)?;
            options.elo = elo as i32;
        }
        (options.limit_strength, options.skill) = (elo.is_some(), FULL_SKILL);
        Ok(())
    }

    /// Uses the Syzygy tables in these folders, and no others: the option `SyzygyPath`.
    /// Returns any warnings, such as a missing or damaged file.
    ///
    /// # Errors
    ///
    /// None at present: what cannot be read is a warning.
    pub fn set_tablebases(&mut self, folders: &[&Path]) -> Result<Vec<String>, EngineError> {
        Ok(self.open_tablebases(folders.iter().map(PathBuf::from).collect()))
    }

    /// Plays from a Polyglot book, or with `None` from none: the options `BookFile` and `OwnBook`.
    ///
    /// # Errors
    ///
    /// The file cannot be read, or is not a book.
    pub fn set_book(&mut self, file: Option<&Path>) -> Result<(), EngineError> {
        self.open_book(file).map(|()| self.options.own_book = file.is_some())
    }
}

impl Engine {
    /// The plain options, to read or change. The caller keeps them within their ranges.
    pub(crate) fn options(&mut self) -> &mut Options {
        self.settle();
        &mut self.options
    }

    /// Runs `work` with no book, no limit on the strength, no contempt and one line.
    pub(crate) fn impartially<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let chosen = self.options.clone();
        let options = self.options();
        (options.own_book, options.contempt, options.multi_pv) = (false, 0, 1);
        (options.limit_strength, options.skill) = (false, FULL_SKILL);
        let result = work(self);
        self.options = chosen;
        result
    }

    /// Makes its choices repeatable.
    #[cfg(any(test, feature = "lab"))]
    pub(crate) fn seed(&mut self, seed: u64) {
        self.rng.seed(seed);
    }

    /// A new engine that plays as this one would with its options at their defaults.
    pub(crate) fn with_same_network(&self) -> Result<Self, EngineError> {
        let mut engine = Self::new()?;
        engine.network = Arc::clone(&self.network);
        engine.options.tunables = self.options.tunables;
        Ok(engine)
    }

    /// Returns any warnings, unless they have been given before.
    pub(crate) fn open_tablebases(&mut self, folders: Vec<PathBuf>) -> Vec<String> {
        let unchanged = folders == self.options().syzygy_folders;
        // Folders that gave nothing may have been filled or mounted since.
        if !unchanged || self.tablebase.file_count() == 0 {
            self.tablebase = Arc::new(Tablebase::open(&folders));
            self.options.syzygy_folders = folders;
        }
        let warnings = self.tablebase.take_warnings();
        if unchanged && self.tablebase.file_count() == 0 { Vec::new() } else { warnings }
    }

    pub(crate) fn open_book(&mut self, file: Option<&Path>) -> Result<(), EngineError> {
        self.settle();
        let book = file.map(Book::open).transpose();
        self.book = book.map_err(|cause| EngineError::file("BookFile", cause))?;
        Ok(())
    }

    /// Evaluates with the network in `file`, or with the one that is built in.
    pub(crate) fn load_network(&mut self, file: Option<&Path>) -> Result<(), EngineError> {
        self.settle();
        let load = |path| Network::load(path).map_err(EngineError::at("EvalFile", path));
        let network = file.map(load).transpose()?.map_or_else(Network::embedded, Arc::new);
        let old = std::mem::replace(&mut self.network, network);
        // The table holds the old network's evaluations.
        match self.table_state {
            _ if old.checksum() == self.network.checksum() || self.is_table_empty() => {}
            TableState::Loaded { .. } => self.table.forget_evaluations(),
            _ => self.clear_hash(),
        }
        Ok(())
    }

    pub(crate) fn is_table_empty(&self) -> bool {
        matches!(self.table_state, TableState::Untouched | TableState::Empty)
    }

    /// The old table goes first, as there may be no room for both.
    fn replace_table(&mut self, mebibytes: usize) -> Result<(), EngineError> {
        let held = self.table.mebibytes();
        self.table = new_table(1)?;
        let replaced = new_table(mebibytes).map(|table| self.table = table);
        // Another program may have taken the room meanwhile.
        if replaced.is_err()
            && let Ok(table) = new_table(held)
        {
            self.table = table;
        }
        self.clear_hash();
        replaced
    }
}
