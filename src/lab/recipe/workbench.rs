//! What a recipe has made so far, and the orders that only fetch and store. `gpu/lab.h` is its twin.

use std::path::Path;
use std::sync::Arc;

use super::grammar::{RecipeOrder, Verb};
use crate::eval::{Network, Shape, Weights};
use crate::formats::replace::replace;
use crate::formats::text::Encoding;
use crate::lab::correction::Correction;
use crate::lab::folder::{Totals, game_files, newest_samples};
use crate::lab::networks::{king_buckets, no_neurons};
use crate::lab::referee::Adjudication;
use crate::lab::sample_file::SampleFile;
use crate::lab::samples::Sample;
use crate::lab::trainer::{Factoriser, Losses, Model, Trainer};
use crate::lab::{LabError, Monitor, OpeningSet, Result, endings, load_network};

const USUAL_WIDTH: usize = 512;
/// What a GPU's kernels need: the width's step, and the buckets of the king and of the output.
const WIDTH_STEP: usize = 256;
const BUCKETS: usize = 8;

/// Follows orders.
pub struct Workbench<'a> {
    pub(super) monitor: Monitor<'a>,
    encoding: Option<Encoding>,
    pub(super) openings: Arc<OpeningSet>,
    pub(super) adjudication: Adjudication,
    /// The network as it stands, and as it was loaded.
    pub(in crate::lab) weights: Weights,
    pub(super) loaded: Weights,
    pub(super) factoriser: Factoriser,
    pub(super) trainer: Option<Trainer>,
    /// Oldest first.
    pub(super) samples: Vec<Sample>,
    sample_file: Option<SampleFile>,
    pub(super) samples_at_last_training: usize,
    pub(super) played: Totals,
    /// Of the last training.
    pub(in crate::lab) losses: Option<Losses>,
    pub(in crate::lab) play_seconds: f64,
    pub(in crate::lab) train_seconds: f64,
}

impl<'a> Workbench<'a> {
    /// With a blank network and no samples. Files of openings are read in `encoding`, if given.
    pub fn new(
        openings: Arc<OpeningSet>,
        encoding: Option<Encoding>,
        monitor: Monitor<'a>,
    ) -> Self {
        let weights = reshaped(&no_neurons(), usual_shape(USUAL_WIDTH));
        Self {
            monitor,
            encoding,
            openings,
            adjudication: Adjudication::USUAL,
            loaded: weights.clone(),
            weights,
            factoriser: Factoriser::KingBuckets,
            trainer: None,
            samples: Vec::new(),
            sample_file: None,
            samples_at_last_training: 0,
            played: Totals::default(),
            losses: None,
            play_seconds: 0.0,
            train_seconds: 0.0,
        }
    }

    /// Carries out an order, and gives its report, which may be empty.
    pub fn follow(&mut self, order: &RecipeOrder) -> Result<String> {
        let path = order.words.first().map_or(Path::new(""), |word| word);
        let report = match order.verb() {
            Verb::Load | Verb::Take => self.load(path, order),
            Verb::Save => self.save(path),
            Verb::Openings => self.take_openings(path),
            Verb::Adjudicate => self.adjudicate(order),
            Verb::Samples => self.keep_samples_in(path),
            Verb::Games => self.read_games(path, order),
            Verb::Endings => self.add_endings(path, order),
            Verb::Correct => self.correct(order),
            Verb::Play => self.play(order),
            Verb::Record => self.record(path, order),
            Verb::Match => self.play_match(order),
            Verb::FitWdl => self.fit_wdl(order),
            Verb::Probe => self.probe(order),
            Verb::Train => self.train(order),
            Verb::Centre => self.centre(order),
            Verb::Gradient => self.gradient(order),
        };
        report.map_err(|error| match order.line {
            Some(line) => LabError::Order { line, cause: error.to_string() },
            None => error,
        })
    }

    fn load(&mut self, name: &Path, order: &RecipeOrder) -> Result<String> {
        let old = if name == "blank" { no_neurons() } else { load_network(name)? };
        let size = |name| order.setting(name).map(|size| size as usize);
        let mut shape = old.shape;
        if order.verb() == Verb::Load {
            let width = size("width").unwrap_or(shape.width.max(USUAL_WIDTH));
            (shape, self.factoriser) = (usual_shape(width), Factoriser::KingBuckets);
        } else {
            shape.width = size("width").unwrap_or(shape.width.max(1));
            shape.king_buckets = size("king-buckets").map_or(shape.king_buckets, king_buckets);
            shape.output_buckets = size("output-buckets").unwrap_or(shape.output_buckets);
            self.factoriser = Factoriser::Neighbours;
        }
        if shape.width < old.shape.width {
            return Err(LabError::at(name)(format!("the network is wider than {}", shape.width)));
        }
        self.loaded = if shape == old.shape { old } else { reshaped(&old, shape) };
        (self.weights, self.trainer) = (self.loaded.clone(), None);
        Ok(String::new())
    }

    fn save(&self, path: &Path) -> Result<String> {
        let backup = replace(path, &self.weights.encode()).map_err(LabError::at(path))?;
        Ok(backup.map(|backup| format!("save: {backup}")).unwrap_or_default())
    }

    fn take_openings(&mut self, path: &Path) -> Result<String> {
        self.openings = Arc::new(OpeningSet::load(path, self.encoding)?);
        Ok(String::new())
    }

    fn keep_samples_in(&mut self, path: &Path) -> Result<String> {
        self.sample_file = Some(SampleFile::open(path, &mut self.samples, self.monitor.warn)?);
        Ok(format!("samples: {} in all", self.samples.len()))
    }

    fn read_games(&mut self, folder: &Path, order: &RecipeOrder) -> Result<String> {
        let files = game_files(folder, self.monitor.warn)?;
        if files.is_empty() {
            return Err(LabError::at(folder)("it holds no games"));
        }
        let positions = order.setting("positions").map_or(u64::MAX, |count| count as u64);
        for samples in newest_samples(&files, positions, order.number("lambda") as f32)? {
            self.add_samples(&samples)?;
        }
        Ok(format!("games: {} samples in all", self.samples.len()))
    }

    fn add_endings(&mut self, folder: &Path, order: &RecipeOrder) -> Result<String> {
        let (count, seed) =
            (order.number("samples") as usize, order.seed_after(self.samples.len()));
        self.add_samples(&endings::samples(folder, &self.network(), count, seed)?)?;
        Ok(format!("endings: {} samples in all", self.samples.len()))
    }

    /// The new samples are of no game, so they stay out of the file of samples.
    fn correct(&mut self, order: &RecipeOrder) -> Result<String> {
        let seed = order.seed_after(self.samples.len());
        let correction = Correction::fit(&self.samples, order.number("ridge") as f32, seed)?;
        let (count, share) = (order.number("samples") as usize, order.number("drawishness") as f32);
        self.samples = correction.samples(&self.network(), count, share, seed);
        (self.sample_file, self.samples_at_last_training) = (None, 0);
        let [plain, corrected] = correction.losses;
        Ok(format!("correct: held-out log loss {plain:.4} to {corrected:.4}; {count} samples"))
    }

    pub(super) fn add_samples(&mut self, samples: &[Sample]) -> Result<()> {
        self.samples.extend(samples);
        self.sample_file.as_mut().map_or(Ok(()), |file| file.append(samples))
    }

    pub(super) fn network(&self) -> Arc<Network> {
        Arc::new(Network::new(&self.weights))
    }

    /// The network of that `name`, as it is.
    pub(super) fn contestant(name: &Path) -> Result<Arc<Network>> {
        let blank = || Ok(reshaped(&no_neurons(), usual_shape(1)));
        Ok(Arc::new(Network::new(&if name == "blank" { blank() } else { load_network(name) }?)))
    }
}

fn usual_shape(width: usize) -> Shape {
    let width = width.next_multiple_of(WIDTH_STEP);
    Shape { width, king_buckets: king_buckets(BUCKETS), output_buckets: BUCKETS }
}

fn reshaped(old: &Weights, shape: Shape) -> Weights {
    Model::grown_from(old, shape).quantised(old.wdl)
}
