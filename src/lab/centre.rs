//! Keeping the mover's bonus as it was.
//!
//! A short search favours its mover by about a quarter of a pawn. Nothing lowers the loss more than
//! learning that, and an evaluation that has learned it plays worse.

use std::sync::Arc;

use rayon::prelude::*;

use super::samples::Sample;
use crate::cpu::{Level, SCALAR};
use crate::eval::inputs::output_bucket;
use crate::eval::relations::{BUCKETS, MAX_OUTPUT_WEIGHT};
use crate::eval::{Evaluator, Network, Weights};

/// Enough to know a mean score to within a point.
const MAX_SAMPLES: usize = 500_000;

/// `new`, with its relation network's output multiplied by `gain`, and with biases that give the
/// newest `samples` the mean scores that `old` gives them. `None` without a relation network.
pub(super) fn centred(
    new: &Weights,
    old: &Weights,
    gain: f32,
    samples: &[Sample],
) -> Option<Weights> {
    let (mut new, most) = (new.clone(), MAX_OUTPUT_WEIGHT);
    for weight in &mut new.relations.as_mut()?.output_weights {
        *weight = ((f32::from(*weight) * gain).round() as i16).clamp(-most, most);
    }
    let networks = [&new, old].map(|weights| Arc::new(Network::new(weights)));
    let rise = |evaluators: &mut [Evaluator; 2], sample: &Sample| {
        let board = sample.board()?;
        let [new, old] = evaluators.each_mut().map(|evaluator| {
            evaluator.reset(SCALAR, &board);
            evaluator.evaluate_on(Level::current(), &board)
        });
        Some((output_bucket(board.occupied().count(), BUCKETS), f64::from(new - old)))
    };
    let newest = samples.par_iter().rev().take(MAX_SAMPLES);
    let rises: Vec<_> = newest.map_init(|| networks.clone().map(Evaluator::new), rise).collect();
    for (bucket, bias) in new.relations.as_mut()?.output_biases.iter_mut().enumerate() {
        let own = rises.iter().flatten().filter(|rise| rise.0 == bucket).map(|rise| rise.1);
        let mean = own.clone().sum::<f64>() / own.count().max(1) as f64;
        *bias = bias.saturating_sub(mean.round() as i16);
    }
    Some(new)
}
