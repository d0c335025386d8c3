//! AdamW over the relation network's own and shared rows.

use fastrand::Rng;

use super::examples::Example;
use super::factoriser::Factoriser;
use super::model::{ROWS, RelationModel, Row};
use crate::cpu::{Cpu, enter};
use crate::eval::relations::{INPUTS, WIDTH};

const MOMENTUM: f32 = 0.9;
const SMOOTHING: f32 = 0.995;
/// Keeps a weight that is rarely seen from leaping. Gradients are sums over a batch, not means.
const EPSILON: f32 = 0.003;
/// Added to every gradient, so that the averages of unused inputs never become denormal and slow.
const FLOOR: f32 = 1e-12;
/// The shared rows' part of the rate. Many of them move together, and at more they kill neurons.
const SHARED_RATE: f32 = 0.4;

pub(super) struct RelationOptimiser {
    own: RelationModel,
    shared: Vec<Row>,
    /// What the inputs' own rows decay to: zero, or what earlier games have taught.
    anchor: RelationModel,
    factoriser: Factoriser,
    /// For the own rows, and for the shared ones.
    adams: [Adam; 2],
    /// Room for the sum of the two.
    whole: RelationModel,
}

impl RelationOptimiser {
    pub fn resuming(model: RelationModel) -> Self {
        let factoriser = Factoriser::new();
        Self {
            own: model.clone(),
            shared: vec![[0.0; WIDTH]; factoriser.rows],
            anchor: model,
            adams: [ROWS, factoriser.rows].map(Adam::new),
            factoriser,
            whole: RelationModel::zeroed(),
        }
    }

    pub fn random(dice: &mut Rng) -> Self {
        let mut fresh = Self::resuming(RelationModel::zeroed());
        fresh.own = RelationModel::random(dice);
        fresh.shared.as_flattened_mut().fill_with(|| (dice.f32() - 0.5) * 0.05);
        fresh
    }

    /// The network as it stands.
    pub fn model(&self) -> RelationModel {
        let mut model = self.own.clone();
        self.factoriser.spread(&self.shared, &mut model.0);
        model
    }

    pub fn limit_outputs(&mut self, gain: f32) {
        self.own.limit_outputs(gain);
    }

    #[inline(always)]
    pub fn step(&mut self, cpu: impl Cpu, batch: &[Example], rate: f32, decay: f32) {
        let Self { own, shared, anchor, factoriser, adams: [of_own, of_shared], whole } = self;
        enter!(cpu, {
            whole.0.copy_from_slice(&own.0);
            factoriser.spread(shared, &mut whole.0);
            for example in batch {
                whole.backpropagate(example, &mut of_own.gradient);
            }
            factoriser.gather(&of_own.gradient, &mut of_shared.gradient);

            let weights = own.0[..INPUTS].as_flattened_mut();
            for (weight, anchor) in weights.iter_mut().zip(anchor.0.as_flattened()) {
                *weight += rate * decay * (anchor - *weight);
            }
            of_own.step(&mut own.0, rate);
            of_shared.step(shared, rate * SHARED_RATE);
        })
    }
}

/// The gradient of some rows, and its running averages.
struct Adam {
    gradient: Vec<Row>,
    mean_slope: Vec<Row>,
    mean_square: Vec<Row>,
    steps: i32,
}

impl Adam {
    fn new(rows: usize) -> Self {
        let [gradient, mean_slope, mean_square] = [(); 3].map(|()| vec![[0.0; WIDTH]; rows]);
        Self { gradient, mean_slope, mean_square, steps: 0 }
    }

    /// Moves `rows` against the gradient, and clears it.
    #[inline(always)]
    fn step(&mut self, rows: &mut [Row], rate: f32) {
        self.steps += 1;
        // Makes up for the average having started at zero.
        let unbias = 1.0 / (1.0 - SMOOTHING.powi(self.steps));
        for (row, weights) in rows.iter_mut().enumerate() {
            let slopes = std::mem::take(&mut self.gradient[row]);
            let (means, squares) = (&mut self.mean_slope[row], &mut self.mean_square[row]);
            for (neuron, weight) in weights.iter_mut().enumerate() {
                let slope = slopes[neuron] + FLOOR;
                means[neuron] += (1.0 - MOMENTUM) * (slope - means[neuron]);
                squares[neuron] += (1.0 - SMOOTHING) * (slope * slope - squares[neuron]);
                *weight -= rate * means[neuron] / ((squares[neuron] * unbias).sqrt() + EPSILON);
            }
        }
    }
}
