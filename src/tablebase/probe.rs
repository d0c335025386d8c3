//! Probing a set of tables, and noting the files that fail.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fmt, io};

use shakmaty::Chess;
use shakmaty_syzygy::{Dtz, MaybeRounded, Metric, ProbeError, SyzygyError, Wdl};

use super::cache::WdlCache;
use super::files::{Scan, Tables};
use crate::board::Board;

/// A set of tables, which may be partial or damaged: what cannot be read is simply not known.
#[derive(Default)]
pub struct Tablebase {
    tables: Tables,
    cache: WdlCache,
    files: Vec<PathBuf>,
    warnings: Mutex<Warnings>,
}

#[derive(Default)]
struct Warnings {
    unread: Vec<String>,
    /// Names of the files that have had their warning.
    damaged: HashSet<String>,
}

impl Tablebase {
    /// Finds the tables in `folders`. A file is not mapped until it is needed.
    pub fn open(folders: &[PathBuf]) -> Tablebase {
        let Scan { tables, files, warnings } = Scan::new(folders);
        let warnings = Mutex::new(Warnings { unread: warnings, ..Warnings::default() });
        let cache = if files.is_empty() { WdlCache::default() } else { WdlCache::new() };
        Tablebase { tables, cache, files, warnings }
    }

    /// The number of pieces in the largest table; 0 if there is none.
    pub fn max_pieces(&self) -> usize {
        self.tables.max_pieces()
    }

    /// The number of files found, WDL and DTZ together.
    pub fn file_count(&self) -> usize {
        self.files.iter().map(|file| file.file_name()).collect::<HashSet<_>>().len()
    }

    /// The faults found since the last call, on opening or on probing, one line each.
    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.warnings().unread)
    }

    /// The result for the side to move, just after a capture or pawn move.
    pub fn probe_wdl(&self, board: &Board) -> Option<Wdl> {
        self.cache.get_or(board.key(), || self.wdl(&board.to_position()?))
    }

    pub(super) fn wdl(&self, position: &Chess) -> Option<Wdl> {
        self.tables.probe_wdl_after_zeroing(position).map_err(|error| self.report(error)).ok()
    }

    pub(super) fn dtz(&self, position: &Chess) -> Option<MaybeRounded<Dtz>> {
        self.tables.probe_dtz(position).map_err(|error| self.report(error)).ok()
    }

    /// Warns of a file that fails, once. Missing files had their warning on opening.
    #[cold]
    fn report(&self, error: SyzygyError) {
        let SyzygyError::ProbeFailed { metric, material, error } = error else { return };
        let extension = if metric == Metric::Wdl { "rtbw" } else { "rtbz" };
        let name = format!("{material}.{extension}");
        let mut warnings = self.warnings();
        if !warnings.damaged.insert(name.clone()) {
            return;
        }
        // Of two files with one name, the later is in use.
        let file = self.files.iter().rfind(|file| file.ends_with(&name));
        let file = file.map_or(name, |file| file.display().to_string());
        warnings.unread.push(match *error {
            ProbeError::Read { error } if error.kind() != io::ErrorKind::InvalidData => {
                format!("cannot read the Syzygy file {file}: {error}")
            }
            _ => format!("the Syzygy file {file} is damaged"),
        });
    }

    fn warnings(&self) -> MutexGuard<'_, Warnings> {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Tablebase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tablebase").field("files", &self.files).finish_non_exhaustive()
    }
}
