//! How a search's score differs from the evaluation in every position alike.
//!
//! A short search favours its mover by about a quarter of a pawn. Nothing lowers the loss more than
//! learning that, and an evaluation that has learned it plays worse. So the drift is fitted first,
//! and the relation network learns only what is left.

use super::examples::Example;
use super::model::error_slope;
use crate::eval::relations::BUCKETS;
use crate::lab::samples::INHERITED_PLIES;

const STEPS: usize = 2_000_000;
const RATE: f32 = 0.3;

/// The weights of [`terms`], by bucket and by the plies since the search.
pub(super) struct Drift([[[f32; 3]; INHERITED_PLIES + 1]; BUCKETS]);

/// An offset, and two ways to stretch the score.
fn terms(logit: f32) -> [f32; 3] {
    [0.5, logit, logit.tanh()]
}

impl Drift {
    /// By stochastic gradient descent on `examples`, which must be shuffled.
    pub fn fit(examples: &[Example]) -> Self {
        let mut drift = Self(Default::default());
        let steps = examples.len().min(STEPS);
        for (step, example) in examples[..steps].iter().enumerate() {
            let rate = RATE * (1.0 - step as f32 / steps as f32).powi(3);
            let slope = error_slope(drift.applied_to(example), example.target);
            let weights = &mut drift.0[usize::from(example.bucket)][usize::from(example.inherited)];
            for (weight, term) in weights.iter_mut().zip(terms(example.logit)) {
                *weight -= rate * slope * term;
            }
        }
        drift
    }

    /// The example's logit, with the drift added.
    pub fn applied_to(&self, example: &Example) -> f32 {
        let weights = self.0[usize::from(example.bucket)][usize::from(example.inherited)];
        let drift =
            weights.into_iter().zip(terms(example.logit)).map(|(weight, term)| weight * term);
        example.logit + drift.sum::<f32>()
    }
}
