//! The common options, with types instead of text.

use std::path::Path;

use super::EngineError;
use super::state::Engine;
use super::strength::FULL_SKILL;

impl Engine {
    /// Searches on `count` threads, from 1 to 1024: the option `Threads`.
    ///
    /// # Errors
    ///
    /// The count is out of range, or the system cannot start so many.
    pub fn set_threads(&mut self, count: usize) -> Result<(), EngineError> {
        self.set_quietly("Threads", count)
    }

    /// Gives the transposition table so many MiB: the option `Hash`.
    ///
    /// # Errors
    ///
    /// The size is zero, or more than the machine has free.
    pub fn set_hash(&mut self, mebibytes: usize) -> Result<(), EngineError> {
        self.set_quietly("Hash", mebibytes)
    }

    /// Reports the best `lines` moves, from 1 to 256: the option `MultiPV`.
    ///
    /// # Errors
    ///
    /// The number is out of range.
    pub fn set_multi_pv(&mut self, lines: usize) -> Result<(), EngineError> {
        self.set_quietly("MultiPV", lines)
    }

    /// Plays at a rating, or with `None` at full strength: the options `UCI_Elo`,
    /// `UCI_LimitStrength` and `Skill Level`.
    ///
    /// # Errors
    ///
    /// The rating is outside the range of `UCI_Elo`.
    pub fn set_elo(&mut self, elo: Option<u32>) -> Result<(), EngineError> {
        elo.map_or(Ok(()), |elo| self.set_quietly("UCI_Elo", elo))?;
        self.set_quietly("Skill Level", FULL_SKILL)?;
        self.set_quietly("UCI_LimitStrength", elo.is_some())
    }

    /// Uses the Syzygy tables in these folders, and no others: the option `SyzygyPath`.
    /// Returns any warnings, such as a missing or damaged file.
    ///
    /// # Errors
    ///
    /// A folder's name is not Unicode, or holds the system's separator of paths.
    pub fn set_tablebases(&mut self, folders: &[&Path]) -> Result<Vec<String>, EngineError> {
        let joined = std::env::join_paths(folders);
        let joined = joined.map_err(|cause| EngineError::file("SyzygyPath", cause))?;
        self.set_option("SyzygyPath", as_text("SyzygyPath", joined.as_ref())?)
    }

    /// Plays from a Polyglot book, or with `None` from none: the options `BookFile` and `OwnBook`.
    ///
    /// # Errors
    ///
    /// The file cannot be read, or is not a book.
    pub fn set_book(&mut self, file: Option<&Path>) -> Result<(), EngineError> {
        self.set_quietly("BookFile", file.map_or(Ok(""), |file| as_text("BookFile", file))?)?;
        self.set_quietly("OwnBook", file.is_some())
    }

    /// For the options that never warn.
    fn set_quietly(&mut self, name: &str, value: impl ToString) -> Result<(), EngineError> {
        self.set_option(name, &value.to_string()).map(drop)
    }

    /// Runs `work` with no book, no limit on the strength, no contempt and one line.
    pub(crate) fn impartially<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let chosen = self.settings.clone();
        let settings = &mut self.settings;
        (settings.own_book, settings.contempt, settings.multipv) = (false, 0, 1);
        (settings.limit_strength, settings.skill) = (false, FULL_SKILL);
        let result = work(self);
        self.settings = chosen;
        result
    }
}

fn as_text<'a>(option: &str, path: &'a Path) -> Result<&'a str, EngineError> {
    let refused =
        || EngineError::at_path(option, &path.to_string_lossy(), "the name is not Unicode");
    path.to_str().ok_or_else(refused)
}
