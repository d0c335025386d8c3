//! A folder of game files.

use std::fs;
use std::ops::Add;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::games::{GameFile, HEADER_BYTES, PlayedGame};
use super::samples::{Sample, samples_of};
use super::{LabError, Result};

/// How much self-play there is.
#[derive(Clone, Copy, Default, serde::Serialize)]
pub(super) struct Totals {
    pub games: u64,
    /// Those that were searched, and so have a score.
    pub positions: u64,
    pub nodes: u64,
}

impl Totals {
    pub fn of(game: &PlayedGame) -> Self {
        Self { games: 1, positions: game.scored_positions(), nodes: game.nodes }
    }
}

impl Add for Totals {
    type Output = Self;

    fn add(self, Self { games, positions, nodes }: Self) -> Self {
        let nodes = self.nodes.saturating_add(nodes);
        Self { games: self.games + games, positions: self.positions + positions, nodes }
    }
}

/// The files in `folder` that have this `extension`. A folder that is not there has none.
pub(super) fn list(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let paths = entries.map_err(LabError::at(folder))?.into_iter().map(|entry| entry.path());
    Ok(paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect())
}

/// The game files, oldest first, and what each holds. `warn` hears of damaged ones.
pub(super) fn game_files(
    folder: &Path,
    warn: &(dyn Fn(String) + Sync),
) -> Result<Vec<(GameFile, Totals)>> {
    let count = |path: PathBuf| {
        // It may still be on its way from another machine.
        if fs::metadata(&path).map_err(LabError::at(&path))?.len() < HEADER_BYTES as u64 {
            warn(format!("{}: it is cut short before its first game", path.display()));
            return Ok(None);
        }
        let (file, mut totals) = (GameFile::open(&path)?, Totals::default());
        if let unread @ 1.. = file.read(|game| totals = totals + Totals::of(&game))? {
            warn(format!("{}: the last {unread} bytes are not whole games", path.display()));
        }
        Ok(Some((file, totals)))
    };
    let found: Vec<_> = list(folder, "games")?.into_par_iter().map(count).collect::<Result<_>>()?;
    let mut files: Vec<_> = found.into_iter().flatten().collect();
    files.sort_by_key(|(file, _)| (file.created, file.path.clone()));
    Ok(files)
}

/// The samples of as many of the newest `files` as hold so many searched `positions`, oldest first.
pub(super) fn newest_samples(
    files: &[(GameFile, Totals)],
    mut positions: u64,
    lambda: f32,
) -> Result<Vec<Vec<Sample>>> {
    let oldest = files.iter().rposition(|(_, totals)| {
        positions = positions.saturating_sub(totals.positions);
        positions == 0
    });
    let read = |(file, _): &(GameFile, _)| {
        let mut samples = Vec::new();
        file.read(|game| samples.extend(samples_of(&game, lambda))).map(|_| samples)
    };
    files[oldest.unwrap_or(0)..].par_iter().map(read).collect()
}
