//! Gradient descent on the processor.

mod backprop;
mod factoriser;
mod model;
mod optimiser;

use indicatif::ProgressBar;
use rayon::prelude::*;

pub use model::Model;
use optimiser::{Optimiser, Pace};

use super::samples::Sample;
use crate::cpu::{Level, dispatch};

/// The steps over which the rate climbs from zero, while the optimiser's averages settle.
const WARM_UP_STEPS: f32 = 100.0;
/// Fewer samples than this for a thread cost more in merging than they save.
const MIN_SHARE: usize = 256;

/// The settings of one training run.
#[derive(Clone, Copy, Debug)]
pub struct Training {
    /// How often each sample is seen.
    pub passes: u32,
    /// The samples in one step.
    pub batch: usize,
    /// The learning rate at the start. It falls to zero in a straight line.
    pub rate: f32,
    /// How fast weights fade: by e to this power in one pass at the first rate. So the pull towards
    /// zero weakens by itself as the games grow in number.
    pub decay: f32,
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

impl Training {
    /// Trains `model` on `samples`, and judges it on `held_out`.
    pub(super) fn run(
        &self,
        model: &mut Model,
        samples: &mut [Sample],
        held_out: &[Sample],
        bar: &ProgressBar,
    ) -> Losses {
        let before = model.loss(held_out);
        let workers = rayon::current_num_threads().min(self.batch.div_ceil(MIN_SHARE));
        let mut gradients = vec![model.zeroed(); workers];
        let mut optimiser = Optimiser::new(model);
        let steps_a_pass = samples.len().div_ceil(self.batch);
        let steps = steps_a_pass as u64 * u64::from(self.passes);
        let decay = (self.decay / steps_a_pass as f32).min(self.rate);
        let (mut step, mut dice) = (0.0, fastrand::Rng::with_seed(samples.len() as u64));
        bar.set_length(steps);

        for _ in 0..self.passes {
            dice.shuffle(samples);
            for batch in samples.chunks(self.batch) {
                let shares = batch.par_chunks(batch.len().div_ceil(workers));
                shares.zip(&mut gradients).for_each(|(share, gradient)| {
                    dispatch!(Level::current(), cpu => backprop::run(cpu, model, share, Some(gradient)));
                });
                step += 1.0;
                let share = (step / WARM_UP_STEPS).min(1.0) * (1.0 - step / (steps + 1) as f32);
                let pace = Pace { rate: self.rate * share, decay: decay * share };
                optimiser.step(model, &mut gradients, pace);
                bar.inc(1);
            }
        }
        let trained_on = model.loss(&samples[..held_out.len().min(samples.len())]);
        Losses { before, after: model.loss(held_out), trained_on }
    }
}

impl Model {
    /// The mean squared error on `samples`.
    pub(super) fn loss(&self, samples: &[Sample]) -> f32 {
        let loss =
            |share| dispatch!(Level::current(), cpu => backprop::run(cpu, self, share, None));
        samples.par_chunks(4096).map(loss).sum::<f32>() / samples.len().max(1) as f32
    }
}
