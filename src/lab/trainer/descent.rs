//! A run of training: batches, the rate's schedule, and the losses before and after.

use std::fmt;

use rayon::prelude::*;

use super::backprop::{self, Objective};
use super::factoriser::{Factoriser, Sharing};
use super::model::{Layer, Model, new_relations};
use super::optimiser::Optimiser;
use crate::eval::Weights;
use crate::lab::adam::{StepSize, add};
use crate::lab::dice::{scramble, shuffled};
use crate::lab::monitor::{Monitor, Quota, QuotaMeter};
use crate::lab::samples::Sample;

/// The steps over which the rate climbs from zero, while the optimiser's averages settle.
const WARM_UP_STEPS: f32 = 100.0;
/// Fewer samples than this for a thread cost more in merging than they save.
const MIN_SHARE: usize = 256;

/// The settings of a recipe's `train`, which `docs/training.md` explains.
#[derive(Clone, Copy)]
pub(in crate::lab) struct Training {
    pub objective: Objective,
    pub quota: Quota,
    pub batch: usize,
    pub rate: f32,
    pub relation_rate: f32,
    pub decay: f32,
    pub settle: f32,
    pub seed: u64,
}

/// Mean squared errors of the expected points.
#[derive(Clone, Copy, serde::Serialize)]
pub(in crate::lab) struct Losses {
    /// On the held-out samples, before and after training.
    pub before: f32,
    pub after: f32,
    /// On as many training samples. Far below `after` means too few games.
    pub trained_on: f32,
}

impl fmt::Display for Losses {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { before, after, trained_on } = self;
        write!(formatter, "held-out loss {before:.6} to {after:.6}, training loss {trained_on:.6}")
    }
}

/// Networks in training. Their parameters and Adam's averages last from one run to the next.
pub(in crate::lab) struct Trainer {
    model: Model,
    factoriser: Factoriser,
    first: Option<Vec<Optimiser>>,
    relations: Option<Vec<Optimiser>>,
    /// Those that the first network has taken.
    steps: u64,
}

impl Trainer {
    pub fn new(weights: &Weights, factoriser: Factoriser) -> Self {
        let model = Model::grown_from(weights, weights.shape);
        Self { model, factoriser, first: None, relations: None, steps: 0 }
    }

    /// Trains on `window`, which must not be empty, judges by `held_out`, and puts what it has
    /// learned into `weights`. Also gives the steps taken.
    pub fn train(
        &mut self,
        training: &Training,
        [window, held_out]: [&[Sample]; 2],
        weights: &mut Weights,
        monitor: Monitor,
    ) -> (Losses, u64) {
        let &Training { objective, batch, .. } = training;
        // A relation network that is not trained would no longer suit the first one.
        if training.relation_rate == 0.0 {
            (self.model.relations, self.relations) = (None, None);
        } else {
            self.model.relations.get_or_insert_with(new_relations);
        }
        let before = self.loss(held_out, objective);
        let workers = rayon::current_num_threads().min(batch.div_ceil(MIN_SHARE));
        let mut gradients = vec![self.model.zeroed(); workers];
        let decay = training.decay * batch as f32 / window.len() as f32;
        let (seed, frozen) =
            (scramble(training.seed.wrapping_add(self.steps)), training.rate == 0.0);
        let quota = match training.quota {
            Quota::Count(samples) => Quota::Count(samples.div_ceil(batch as u64)),
            seconds => seconds,
        };

        let (meter, mut steps) = (QuotaMeter::begin("training", quota, monitor), 0);
        while let Some(left) = meter.left(steps).map(|left| left as f32) {
            let samples = draw(window, steps * batch as u64, batch, seed);
            let shares = samples.par_chunks(batch.div_ceil(workers)).zip(&mut gradients);
            shares.for_each(|(share, gradient)| {
                backprop::run(&self.model, share, objective, Some(gradient), frozen);
            });
            steps += 1;
            let share = (steps as f32 / WARM_UP_STEPS).min(left);
            let size = |rate: f32| StepSize { rate: rate * share, decay: decay.min(rate) * share };
            let first = (!frozen).then(|| size(training.rate));
            let settled = left <= training.settle;
            self.step(merge(&mut gradients, frozen), first, size(training.relation_rate), settled);
        }
        let trained = self.model.quantised(weights.wdl);
        if frozen {
            weights.relations = trained.relations
        } else {
            *weights = trained
        }
        let trained_on = self.loss(&draw(window, 0, held_out.len(), 0), objective);
        (Losses { before, after: self.loss(held_out, objective), trained_on }, steps)
    }

    fn step(
        &mut self,
        gradient: &mut Model,
        first: Option<StepSize>,
        other: StepSize,
        settled: bool,
    ) {
        let (Model { shape, first: layers, relations }, factoriser) =
            (&mut self.model, self.factoriser);
        if let Some(size) = first {
            let optimisers =
                self.first.get_or_insert_with(|| split(layers, factoriser.first(shape)));
            for (at, optimiser) in optimisers.iter_mut().enumerate() {
                optimiser.step(&mut layers[at], &mut gradient.first[at], size, settled);
            }
            self.steps += 1;
        }
        if let Some((layers, gradient)) = relations.as_mut().zip(gradient.relations.as_mut()) {
            let optimisers =
                self.relations.get_or_insert_with(|| split(layers, factoriser.relations()));
            for (at, optimiser) in optimisers.iter_mut().enumerate() {
                optimiser.step(&mut layers[at], &mut gradient[at], other, settled);
            }
        }
    }

    /// The mean squared error on `samples`.
    pub fn loss(&self, samples: &[Sample], objective: Objective) -> f32 {
        let loss = |share| backprop::run(&self.model, share, objective, None, true);
        // Summed in order, so that the threads' timing cannot change it.
        let losses: Vec<_> = samples.par_chunks(4096).map(loss).collect();
        losses.iter().sum::<f32>() / samples.len() as f32
    }

    /// The gradient of the loss, summed over `samples`. Nothing is learned.
    pub fn gradient(&self, samples: &[Sample], objective: Objective) -> Model {
        let mut gradient = self.model.zeroed();
        backprop::run(&self.model, samples, objective, Some(&mut gradient), false);
        gradient
    }
}

fn split<const N: usize>(layers: &[Layer; N], sharings: [Sharing; N]) -> Vec<Optimiser> {
    layers.iter().zip(sharings).map(|(layer, sharing)| Optimiser::new(layer, sharing)).collect()
}

/// Moves every thread's gradient into the first one.
fn merge(gradients: &mut [Model], frozen: bool) -> &mut Model {
    let (total, others) = gradients.split_first_mut().expect("there is a thread");
    for other in others {
        let unused = if frozen { total.first.len() } else { 0 };
        for (total, layer) in total.layers_mut().zip(other.layers_mut()).skip(unused) {
            total.tiles.par_iter_mut().zip(&mut layer.tiles).for_each(|(total, tile)| {
                add(&mut total.0, &tile.0);
                tile.0.fill(0.0);
            });
        }
    }
    total
}

fn draw(window: &[Sample], first: u64, count: usize, seed: u64) -> Vec<Sample> {
    let sample = |draw| window[shuffled(draw, window.len() as u64, seed) as usize];
    (first..first + count as u64).map(sample).collect()
}
