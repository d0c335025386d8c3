//! A step of one layer: Adam moves the factoriser's parameters, and the layer gets their sums.

use rayon::prelude::*;

use super::factoriser::Sharing;
use super::model::{Layer, Rounding};
use crate::cpu::{Cpu, Level, dispatch};
use crate::lab::adam::{Adam, StepSize, add};

/// A row of numbers that is learned.
struct Parameter {
    values: Vec<f32>,
    adam: Adam,
    /// Its share of the training's step.
    share: StepSize,
}

impl Parameter {
    #[inline(always)]
    fn learn(&mut self, slopes: &mut [f32], StepSize { rate, decay }: StepSize) {
        let size = StepSize { rate: rate * self.share.rate, decay: decay * self.share.decay };
        self.adam.step(&mut self.values, slopes, size);
    }
}

pub(super) struct Optimiser {
    /// Each with the rows that it is a part of.
    shared: Vec<(Parameter, Vec<usize>)>,
    /// For each row, with the shared ones that it has too.
    own: Vec<(Parameter, Vec<usize>)>,
}

impl Optimiser {
    /// Splits the weights into parameters: each shared one takes the mean of what is left so far.
    pub fn new(layer: &Layer, sharing: Sharing) -> Self {
        let (length, mut shared) = (layer.row_length, Vec::new());
        let parameter =
            |values, share| Parameter { values, adam: Adam::new(length, sharing.epsilon), share };
        let rows = layer.numbers().chunks(length);
        let mut own: Vec<_> =
            rows.map(|row| (parameter(row.into(), sharing.own), vec![])).collect();
        for (rows, share) in sharing.shared {
            let mut means = vec![0.0; length];
            rows.iter().for_each(|&row| add(&mut means, &own[row].0.values));
            means.iter_mut().for_each(|sum| *sum /= rows.len() as f32);
            for &row in &rows {
                own[row].0.values.iter_mut().zip(&means).for_each(|(left, mean)| *left -= mean);
                own[row].1.push(shared.len());
            }
            shared.push((parameter(means, share), rows));
        }
        Self { shared, own }
    }

    /// Moves `layer` against the `gradient`, and zeroes that.
    pub fn step(&mut self, layer: &mut Layer, gradient: &mut Layer, size: StepSize, settled: bool) {
        let Layer { row_length: length, unit, limit, rounding, .. } = *layer;
        let fixed = settled && rounding == Rounding::Settled;
        let size = if fixed { StepSize { rate: 0.0, decay: 0.0 } } else { size };
        self.shared.par_iter_mut().for_each(|(parameter, rows)| {
            vectorised(
                #[inline(always)]
                || {
                    let mut slopes = vec![0.0; length];
                    for &row in &*rows {
                        add(&mut slopes, &gradient.numbers()[row * length..]);
                    }
                    parameter.learn(&mut slopes, size);
                },
            )
        });
        let weights = layer.numbers_mut().par_chunks_mut(length);
        let rows = (&mut self.own, weights, gradient.numbers_mut().par_chunks_mut(length));
        rows.into_par_iter().for_each(|((own, shared), weights, slopes)| {
            vectorised(
                #[inline(always)]
                || {
                    own.learn(slopes, size);
                    weights.copy_from_slice(&own.values);
                    for &index in &*shared {
                        add(weights, &self.shared[index].0.values);
                    }
                    // The row's own parameter absorbs what is beyond the limit, or rounded off for good.
                    for (weight, own) in weights.iter_mut().zip(&mut own.values) {
                        let limited = weight.min(limit).max(-limit);
                        let rounded = (limited * unit).round_ties_even() * unit.recip();
                        *own += if fixed { rounded } else { limited } - *weight;
                        *weight =
                            if fixed || rounding == Rounding::Always { rounded } else { limited };
                    }
                },
            )
        });
    }
}

/// Runs `work`, which must be inlined, with the widest vectors that the processor has.
#[inline(always)]
fn vectorised(work: impl FnOnce()) {
    dispatch!(Level::current(), cpu => cpu.enter(work))
}
