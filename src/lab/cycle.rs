//! The loop of `lab run`: the newest network plays, and the next one learns from the latest games.
//!
//! It plays and trains as a recipe's orders do, but keeps whole games in a folder, and works out
//! for itself how much of each is due.

use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use super::folder::{samples_of, sum};
use super::monitor::Quota;
use super::networks::{king_buckets, piece_values};
use super::trainer::{Factoriser, Model, Trainer};
use super::{Folder, LabError, Losses, Monitor, OpeningSet, Result, SelfPlay, Totals, Training};
use crate::eval::{Network, Shape, Weights};

/// The width to train once there are so many positions.
const WIDTHS: [(u64, usize); 3] = [(0, 128), (5_000_000, 256), (60_000_000, 512)];
/// The positions that a lineage begun from piece values starts with.
const FIRST_POSITIONS: u64 = 200_000;
/// The positions for each hidden neuron that a network brought from elsewhere starts with. On
/// fewer, it would forget more than it learned.
const IMPORT_POSITIONS_PER_NEURON: u64 = 60_000;

/// How the loop makes networks.
#[derive(Clone, Copy, Debug)]
pub struct CycleSettings {
    /// The soft limit on a search's nodes.
    pub nodes: u32,
    /// How many plies of each search's PV are played.
    pub stride: usize,
    /// The positions of a generation; by default, `growth` times all those before it.
    pub positions: Option<u64>,
    /// See `positions`.
    pub growth: f32,
    /// The newest share of all positions that is trained on.
    pub window: f32,
    /// The hidden neurons; by default, as many as the positions allow.
    pub width: Option<usize>,
    /// 1, 2, 4 or 8; by default, as before.
    pub king_buckets: Option<usize>,
    /// Output layers, by the number of pieces.
    pub output_buckets: usize,
    /// How slowly later scores fade: 0 is the next score alone, 1 the result.
    pub lambda: f32,
    /// How often each sample is seen in a generation.
    pub passes: u32,
    /// What is learned, and how.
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

impl fmt::Display for Generation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { width, totals: Totals { games, positions, .. }, losses, .. } = self;
        write!(formatter, "{width} wide, {games} games, {positions} positions, {losses}")
    }
}

/// The loop, at work in one folder.
pub struct Cycle<'a> {
    /// Its state.
    pub folder: Folder,
    /// Its settings.
    pub settings: CycleSettings,
    /// Hears of its progress.
    pub monitor: Monitor<'a>,
}

impl Cycle<'_> {
    /// The newest network and its number. An empty folder is given `start` as generation 1, or else
    /// piece values as generation 0.
    pub fn resume(&self, start: Option<Weights>) -> Result<(u32, Weights)> {
        if let Some(newest) = self.folder.newest_network()? {
            if start.is_some() {
                let path = self.folder.network_path(newest.0);
                (self.monitor.warn)(format!(
                    "the folder is not empty: going on from {}",
                    path.display()
                ));
            }
            return Ok(newest);
        }
        let (number, weights) = start.map_or_else(|| (0, piece_values()), |start| (1, start));
        self.folder.save_network(number, &weights)?;
        Ok((number, weights))
    }

    /// Plays the games that network `number` still owes, and trains its `weights` into the next.
    pub fn advance(
        &mut self,
        number: u32,
        weights: &mut Weights,
        openings: &OpeningSet,
    ) -> Result<Generation> {
        let thread_seconds =
            |since: Instant| since.elapsed().as_secs_f64() * rayon::current_num_threads() as f64;
        let (network, began) = (Arc::new(Network::new(weights)), Instant::now());
        let owed = self.positions_owed(&network)?;
        let CycleSettings { nodes, stride, .. } = self.settings;
        SelfPlay::new(network, nodes, stride, openings).store(
            &self.folder.games_path(),
            owed,
            self.monitor,
        )?;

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
        *weights = trained;
        Ok(generation)
    }

    /// All self-play in the folder.
    pub fn totals(&mut self) -> Result<Totals> {
        Ok(sum(&self.folder.game_files(self.monitor.warn)?))
    }

    /// Counted from the files, so that a killed run resumes where it was.
    fn positions_owed(&mut self, network: &Network) -> Result<u64> {
        let files = self.folder.game_files(self.monitor.warn)?;
        let played = sum(files.iter().filter(|counted| counted.file.network == network.checksum()))
            .positions;
        let earlier = sum(&files).positions - played;
        let grown =
            ((earlier as f64 * f64::from(self.settings.growth)) as u64).max(FIRST_POSITIONS);
        let wanted = grown.max(self.least_window(network.shape()).saturating_sub(earlier));
        Ok(self.settings.positions.unwrap_or(wanted).saturating_sub(played))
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
        let mut files = self.folder.game_files(self.monitor.warn)?;
        let positions = sum(&files).positions;
        let mut room = ((positions as f64 * f64::from(self.settings.window)) as u64)
            .max(self.least_window(&old.shape));
        files.retain(|counted| {
            let fits = room > 0;
            room = room.saturating_sub(counted.totals.positions);
            fits
        });
        let (samples, held_out) = samples_of(&files, self.settings.lambda)?;
        if samples.is_empty() {
            return Err(LabError::NoGames);
        }
        if held_out.is_empty() {
            (self.monitor.warn)("too few games to hold any out: the losses say nothing".into());
        }
        let model = Model::grown_from(old, self.settings.shape(&old.shape, positions));
        let mut trainer = Trainer::new(model, Factoriser::Neighbours);
        let quota = Quota::Count(samples.len() as u64 * u64::from(self.settings.passes));
        let (losses, _) =
            trainer.train(&self.settings.training, quota, &samples, &held_out, self.monitor);
        Ok((trainer.weights(), losses))
    }
}

impl CycleSettings {
    /// A network never narrows, as that would throw away what it knows.
    fn shape(&self, old: &Shape, positions: u64) -> Shape {
        let earned =
            WIDTHS.iter().rfind(|&&(needed, _)| positions >= needed).map(|&(_, width)| width);
        let width =
            self.width.or(earned).unwrap_or(0).max(old.width).next_multiple_of(Model::WIDTH_STEP);
        let king_buckets = self.king_buckets.map_or(old.king_buckets, king_buckets);
        Shape { width, king_buckets, output_buckets: self.output_buckets }
    }
}
