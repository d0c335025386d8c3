//! The engine's options, each declared once.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::book::Book;
use super::option::{Applied, Spec};
use super::strength::{self, FULL_SKILL, MAX_ELO, MIN_ELO};
use super::{Contents, Engine, EngineError, memory};
use crate::eval::Network;
use crate::formats::replace::Replacement;
use crate::search::TranspositionTable;
use crate::search::tt::{SavedTable, is_hash_file};
use crate::tablebase::Tablebase;

/// The largest `Hash`, in MiB.
pub const MAX_HASH_MIB: usize = 1 << 25;
/// The largest `Threads`.
pub const MAX_THREADS: usize = 1024;
pub(super) const DEFAULT_HASH_MIB: usize = 16;
/// A generous figure for one thread's histories, accumulators and stack.
const THREAD_MIB: usize = 8;

pub const OPTIONS: &[Spec<Engine>] = &[
    Spec::resource("Threads", 1, MAX_THREADS, Engine::set_threads),
    Spec::resource("Hash", DEFAULT_HASH_MIB, MAX_HASH_MIB, Engine::set_hash),
    Spec::button("Clear Hash", Engine::clear_hash),
    Spec::spin("MultiPV", 1, [1, 256], |e| &mut e.settings.multipv),
    Spec::spin("Move Overhead", 10, [0, 5000], |e| &mut e.settings.overhead_ms),
    Spec::flag("Ponder", false, |e| &mut e.settings.ponder),
    Spec::spin("Contempt", 0, [-200, 200], |e| &mut e.settings.contempt),
    Spec::flag("UCI_AnalyseMode", false, |e| &mut e.settings.analyse_mode),
    Spec::flag("UCI_LimitStrength", false, |e| &mut e.settings.limit_strength),
    Spec::spin("UCI_Elo", 1500, [MIN_ELO, MAX_ELO], |e| &mut e.settings.elo),
    Spec::spin("Skill Level", FULL_SKILL, [0, FULL_SKILL], |e| &mut e.settings.skill),
    Spec::text("SyzygyPath", Engine::open_tablebase),
    Spec::spin("SyzygyProbeDepth", 1, [1, 100], |e| &mut e.settings.probe_depth),
    Spec::spin("SyzygyProbeLimit", 7, [0, 7], |e| &mut e.settings.probe_limit),
    Spec::flag("Syzygy50MoveRule", true, |e| &mut e.settings.fifty_move_rule),
    Spec::flag("OwnBook", false, |e| &mut e.settings.own_book),
    Spec::text("BookFile", Engine::open_book),
    Spec::spin("BookDepth", 255, [1, 255], |e| &mut e.settings.book_depth),
    Spec::text("HashFile", Engine::name_hash_file),
    Spec::button("Save Hash", Engine::save_hash),
    Spec::button("Load Hash", Engine::load_hash),
    Spec::text("EvalFile", Engine::load_network),
];

/// The options that are plain values. [`OPTIONS`] gives them their defaults.
#[derive(Debug, Default)]
pub(super) struct Settings {
    pub multipv: i32,
    pub overhead_ms: i32,
    /// Declared so that GUIs offer pondering. Each `go` says whether it ponders.
    pub ponder: bool,
    pub contempt: i32,
    pub analyse_mode: bool,
    pub limit_strength: bool,
    pub elo: i32,
    pub skill: i32,
    /// Overrides the three above, for calibration.
    pub effort: Option<i32>,
    pub syzygy_path: String,
    pub probe_depth: i32,
    pub probe_limit: i32,
    pub fifty_move_rule: bool,
    pub own_book: bool,
    pub book_depth: i32,
    pub hash_file: String,
}

impl Settings {
    /// `None` at full strength.
    pub fn limited_effort(&self) -> Option<i32> {
        let elo = self.limit_strength.then_some(self.elo).or(strength::elo_of_skill(self.skill));
        self.effort.or(elo.map(strength::effort_at))
    }
}

pub(super) fn allocate(needed_mib: usize) -> Result<Arc<TranspositionTable>, EngineError> {
    let refused = |_| EngineError::Memory { option: "Hash".into(), needed_mib };
    TranspositionTable::new(needed_mib).map(Arc::new).map_err(refused)
}

// Clients send every option again before each game, so an unchanged one must cost nothing.
impl Engine {
    fn set_threads(&mut self, count: usize) -> Result<(), EngineError> {
        memory::check("Threads", self.workers.count() * THREAD_MIB, count * THREAD_MIB)?;
        self.workers.resize(count).map_err(EngineError::Threads)
    }

    fn set_hash(&mut self, mebibytes: usize) -> Result<(), EngineError> {
        if mebibytes != self.table.mebibytes() {
            memory::check("Hash", self.table.mebibytes(), mebibytes)?;
            // The new table takes up memory only when it is cleared, and by then the old is gone.
            self.table = allocate(mebibytes)?;
            self.forget();
        }
        Ok(())
    }

    fn clear_hash(&mut self) -> Applied {
        self.forget();
        Ok(Vec::new())
    }

    fn open_tablebase(&mut self, folders: &str) -> Applied {
        let unchanged = folders == self.settings.syzygy_path;
        // Folders that gave nothing may have been filled or mounted since.
        if !unchanged || self.tablebase.file_count() == 0 {
            self.tablebase = Arc::new(Tablebase::open(folders));
            self.settings.syzygy_path = folders.to_owned();
        }
        let warnings = self.tablebase.take_warnings();
        let told_already = unchanged && self.tablebase.file_count() == 0;
        Ok(if told_already { Vec::new() } else { warnings })
    }

    fn open_book(&mut self, path: &str) -> Applied {
        let book = (!path.is_empty()).then(|| Book::open(Path::new(path))).transpose();
        self.book = book.map_err(|cause| EngineError::file("BookFile", cause))?;
        Ok(Vec::new())
    }

    fn load_network(&mut self, path: &str) -> Applied {
        let network = match path {
            "" => Network::embedded(),
            _ => Arc::new(
                Network::load(Path::new(path))
                    .map_err(|cause| EngineError::at_path("EvalFile", path, cause))?,
            ),
        };
        let old = std::mem::replace(&mut self.network, network);
        // The table holds the old network's evaluations.
        match self.contents {
            _ if old.checksum() == self.network.checksum() => {}
            Contents::Nothing => {}
            Contents::Loaded => self.table.forget_evaluations(),
            Contents::Searches => self.forget(),
        }
        Ok(Vec::new())
    }

    fn name_hash_file(&mut self, path: &str) -> Applied {
        self.settings.hash_file = path.to_owned();
        Ok(Vec::new())
    }

    fn hash_file(&self, button: &str) -> Result<String, EngineError> {
        let path = Some(self.settings.hash_file.clone()).filter(|path| !path.is_empty());
        path.ok_or_else(|| EngineError::file(button, "set HashFile first"))
    }

    fn save_hash(&mut self) -> Applied {
        let path = self.hash_file("Save Hash")?;
        if self.contents == Contents::Nothing && Path::new(&path).exists() {
            let cause = "the table is empty, so the file is left as it was";
            return Err(EngineError::at_path("Save Hash", &path, cause));
        }
        let saved = self.write_hash(Path::new(&path));
        saved.map_err(|cause| EngineError::at_path("Save Hash", &path, cause))?;
        Ok(Vec::new())
    }

    fn write_hash(&self, path: &Path) -> io::Result<()> {
        if path.is_file() && !is_hash_file(File::open(path)?)? {
            return Err(io::Error::other("it is not a hash file, so it is left as it was"));
        }
        let mut file = Replacement::create(path)?;
        self.table.save(&mut file, self.network.checksum())?;
        file.commit()
    }

    fn load_hash(&mut self) -> Applied {
        let path = self.hash_file("Load Hash")?;
        let refused = |cause| EngineError::at_path("Load Hash", &path, cause);
        let saved = SavedTable::open(Path::new(&path)).map_err(refused)?;
        self.forget();
        self.contents = Contents::Loaded;
        saved.pour_into(&self.table, self.network.checksum()).map_err(refused)?;
        Ok(Vec::new())
    }
}
