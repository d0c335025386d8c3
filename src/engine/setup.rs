//! Making an engine, and setting its options, each of which is declared once.

use std::fmt::Display;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::book::Book;
use super::lag::LagMeter;
use super::option::{Applied, Spec};
use super::settings::Settings;
use super::state::{Contents, Engine};
use super::strength::{FULL_SKILL, MAX_ELO, MIN_ELO};
use super::workers::{THREAD_MIB, Workers};
use super::{EngineError, memory};
use crate::eval::Network;
use crate::formats::replace::replace_with;
use crate::search::tt::{SavedTable, is_hash_file};
use crate::search::{STACK_BYTES, TranspositionTable, Tunables};
use crate::system::Interrupt;
use crate::system::files::require_regular;
use crate::system::memory::can_map;
use crate::tablebase::Tablebase;

/// The largest `Hash`, in MiB.
pub const MAX_HASH_MIB: usize = 1 << 25;
/// The largest `Threads`.
pub const MAX_THREADS: usize = 1024;
const DEFAULT_HASH_MIB: usize = 16;

pub const OPTIONS: &[Spec<Engine>] = &[
    Spec::resource("Threads", 1, MAX_THREADS, Engine::resize_workers),
    Spec::resource("Hash", DEFAULT_HASH_MIB, MAX_HASH_MIB, Engine::resize_table),
    Spec::button("Clear Hash", Engine::clear_hash),
    Spec::spin("MultiPV", 1, [1, 256], |e| &mut e.settings.multipv),
    Spec::spin("Move Overhead", 10, [0, 5000], |e| &mut e.settings.overhead_ms),
    Spec::flag("Ponder", false, |e| &mut e.settings.ponder),
    Spec::spin("Contempt", 0, [-200, 200], |e| &mut e.settings.contempt),
    Spec::flag("UCI_AnalyseMode", false, |e| &mut e.settings.analyse_mode),
    Spec::flag("UCI_LimitStrength", false, |e| &mut e.settings.limit_strength),
    Spec::spin("UCI_Elo", 1500, [MIN_ELO, MAX_ELO], |e| &mut e.settings.elo),
    Spec::spin("Skill Level", FULL_SKILL, [0, FULL_SKILL], |e| &mut e.settings.skill),
    Spec::flag("Human Pace", false, |e| &mut e.settings.human_pace),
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

impl Engine {
    /// An engine with the default options: one thread and 16 MiB of hash.
    ///
    /// # Errors
    ///
    /// The system has no memory or thread to spare.
    pub fn new() -> Result<Self, EngineError> {
        // The network cannot fail politely, so it goes first, into the room that the rest needs.
        if !can_map(STACK_BYTES + (DEFAULT_HASH_MIB << 20)) {
            return Err(memory::refusal("Hash", DEFAULT_HASH_MIB));
        }
        let mut engine = Self {
            network: Network::embedded(),
            settings: Settings::default(),
            tunables: Tunables::DEFAULT,
            table: allocate(DEFAULT_HASH_MIB)?,
            workers: Workers::new().map_err(EngineError::Threads)?,
            contents: Contents::Nothing,
            tablebase: Arc::default(),
            book: None,
            rng: fastrand::Rng::new(),
            running: None,
            lag: LagMeter::default(),
            interrupt: Interrupt::never(),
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
        if let Some(applied) = super::tuning::set(&mut self.tunables, name, value) {
            return applied;
        }
        let spec = Spec::find(OPTIONS, name);
        spec.ok_or_else(|| EngineError::UnknownOption(name.into()))?.apply(self, value)
    }

    /// Lets a signal abandon `Save Hash`.
    pub(crate) fn heed(&mut self, interrupt: Interrupt) {
        self.interrupt = interrupt;
    }

    /// A new engine that plays as this one would with its options at their defaults.
    pub(crate) fn with_same_network(&self) -> Result<Self, EngineError> {
        let mut engine = Self::new()?;
        (engine.network, engine.tunables) = (Arc::clone(&self.network), self.tunables);
        Ok(engine)
    }
}

fn allocate(needed_mib: usize) -> Result<Arc<TranspositionTable>, EngineError> {
    let refused = |_| memory::refusal("Hash", needed_mib);
    TranspositionTable::new(needed_mib).map(Arc::new).map_err(refused)
}

// Clients send every option again before each game, so an unchanged one must cost nothing.
impl Engine {
    fn resize_workers(&mut self, count: usize) -> Result<(), EngineError> {
        let before = self.workers.count();
        memory::check("Threads", before * THREAD_MIB, count * THREAD_MIB)?;
        self.workers.resize(count).map_err(EngineError::Threads)?;
        if count > before && self.contents == Contents::Nothing {
            // So that the table lies near all the threads, whichever option came first.
            self.replace_table(self.table.mebibytes())?;
        }
        Ok(())
    }

    fn resize_table(&mut self, mebibytes: usize) -> Result<(), EngineError> {
        let held = self.table.mebibytes();
        memory::check_beside(self.workers.promised_bytes(), "Hash", held, mebibytes)?;
        if mebibytes == held { Ok(()) } else { self.replace_table(mebibytes) }
    }

    /// The old table goes first, as there may be no room for both.
    fn replace_table(&mut self, mebibytes: usize) -> Result<(), EngineError> {
        let held = self.table.mebibytes();
        self.table = allocate(1)?;
        let replaced = allocate(mebibytes).map(|table| self.table = table);
        // Another program may have taken the room meanwhile.
        if replaced.is_err()
            && let Ok(table) = allocate(held)
        {
            self.table = table;
        }
        self.forget();
        replaced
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
        let refused = |cause: &dyn Display| EngineError::at_path("EvalFile", path, cause);
        let network = match path {
            "" => Network::embedded(),
            _ => Arc::new(Network::load(Path::new(path)).map_err(|cause| refused(&cause))?),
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
        require_regular(path)?;
        if path.exists() && !is_hash_file(File::open(path)?)? {
            return Err(io::Error::other("it is not a hash file, so it is left as it was"));
        }
        let network = self.network.checksum();
        replace_with(path, &self.interrupt, |mut file| self.table.save(&mut file, network))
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
