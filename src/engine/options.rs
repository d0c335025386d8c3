//! The options that are plain values. `docs/options.md` says what each one means.

use std::path::PathBuf;

use crate::levels::{self, FULL_SKILL};
use crate::search::Tunables;

pub const MAX_HASH_MIB: usize = 1 << 25;
pub const DEFAULT_HASH_MIB: usize = 16;
pub const MAX_THREADS: usize = 1024;
pub const MAX_MULTI_PV: i32 = 256;

#[derive(Clone, Debug)]
pub struct Options {
    pub multi_pv: i32,
    pub move_overhead_ms: i32,
    /// Declared so that GUIs offer pondering. Each `go` says whether it ponders.
    pub ponder: bool,
    pub contempt: i32,
    pub analyse_mode: bool,
    pub limit_strength: bool,
    pub elo: i32,
    pub skill: i32,
    pub human_pace: bool,
    /// The folders that were last opened.
    pub(super) syzygy_folders: Vec<PathBuf>,
    pub probe_depth: i32,
    pub probe_limit: i32,
    pub fifty_move_rule: bool,
    pub own_book: bool,
    pub book_depth: i32,
    pub hash_file: Option<PathBuf>,
    pub tunables: Tunables,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            multi_pv: 1,
            move_overhead_ms: 10,
            ponder: false,
            contempt: 0,
            analyse_mode: false,
            limit_strength: false,
            elo: 1500,
            skill: FULL_SKILL,
            human_pace: false,
            syzygy_folders: Vec::new(),
            probe_depth: 1,
            probe_limit: 7,
            fifty_move_rule: true,
            own_book: false,
            book_depth: 255,
            hash_file: None,
            tunables: Tunables::DEFAULT,
        }
    }
}

impl Options {
    /// The rating to imitate; `None` at full strength.
    pub(super) fn limit(&self) -> Option<i32> {
        self.limit_strength.then_some(self.elo).or(levels::elo_of_skill(self.skill))
    }
}
