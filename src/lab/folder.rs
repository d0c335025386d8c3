//! The lab's folder. What is in it is the whole state of the loop.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::ops::AddAssign;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::games::{GameFile, HEADER_BYTES, PlayedGame};
use super::samples::{Sample, add_samples};
use super::{LabError, Result, save_network};
use crate::eval::Weights;

/// One game in so many is kept out of training, to measure by.
const HELD_OUT_ONE_IN: u64 = 100;

/// How much self-play there is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Totals {
    /// Whole games.
    pub games: u64,
    /// Positions that were searched, and so have a score.
    pub positions: u64,
    /// Nodes searched.
    pub nodes: u64,
}

impl Totals {
    pub(super) fn of(game: &PlayedGame) -> Self {
        Self { games: 1, positions: game.scored_positions(), nodes: game.nodes }
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.games += other.games;
        self.positions += other.positions;
        self.nodes += other.nodes;
    }
}

/// A game file, counted.
#[derive(Clone)]
pub(super) struct CountedFile {
    pub file: GameFile,
    pub totals: Totals,
    bytes: u64,
}

/// `games/` holds game files, `networks/` each generation's network, and `log.jsonl` their story.
pub struct Folder {
    root: PathBuf,
    counted: HashMap<PathBuf, CountedFile>,
}

impl Folder {
    /// `jadoube` in the user's cache folder.
    pub fn default_path() -> PathBuf {
        let cache =
            std::env::var_os("XDG_CACHE_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        cache
            .unwrap_or_else(|| std::env::home_dir().unwrap_or_default().join(".cache"))
            .join("jadoube")
    }

    /// Opens the folder, and makes it if need be.
    pub fn open(root: &Path) -> Result<Self> {
        for part in ["games", "networks"] {
            fs::create_dir_all(root.join(part)).map_err(LabError::at(root))?;
        }
        Ok(Self { root: root.into(), counted: HashMap::new() })
    }

    /// Where game files go.
    pub fn games_path(&self) -> PathBuf {
        self.root.join("games")
    }

    /// Where a generation's network is kept.
    pub fn network_path(&self, generation: u32) -> PathBuf {
        self.root.join("networks").join(format!("{generation:04}.nnue"))
    }

    /// The last generation and its network.
    pub fn newest_network(&self) -> Result<Option<(u32, Weights)>> {
        let number = |path: &PathBuf| path.file_stem()?.to_str()?.parse::<u32>().ok();
        let newest = list(&self.root.join("networks"), "nnue")?.iter().filter_map(number).max();
        let load = |generation| {
            let path = self.network_path(generation);
            Ok((generation, Weights::load(&path).map_err(LabError::at(&path))?))
        };
        newest.map(load).transpose()
    }

    pub(super) fn save_network(&self, generation: u32, weights: &Weights) -> Result<()> {
        save_network(&self.network_path(generation), weights)
    }

    pub(super) fn log(&self, entry: &impl serde::Serialize) -> Result<()> {
        let path = self.root.join("log.jsonl");
        let line = serde_json::to_string(entry).map_err(LabError::at(&path))?;
        let mut file =
            File::options().create(true).append(true).open(&path).map_err(LabError::at(&path))?;
        writeln!(file, "{line}").map_err(LabError::at(&path))
    }

    /// All game files, newest first. Each damaged one is passed to `warn`.
    pub(super) fn game_files(
        &mut self,
        warn: &(dyn Fn(String) + Sync),
    ) -> Result<Vec<CountedFile>> {
        let count = |path: PathBuf| {
            let bytes = fs::metadata(&path).map_err(LabError::at(&path))?.len();
            if let Some(counted) = self.counted.get(&path).filter(|counted| counted.bytes == bytes)
            {
                return Ok(Some(counted.clone()));
            }
            // It may still be on its way from another machine.
            if bytes < HEADER_BYTES as u64 {
                warn(format!("{}: it is cut short before its first game", path.display()));
                return Ok(None);
            }
            let (file, mut totals) = (GameFile::open(&path)?, Totals::default());
            let unread = file.read(|game| totals += Totals::of(&game))?;
            if unread > 0 {
                warn(format!("{}: the last {unread} bytes are not whole games", path.display()));
            }
            Ok(Some(CountedFile { file, totals, bytes }))
        };
        let paths = list(&self.games_path(), "games")?;
        let found: Vec<_> = paths.into_par_iter().map(count).collect::<Result<_>>()?;
        let mut files: Vec<CountedFile> = found.into_iter().flatten().collect();
        files.sort_by_key(|counted| std::cmp::Reverse(counted.file.created));
        self.counted =
            files.iter().map(|counted| (counted.file.path.clone(), counted.clone())).collect();
        Ok(files)
    }
}

/// Decided by the game itself, so that no generation ever trains on it.
pub(super) fn is_held_out(game: &PlayedGame) -> bool {
    game.start.key().is_multiple_of(HELD_OUT_ONE_IN)
}

/// The samples of `files` to train on, and those that are held out.
pub(super) fn samples_of(files: &[CountedFile], lambda: f32) -> Result<(Vec<Sample>, Vec<Sample>)> {
    let read = |counted: &CountedFile| {
        let (mut samples, mut held_out) = (Vec::new(), Vec::new());
        counted.file.read(|game| {
            add_samples(
                &game,
                lambda,
                if is_held_out(&game) { &mut held_out } else { &mut samples },
            );
        })?;
        Ok((samples, held_out))
    };
    let (samples, held_out): (Vec<_>, Vec<_>) =
        files.par_iter().map(read).collect::<Result<_>>()?;
    Ok((samples.into_iter().flatten().collect(), held_out.concat()))
}

pub(super) fn sum<'a>(files: impl IntoIterator<Item = &'a CountedFile>) -> Totals {
    let mut totals = Totals::default();
    files.into_iter().for_each(|counted| totals += counted.totals);
    totals
}

fn list(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let paths = entries.map_err(LabError::at(folder))?.into_iter().map(|entry| entry.path());
    Ok(paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect())
}
