//! A run of training: batches, the rate's schedule, and the losses before and after.

use rayon::prelude::*;

use super::backprop::{self, Objective};
use super::factoriser::Factoriser;
use super::model::Model;
use super::optimiser::{Optimiser, StepSize};
use crate::cpu::{Level, dispatch};
use crate::eval::Weights;
use crate::lab::dice::{scramble, shuffled};
use crate::lab::monitor::{Monitor, Quota, Shift};
use crate::lab::samples::Sample;

/// The steps over which the rate climbs from zero, while the optimiser's averages settle.
const WARM_UP_STEPS: f32 = 100.0;
/// Fewer samples than this for a thread cost more in merging than they save.
const MIN_SHARE: usize = 256;

/// The settings of one training run.
#[derive(Clone, Copy, Debug)]
pub struct Training {
    /// What is learned.
    pub objective: Objective,
    /// The samples in one step.
    pub batch: usize,
    /// The learning rate at the start. It falls to zero in a straight line.
    pub rate: f32,
    /// Weights decay by e to this power in one pass at the first rate. So the pull towards zero
    /// weakens by itself as the games grow in number.
    pub decay: f32,
    /// The last share of the run, in which the output weights stay as the file will round them.
    pub settle: f32,
    /// Decides the order of the samples.
    pub seed: u64,
}

/// Mean squared errors of the expected points.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Losses {
    /// On the held-out games, before training.
    pub before: f32,
    /// On the held-out games, after training.
    pub after: f32,
    /// On as many training samples, after training. Far below `after` means too few games.
    pub trained_on: f32,
}

impl std::fmt::Display for Losses {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { before, after, trained_on } = self;
        write!(formatter, "held-out loss {before:.6} to {after:.6}, training loss {trained_on:.6}")
    }
}

/// A network in training. The optimiser's averages last from one run to the next.
pub(in crate::lab) struct Trainer {
    model: Model,
    optimiser: Optimiser,
}

impl Trainer {
    pub fn new(mut model: Model, factoriser: Factoriser) -> Self {
        let optimiser = Optimiser::new(&mut model, factoriser);
        Self { model, optimiser }
    }

    pub fn weights(&self) -> Weights {
        self.model.quantised()
    }

    /// Trains on a `quota` of samples drawn from `window`, which must not be empty, and judges by
    /// `held_out`. Also gives the steps taken.
    pub fn train(
        &mut self,
        training: &Training,
        quota: Quota,
        window: &[Sample],
        held_out: &[Sample],
        monitor: Monitor,
    ) -> (Losses, u64) {
        let &Training { objective, batch, rate, .. } = training;
        let before = self.loss(held_out, objective);
        let workers = rayon::current_num_threads().min(batch.div_ceil(MIN_SHARE));
        let mut gradients = vec![self.model.zeroed(); workers];
        let decay = (training.decay * batch as f32 / window.len() as f32).min(rate);
        let seed = scramble(training.seed.wrapping_add(self.optimiser.steps()));
        let quota = match quota {
            Quota::Count(samples) => Quota::Count(samples.div_ceil(batch as u64)),
            Quota::Seconds(_) => quota,
        };

        let (shift, mut steps) = (Shift::begin("training", quota, monitor), 0);
        while let Some(left) = shift.left(steps).map(|left| left as f32) {
            let samples = draw(window, steps * batch as u64, batch, seed);
            samples.par_chunks(batch.div_ceil(workers)).zip(&mut gradients).for_each(
                |(share, gradient)| {
                    run(&self.model, share, objective, Some(gradient));
                },
            );
            steps += 1;
            let share = (steps as f32 / WARM_UP_STEPS).min(left);
            let size = StepSize { rate: rate * share, decay: decay * share };
            self.optimiser.step(&mut self.model, &mut gradients, size, left <= training.settle);
        }
        let trained_on = self.loss(&draw(window, 0, held_out.len(), 0), objective);
        (Losses { before, after: self.loss(held_out, objective), trained_on }, steps)
    }

    /// The mean squared error on `samples`.
    pub fn loss(&self, samples: &[Sample], objective: Objective) -> f32 {
        let loss = |share| run(&self.model, share, objective, None);
        // Summed in order, so that the threads' timing cannot change it.
        let losses: Vec<_> = samples.par_chunks(4096).map(loss).collect();
        losses.iter().fold(0f32, |sum, loss| sum + loss) / samples.len().max(1) as f32
    }

    /// The gradient of the loss, summed over `samples`. Nothing is learned.
    pub fn gradient(&self, samples: &[Sample], objective: Objective) -> Model {
        let mut gradient = self.model.zeroed();
        run(&self.model, samples, objective, Some(&mut gradient));
        gradient
    }
}

fn run(
    model: &Model,
    samples: &[Sample],
    objective: Objective,
    gradient: Option<&mut Model>,
) -> f32 {
    dispatch!(Level::current(), cpu => backprop::run(cpu, model, samples, objective, gradient))
}

fn draw(window: &[Sample], first: u64, count: usize, seed: u64) -> Vec<Sample> {
    let sample = |draw| window[shuffled(draw, window.len() as u64, seed) as usize];
    (first..first + count as u64).map(sample).collect()
}
