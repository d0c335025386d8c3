//! The relation network's weights, and its forward pass. It is so small that it needs no
//! accumulator: each evaluation adds up its rows afresh.

use bytemuck::{Pod, Zeroable};
use fearless_simd::i16x32;
use fearless_simd::prelude::*;

use super::inputs::{INPUT_SETS, INPUTS, for_each_input};
use crate::board::Board;
use crate::cpu::Cpu;
use crate::cpu::memory::HugeSlice;
use crate::eval::inputs::output_bucket;

/// Hidden neurons. A row of them is one cache line.
pub const WIDTH: usize = 32;
/// Output layers, chosen by the number of pieces.
pub const BUCKETS: usize = 4;
/// The number that stands for 1 in the hidden layer.
pub const HIDDEN_UNIT: i16 = 256;
/// The number that stands for 1 in the output weights.
pub const OUTPUT_UNIT: i16 = 64;
/// A neuron times its weight must fit 16 bits.
pub const MAX_OUTPUT_WEIGHT: i16 = i16::MAX / HIDDEN_UNIT;
/// The score for an output of 1.
pub const SCALE: i32 = 400;

/// A relation network as it is stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RelationWeights {
    /// A row for each input of its input set. One input is always on for each number of pieces, so
    /// no neuron needs a bias.
    pub input_weights: Vec<i16>,
    /// A row for each bucket.
    pub output_weights: Vec<i16>,
    /// A score for each bucket.
    pub output_biases: Vec<i16>,
}

impl RelationWeights {
    /// The lengths of the three lists, if there is such an input set.
    pub(in crate::eval) fn lengths(input_set: u16) -> Option<[usize; 3]> {
        let inputs = INPUT_SETS.get(usize::from(input_set).checked_sub(1)?)?;
        Some([inputs * WIDTH, BUCKETS * WIDTH, BUCKETS])
    }

    /// The number of its input set.
    pub(in crate::eval) fn input_set(&self) -> u16 {
        INPUT_SETS.partition_point(|inputs| inputs * WIDTH <= self.input_weights.len()) as u16
    }

    /// The three lists.
    pub(in crate::eval) fn layers(&self) -> [&[i16]; 3] {
        [&self.input_weights, &self.output_weights, &self.output_biases]
    }

    pub(in crate::eval) fn outputs_fit(&self) -> bool {
        let range = -MAX_OUTPUT_WEIGHT..=MAX_OUTPUT_WEIGHT;
        self.output_weights.iter().all(|weight| range.contains(weight))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct NeuronRow([i16; WIDTH]);

#[derive(Zeroable)]
struct Layers {
    /// Padded to a power of two, so that indexing needs no check.
    input_weights: [NeuronRow; INPUTS.next_power_of_two()],
    output_weights: [NeuronRow; BUCKETS],
    output_biases: [i16; BUCKETS],
}

/// A relation network that is ready to evaluate with.
pub struct RelationNetwork(HugeSlice<Layers>);

impl RelationNetwork {
    pub fn new(weights: &RelationWeights) -> Self {
        let mut memory = HugeSlice::<Layers>::small(1);
        let Layers { input_weights, output_weights, output_biases } = &mut memory[0];
        bytemuck::cast_slice_mut(input_weights)[..weights.input_weights.len()]
            .copy_from_slice(&weights.input_weights);
        bytemuck::cast_slice_mut(output_weights).copy_from_slice(&weights.output_weights);
        output_biases.copy_from_slice(&weights.output_biases);
        Self(memory)
    }

    /// What to add to the first network's `score` for `board`. Sums wrap, so every instruction set
    /// gives the same.
    #[inline(always)]
    pub fn adjustment(&self, cpu: impl Cpu, board: &Board, score: i32) -> i32 {
        let Layers { input_weights, output_weights, output_biases } = &self.0[0];
        let load = |row: &NeuronRow| i16x32::load_array_ref(cpu.simd(), &row.0);
        let zero = i16x32::splat(cpu.simd(), 0);
        let mut sums = zero;
        for_each_input(
            cpu,
            board,
            score,
            #[inline(always)]
            |input| sums += load(&input_weights[input % input_weights.len()]),
        );
        let clipped = sums.max(zero).min(HIDDEN_UNIT);
        let bucket = output_bucket(board.occupied().count(), BUCKETS);
        let weighted = clipped * load(&output_weights[bucket]);
        let output = i64::from(weighted.pairwise_dot_product(clipped).reduce_sum());
        let one = i64::from(HIDDEN_UNIT).pow(2) * i64::from(OUTPUT_UNIT);
        (output * i64::from(SCALE) / one) as i32 + i32::from(output_biases[bucket])
    }
}
