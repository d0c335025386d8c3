//! One position's way through the relation network, and its gradient's way back.

use std::array;

use arrayvec::ArrayVec;

use super::model::Layer;
use crate::board::Board;
use crate::cpu::Cpu;
use crate::eval::inputs::output_bucket;
use crate::eval::relations::{ACTIVE, BUCKETS, WIDTH, for_each_input};
use crate::lab::adam::add;
use crate::lab::samples::SCALE;

pub(super) struct RelationPass {
    inputs: ArrayVec<usize, ACTIVE>,
    bucket: usize,
    neurons: [f32; WIDTH],
    output_weights: [f32; WIDTH],
    /// What it adds to the first network's output.
    pub output: f32,
}

impl RelationPass {
    #[inline(always)]
    pub fn forward(cpu: impl Cpu, layers: &[Layer; 3], board: &Board, first_output: f32) -> Self {
        let [rows, outputs, biases] = layers;
        let (mut inputs, mut sums) = (ArrayVec::new(), [0.0; WIDTH]);
        for_each_input(cpu, board, (first_output * SCALE) as i32, |at| inputs.push(at));
        for &input in &inputs {
            add(&mut sums, &rows.numbers().as_chunks::<WIDTH>().0[input]);
        }
        let neurons = sums.map(|sum| sum.clamp(0.0, 1.0));
        let bucket = output_bucket(board.occupied().count(), BUCKETS);
        let output_weights = outputs.numbers().as_chunks().0[bucket];
        let terms = neurons.iter().zip(output_weights).map(|(neuron, by)| neuron * neuron * by);
        let output = terms.sum::<f32>() + biases.numbers()[bucket];
        Self { inputs, bucket, neurons, output_weights, output }
    }

    /// Adds the gradient of a loss that changes by `slope` for each unit of the output.
    #[inline(always)]
    pub fn backward(&self, slope: f32, [rows, outputs, biases]: &mut [Layer; 3]) {
        biases.numbers_mut()[self.bucket] += slope;
        let by_weight = self.neurons.map(|neuron| neuron * neuron * slope);
        add(&mut outputs.numbers_mut()[self.bucket * WIDTH..], &by_weight);
        let by_sum: [f32; WIDTH] = array::from_fn(|at| match self.neurons[at] {
            neuron @ ..1.0 => 2.0 * neuron * slope * self.output_weights[at],
            _ => 0.0,
        });
        for &input in &self.inputs {
            add(&mut rows.numbers_mut().as_chunks_mut::<WIDTH>().0[input], &by_sum);
        }
    }
}
