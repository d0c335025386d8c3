//! The loop of `lab run`: the newest network plays, and the next one learns from the latest games.
//!
//! It writes each generation's recipe from what is in its folder, so a killed run goes on where it
//! was. `games/` holds game files, `networks/` the networks, and `log.jsonl` a line for each.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::folder::{Totals, game_files, list};
use super::{LabError, Monitor, RecipeOrder, Result, Verb, Workbench, load_network};
use crate::eval::Network;

/// The width to train once there are so many positions.
const WIDTHS: [(u64, usize); 3] = [(0, 128), (5_000_000, 256), (60_000_000, 512)];
/// The positions that a lineage begun from piece values starts with.
const FIRST_POSITIONS: u64 = 200_000;
/// The positions for each hidden neuron that a network brought from elsewhere starts with. On
/// fewer, it would forget more than it learned.
const IMPORT_POSITIONS_PER_NEURON: u64 = 60_000;

/// How the loop makes networks. It completes its orders with their files and amounts.
pub struct Cycle {
    /// Its whole state.
    pub folder: PathBuf,
    /// The positions of a generation; by default, `growth` times all those before it.
    pub positions: Option<u64>,
    /// See `positions`.
    pub growth: f32,
    /// The newest share of all positions that is trained on.
    pub window: f32,
    /// The hidden neurons; by default, as many as the positions allow. A network never narrows.
    pub width: Option<usize>,
    /// `record`, `take`, `games` and `train`.
    pub orders: [RecipeOrder; 4],
}

impl Cycle {
    /// The number of the next network, and the recipe that makes it. A folder without networks is
    /// given `start` as number 1, or else piece values as number 0.
    pub fn next(&self, start: Option<&Path>, monitor: Monitor) -> Result<(u32, Vec<RecipeOrder>)> {
        let number = |path: &PathBuf| path.file_stem()?.to_str()?.parse::<u32>().ok();
        let newest = list(&self.folder.join("networks"), "nnue")?.iter().filter_map(number).max();
        let number = newest.unwrap_or(start.is_some().into());
        let kept = self.network_path(number);
        if newest.is_some() && start.is_some() {
            (monitor.warn)(format!("the folder is not empty: going on from {}", kept.display()));
        }
        let old = if newest.is_some() { &kept } else { start.unwrap_or("piece-values".as_ref()) };
        let mut recipe = vec![RecipeOrder::new(Verb::Take).on(old)];
        recipe.extend(newest.is_none().then(|| RecipeOrder::new(Verb::Save).on(&kept)));

        let weights = load_network(old)?;
        let checksum = Network::new(&weights).checksum();
        let [played, earlier] =
            [true, false].map(|own| self.totals(|network| (network == checksum) == own));
        let (played, earlier) = (played?.positions, earlier?.positions);
        let grown = ((earlier as f64 * f64::from(self.growth)) as u64).max(FIRST_POSITIONS);
        let wanted = grown.max(self.least_window(old, weights.shape.width).saturating_sub(earlier));
        let owed = self.positions.unwrap_or(wanted).saturating_sub(played);
        let record = self.orders[0].clone().on(&self.folder.join("games"));
        recipe.extend((owed > 0).then(|| record.with("positions", owed)));
        recipe.extend(self.training(old, &self.network_path(number.saturating_add(1)), owed)?);
        Ok((number.saturating_add(1), recipe))
    }

    /// The recipe that trains `old` into `new`, once so many positions that are `owed` are played.
    pub fn training(&self, old: &Path, new: &Path, owed: u64) -> Result<Vec<RecipeOrder>> {
        let old_width = load_network(old)?.shape.width;
        let positions = self.totals(|_| true)?.positions.saturating_add(owed);
        let earned = WIDTHS.iter().rfind(|(needed, _)| positions >= *needed).map(|entry| entry.1);
        let window = (positions as f64 * f64::from(self.window)) as u64;
        let [_, take, games, train] = self.orders.clone();
        let games = games.on(&self.folder.join("games"));
        Ok(vec![
            take.on(old).with("width", self.width.or(earned).unwrap_or(0).max(old_width)),
            games.with("positions", window.max(self.least_window(old, old_width))),
            train,
            RecipeOrder::new(Verb::Save).on(new),
        ])
    }

    /// Makes the folder that the networks go to.
    pub fn prepare(&self) -> Result<()> {
        fs::create_dir_all(self.folder.join("networks")).map_err(LabError::at(&self.folder))
    }

    /// Logs what `workbench` did to make network `number`, and gives a line that sums it up.
    pub fn log(&self, number: u32, workbench: &Workbench) -> Result<String> {
        let (totals, width) = (self.totals(|_| true)?, workbench.weights.shape.width);
        let threads = rayon::current_num_threads() as f64;
        let entry = serde_json::json!({
            "generation": number,
            "totals": totals,
            "nodes_per_move": self.orders[0].number("nodes") as u32,
            "width": width,
            "losses": workbench.losses,
            "play_thread_seconds": workbench.play_seconds * threads,
            "train_thread_seconds": workbench.train_seconds * threads,
        });
        let path = self.folder.join("log.jsonl");
        let log = File::options().create(true).append(true).open(&path);
        log.and_then(|mut log| writeln!(log, "{entry}")).map_err(LabError::at(&path))?;
        let (Totals { games, positions, .. }, network) = (totals, self.network_path(number));
        Ok(format!("{}: {width} wide, {games} games, {positions} positions", network.display()))
    }

    fn network_path(&self, number: u32) -> PathBuf {
        self.folder.join("networks").join(format!("{number:04}.nnue"))
    }

    /// Of the games whose network's checksum `counts`. The order `games` warns of damaged files.
    fn totals(&self, counts: impl Fn(u32) -> bool) -> Result<Totals> {
        let files = game_files(&self.folder.join("games"), &drop)?.into_iter();
        let counted = files.filter(|(file, _)| counts(file.network));
        Ok(counted.fold(Totals::default(), |sum, (_, totals)| sum + totals))
    }

    fn least_window(&self, old: &Path, width: usize) -> u64 {
        let from_piece_values = old == "piece-values" || self.network_path(0).exists();
        if from_piece_values { FIRST_POSITIONS } else { IMPORT_POSITIONS_PER_NEURON * width as u64 }
    }
}
