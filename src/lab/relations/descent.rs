//! Training the relation network, by AdamW. It is so small that one thread is enough.

use std::sync::Arc;

use fastrand::Rng;

use super::drift::Drift;
use super::examples::{Example, examples_of};
use super::model::RelationModel;
use crate::cpu::{Cpu, Level, dispatch, enter};
use crate::eval::relations::INPUTS;
use crate::eval::{Network, Weights};
use crate::lab::samples::sigmoid;
use crate::lab::{Folder, LabError, Losses, Monitor, Result, TargetMix};

const BATCH: usize = 4096;
const WARM_UP_STEPS: f32 = 30.0;
const MOMENTUM: f32 = 0.9;
const SMOOTHING: f32 = 0.995;
/// Keeps a weight that is rarely seen from leaping. Gradients are sums over a batch, not means.
const EPSILON: f32 = 0.003;
/// Added to every gradient, so that the averages of unused inputs never become denormal and slow.
const FLOOR: f32 = 1e-12;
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
    /// The share of the rate by which input weights decay in each step.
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
        let mut model = match &old.relations {
            Some(weights) => RelationModel::of(weights, self.gain),
            None => RelationModel::random(&mut dice),
        };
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

        let before = loss(&model, &held_out);
        self.descend(&mut model, &examples, monitor);
        let first_of = |count: usize| &examples[..count.min(examples.len())];
        let losses = Losses {
            before,
            after: loss(&model, &held_out),
            trained_on: loss(&model, first_of(held_out.len())),
        };
        model.finish(self.gain, first_of(CENTRING_EXAMPLES));
        Ok((Weights { relations: Some(model.quantised()), ..first }, losses))
    }

    fn descend(&self, model: &mut RelationModel, examples: &[Example], monitor: Monitor) {
        let mut adam = Adam::new();
        let steps = examples.len() / BATCH * self.passes as usize;
        let bar = (monitor.bar)("training", steps as u64);
        for (step, batch) in examples.chunks_exact(BATCH).cycle().take(steps).enumerate() {
            let warmth = ((step + 1) as f32 / WARM_UP_STEPS).min(1.0);
            let rate = self.rate * warmth * (1.0 - step as f32 / steps as f32);
            dispatch!(Level::current(), cpu => adam.step(cpu, model, batch, rate, self.decay));
            model.limit_outputs(self.gain);
            bar.inc(1);
        }
    }
}

/// The mean squared error of the expected points.
fn loss(model: &RelationModel, examples: &[Example]) -> f32 {
    let error = |it: &Example| f64::from(sigmoid(it.logit + model.adjustment(it)) - it.target);
    (examples.iter().map(|it| error(it).powi(2)).sum::<f64>() / examples.len() as f64) as f32
}

/// The optimiser's running averages.
struct Adam {
    gradient: RelationModel,
    mean_slope: RelationModel,
    mean_square: RelationModel,
    steps: i32,
}

impl Adam {
    fn new() -> Self {
        let [gradient, mean_slope, mean_square] = [(); 3].map(|()| RelationModel::zeroed());
        Self { gradient, mean_slope, mean_square, steps: 0 }
    }

    #[inline(always)]
    fn step(
        &mut self,
        cpu: impl Cpu,
        model: &mut RelationModel,
        batch: &[Example],
        rate: f32,
        decay: f32,
    ) {
        enter!(cpu, {
            for example in batch {
                model.backpropagate(example, &mut self.gradient);
            }
            self.steps += 1;
            // Makes up for the average having started at zero.
            let unbias = 1.0 / (1.0 - SMOOTHING.powi(self.steps));
            for (row, weights) in model.0.iter_mut().enumerate() {
                let kept = if row < INPUTS { 1.0 - rate * decay } else { 1.0 };
                let slopes = std::mem::take(&mut self.gradient.0[row]);
                let (means, squares) = (&mut self.mean_slope.0[row], &mut self.mean_square.0[row]);
                for (neuron, weight) in weights.iter_mut().enumerate() {
                    let slope = slopes[neuron] + FLOOR;
                    means[neuron] += (1.0 - MOMENTUM) * (slope - means[neuron]);
                    squares[neuron] += (1.0 - SMOOTHING) * (slope * slope - squares[neuron]);
                    let size = (squares[neuron] * unbias).sqrt() + EPSILON;
                    *weight = *weight * kept - rate * means[neuron] / size;
                }
            }
        })
    }
}
