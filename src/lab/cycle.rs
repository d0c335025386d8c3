//! The loop: the newest network plays, and the next one learns from the latest games.

use std::sync::Arc;
use std::time::Instant;

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::folder::{CountedFile, sum};
use super::samples::{Sample, TargetMix};
use super::{Folder, LabError, Losses, Model, OpeningSet, Result, SelfPlay, Totals, Training};
use crate::eval::inputs::KingBuckets;
use crate::eval::{Network, Shape, Weights};

/// The width to train once there are so many positions.
const WIDTHS: [(u64, usize); 3] = [(0, 128), (5_000_000, 256), (60_000_000, 512)];
/// One game in so many is kept out of training, to measure by.
const HELD_OUT_ONE_IN: u64 = 100;
/// The positions that a lineage begun from piece values starts with.
const FIRST_POSITIONS: u64 = 200_000;
/// The positions for each hidden neuron that a network brought from elsewhere starts with. On
/// fewer, it would forget more than it learned.
const IMPORT_POSITIONS_PER_NEURON: u64 = 60_000;

/// How networks are made.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// The soft limit on a search's nodes.
    pub nodes: u32,
    /// How many plies of each search's best line are played.
    pub stride: usize,
    /// The positions of a generation; by default, `growth` times all those before it.
    pub positions: Option<u64>,
    /// See `positions`.
    pub growth: f64,
    /// The newest share of all positions that is trained on.
    pub window: f64,
    /// The hidden neurons; by default, as many as the positions allow.
    pub width: Option<usize>,
    /// 1, 2, 4 or 8; by default, as before.
    pub king_buckets: Option<usize>,
    /// Output layers, by the number of men.
    pub output_buckets: usize,
    /// What is learned.
    pub target: TargetMix,
    /// How it is learned.
    pub training: Training,
}

/// What one turn of the loop did: a line of the log.
#[derive(Debug, serde::Serialize)]
pub struct Generation {
    /// The number of the new network.
    pub generation: u32,
    /// All self-play so far.
    pub totals: Totals,
    /// The soft limit of this generation's games.
    pub nodes_per_move: u32,
    /// The width of the new network.
    pub width: usize,
    /// How well it fits.
    pub losses: Losses,
    /// Seconds of self-play in this process, times the threads.
    pub play_thread_seconds: f64,
    /// The same for training.
    pub train_thread_seconds: f64,
}

/// The loop, at work in one folder.
pub struct Cycle<'a> {
    /// Its state.
    pub folder: Folder,
    /// Its settings.
    pub recipe: Recipe,
    /// Makes a progress bar for a named step of some length.
    pub bar: &'a (dyn Fn(&'static str, u64) -> ProgressBar + Sync),
    /// Hears of damaged files.
    pub warn: &'a (dyn Fn(String) + Sync),
}

impl Cycle<'_> {
    /// The newest network and its number. An empty folder is given `start` as generation 1, or else
    /// piece values as generation 0.
    pub fn resume(&self, start: Option<Weights>) -> Result<(u32, Weights)> {
        if let Some(newest) = self.folder.newest_network()? {
            if start.is_some() {
                let path = self.folder.network_path(newest.0);
                (self.warn)(format!("the folder is not empty: going on from {}", path.display()));
            }
            return Ok(newest);
        }
        let (number, weights) =
            start.map_or_else(|| (0, Model::piece_values()), |start| (1, start));
        self.folder.save_network(number, &weights)?;
        Ok((number, weights))
    }

    /// Plays the games that network `number` still owes, and trains the next from it.
    pub fn advance(
        &mut self,
        number: u32,
        weights: &Weights,
        openings: &OpeningSet,
    ) -> Result<(Generation, Weights)> {
        let thread_seconds =
            |since: Instant| since.elapsed().as_secs_f64() * rayon::current_num_threads() as f64;
        let (network, began) = (Arc::new(Network::new(weights)), Instant::now());
        let owed = self.positions_owed(&network)?;
        let Recipe { nodes, stride, .. } = self.recipe;
        let self_play = SelfPlay { network, nodes, stride, openings };
        self_play.run(&self.folder.games_path(), owed, &(self.bar)("playing", owed))?;

        let (play_thread_seconds, began) = (thread_seconds(began), Instant::now());
        let (trained, losses) = self.train(weights)?;
        self.folder.save_network(number + 1, &trained)?;
        let generation = Generation {
            generation: number + 1,
            totals: self.totals()?,
            nodes_per_move: nodes,
            width: trained.shape.width,
            losses,
            play_thread_seconds,
            train_thread_seconds: thread_seconds(began),
        };
        self.folder.log(&generation)?;
        Ok((generation, trained))
    }

    /// All self-play in the folder.
    pub fn totals(&mut self) -> Result<Totals> {
        Ok(sum(&self.folder.batches(self.warn)?))
    }

    /// Counted from the files, so that a killed run resumes where it was.
    fn positions_owed(&mut self, network: &Network) -> Result<u64> {
        let batches = self.folder.batches(self.warn)?;
        let played =
            sum(batches.iter().filter(|batch| batch.file.network == network.checksum())).positions;
        let earlier = sum(&batches).positions - played;
        let grown = ((earlier as f64 * self.recipe.growth) as u64).max(FIRST_POSITIONS);
        let wanted = grown.max(self.least_window(network.shape()).saturating_sub(earlier));
        Ok(self.recipe.positions.unwrap_or(wanted).saturating_sub(played))
    }

    fn least_window(&self, shape: &Shape) -> u64 {
        let from_piece_values = self.folder.network_path(0).exists();
        if from_piece_values {
            FIRST_POSITIONS
        } else {
            IMPORT_POSITIONS_PER_NEURON * shape.width as u64
        }
    }

    /// Trains a network from `old` on the newest games.
    pub fn train(&mut self, old: &Weights) -> Result<(Weights, Losses)> {
        let mut batches = self.folder.batches(self.warn)?;
        let positions = sum(&batches).positions;
        let mut room =
            ((positions as f64 * self.recipe.window) as u64).max(self.least_window(&old.shape));
        batches.retain(|batch| {
            let fits = room > 0;
            room = room.saturating_sub(batch.totals.positions);
            fits
        });
        let (mut samples, held_out) = load(&batches, self.recipe.target)?;
        if samples.is_empty() {
            return Err(LabError::NoGames);
        }
        let mut model = Model::grown_from(old, self.recipe.shape(&old.shape, positions));
        let losses = self.recipe.training.run(
            &mut model,
            &mut samples,
            &held_out,
            &(self.bar)("training", 0),
        );
        Ok((model.quantised(), losses))
    }
}

impl Recipe {
    /// A network never narrows, as that would throw away what it knows.
    fn shape(&self, old: &Shape, positions: u64) -> Shape {
        let earned =
            WIDTHS.iter().rfind(|&&(needed, _)| positions >= needed).map(|&(_, width)| width);
        let width =
            self.width.or(earned).unwrap_or(0).max(old.width).next_multiple_of(Model::WIDTH_STEP);
        let king_buckets = self.king_buckets.map_or(old.king_buckets, king_zones);
        Shape { width, king_buckets, output_buckets: self.output_buckets }
    }
}

/// Divides the king's squares into 1, 2, 4 or 8 zones, finest where a king usually stands.
fn king_zones(zones: usize) -> KingBuckets {
    KingBuckets(std::array::from_fn(|square| {
        let (rank, file) = (square as u8 / 4, square as u8 % 4);
        match (zones, rank) {
            (..=1, _) => 0,
            (2..=3, _) => u8::from(rank > 1),
            (4..=7, 0) => file / 2,
            (4..=7, _) => 2 + u8::from(rank > 1),
            (_, 0) => file,
            (_, 1) => 4 + file / 2,
            _ => 6 + u8::from(rank > 3),
        }
    }))
}

/// The samples to train on, and those held out.
fn load(batches: &[CountedFile], target: TargetMix) -> Result<(Vec<Sample>, Vec<Sample>)> {
    let read = |batch: &CountedFile| {
        let (mut samples, mut held_out) = (Vec::new(), Vec::new());
        batch.file.read(|game| {
            // By the game itself, so that no generation ever trains on it.
            let held = game.start.key().is_multiple_of(HELD_OUT_ONE_IN);
            target.extract(&game, if held { &mut held_out } else { &mut samples });
        })?;
        Ok((samples, held_out))
    };
    let (samples, held_out): (Vec<_>, Vec<_>) =
        batches.par_iter().map(read).collect::<Result<_>>()?;
    Ok((samples.into_iter().flatten().collect(), held_out.concat()))
}
