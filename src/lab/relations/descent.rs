//! Training the relation network. It is so small that one thread is enough.

use std::sync::Arc;

use fastrand::Rng;

use super::drift::Drift;
use super::examples::{Example, examples_of};
use super::model::RelationModel;
use super::optimiser::RelationOptimiser;
use crate::cpu::{Level, dispatch};
use crate::eval::{Network, Weights};
use crate::lab::samples::sigmoid;
use crate::lab::{Folder, LabError, Losses, Monitor, Result, TargetMix};

const BATCH: usize = 4096;
const WARM_UP_STEPS: f32 = 30.0;
/// Enough to know the average adjustment to within a point.
const CENTRING_EXAMPLES: usize = 500_000;

/// How a relation network is trained.
#[derive(Clone, Copy, Debug)]
pub struct RelationTraining {
    /// What the target is made of.
    pub mix: TargetMix,
    /// How slowly later scores fade: 0 is the next score alone, 1 the result.
    pub lambda: f32,
    /// How often each example is seen.
    pub passes: u32,
    /// The learning rate at the start. It falls to zero in a straight line.
    pub rate: f32,
    /// The share of the rate by which an input's own weights decay in each step.
    pub decay: f32,
    /// What the finished output is multiplied by. A label rests on the old evaluation a few plies
    /// on, so it shows only a part of that evaluation's error.
    pub gain: f32,
}

impl RelationTraining {
    /// `old`, with a relation network that has learned from all the games in `folder`. One that it
    /// has already is trained further, so the games that taught it need not be kept.
    pub fn run(
        &self,
        old: Weights,
        folder: &mut Folder,
        monitor: Monitor,
    ) -> Result<(Weights, Losses)> {
        let mut dice = Rng::with_seed(0);
        let earlier = old.relations.as_ref().map(|weights| RelationModel::of(weights, self.gain));
        let first = Weights { relations: None, ..old };
        let (files, network) = (folder.game_files(monitor.warn)?, Arc::new(Network::new(&first)));
        let [mut examples, mut held_out] = examples_of(&files, &network, self.mix, self.lambda)?;
        if examples.len() < BATCH || held_out.is_empty() {
            return Err(LabError::NoGames);
        }
        dice.shuffle(&mut examples);
        let drift = Drift::fit(&examples);
        for example in examples.iter_mut().chain(&mut held_out) {
            example.logit = drift.applied_to(example);
        }

        let before = loss(earlier.as_ref().unwrap_or(&RelationModel::zeroed()), &held_out);
        let mut optimiser = earlier
            .map_or_else(|| RelationOptimiser::random(&mut dice), RelationOptimiser::resuming);
        self.descend(&mut optimiser, &examples, monitor);
        let mut model = optimiser.model();
        let first_of = |count: usize| &examples[..count.min(examples.len())];
        let losses = Losses {
            before,
            after: loss(&model, &held_out),
            trained_on: loss(&model, first_of(held_out.len())),
        };
        model.finish(self.gain, first_of(CENTRING_EXAMPLES));
        Ok((Weights { relations: Some(model.quantised()), ..first }, losses))
    }

    fn descend(&self, optimiser: &mut RelationOptimiser, examples: &[Example], monitor: Monitor) {
        let steps = examples.len() / BATCH * self.passes as usize;
        let bar = (monitor.bar)("training", steps as u64);
        for (step, batch) in examples.chunks_exact(BATCH).cycle().take(steps).enumerate() {
            let warmth = ((step + 1) as f32 / WARM_UP_STEPS).min(1.0);
            let rate = self.rate * warmth * (1.0 - step as f32 / steps as f32);
            dispatch!(Level::current(), cpu => optimiser.step(cpu, batch, rate, self.decay));
            optimiser.limit_outputs(self.gain);
            bar.inc(1);
        }
    }
}

/// The mean squared error of the expected points.
fn loss(model: &RelationModel, examples: &[Example]) -> f32 {
    let error = |it: &Example| f64::from(sigmoid(it.logit + model.adjustment(it)) - it.target);
    (examples.iter().map(|it| error(it).powi(2)).sum::<f64>() / examples.len() as f64) as f32
}
