//! The loss of some samples, and its gradient.
//!
//! Only the rows of the pieces on the board are touched. One tile of neurons stays in registers while
//! those rows pass through it.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::model::{Model, TILE, Tile};
use super::relations::RelationPass;
use crate::cpu::{Cpu, Level, dispatch, enter};
use crate::eval::inputs::{View, output_bucket};
use crate::lab::samples::{MAX_PIECES, Sample, TargetMix, sigmoid};

/// What training makes smaller.
#[derive(Clone, Copy, Debug)]
pub(in crate::lab) struct Objective {
    /// What the network should say.
    pub mix: TargetMix,
    /// The Huber loss is squared up to this error, and straight beyond it, where an error is
    /// usually a tactic. At 1 it is the plain squared error.
    pub huber: f32,
}

const LANES: usize = 16;
type Floats<C> = fearless_simd::f32x16<<C as Cpu>::Simd>;
type Registers<C> = [Floats<C>; TILE / LANES];

/// For each side, the first tile of each active input's row.
type ActiveInputs = [ArrayVec<usize, MAX_PIECES>; 2];

#[inline(always)]
fn load<C: Cpu>(cpu: C, tile: &Tile) -> Registers<C> {
    let mut registers = [Floats::<C>::splat(cpu.simd(), 0.0); TILE / LANES];
    for (register, lanes) in registers.iter_mut().zip(tile.0.as_chunks::<LANES>().0) {
        *register = Floats::<C>::from_slice(cpu.simd(), lanes);
    }
    registers
}

#[inline(always)]
fn add_to<C: Cpu>(cpu: C, tile: &mut Tile, registers: &Registers<C>) {
    for (&register, lanes) in registers.iter().zip(tile.0.as_chunks_mut::<LANES>().0) {
        (register + Floats::<C>::from_slice(cpu.simd(), lanes)).store_slice(lanes);
    }
}

/// The summed squared error of `samples`. Adds the gradient of their loss to `gradient`, if there is
/// one, but for the first network's if that is `frozen`.
pub(super) fn run(
    model: &Model,
    samples: &[Sample],
    Objective { mix, huber }: Objective,
    mut gradient: Option<&mut Model>,
    frozen: bool,
) -> f32 {
    let (mut neurons, mut loss) = (vec![Tile::zeroed(); 2 * model.shape.width / TILE], 0.0);
    dispatch!(Level::current(), cpu => enter!(cpu, {
        for sample in samples {
            let rows = active_inputs(model, sample);
            let bucket = output_bucket(rows[0].len(), model.shape.output_buckets);
            let (mut output, mut pass) = (forward(cpu, model, &rows, bucket, &mut neurons), None);
            if let Some(layers) = &model.relations && let Some(board) = sample.board() {
                output += pass.insert(RelationPass::forward(cpu, layers, &board, output)).output;
            }
            let predicted = sigmoid(output);
            let error = predicted - sample.label.target(mix);
            loss += error * error;

            let Some(gradient) = gradient.as_deref_mut() else { continue };
            let slope = 2.0 * error.clamp(-huber, huber) * predicted * (1.0 - predicted);
            if let Some((pass, layers)) = pass.as_ref().zip(gradient.relations.as_mut()) {
                pass.backward(slope, layers);
            }
            if !frozen {
                backward(cpu, model, &rows, bucket, &neurons, slope, gradient);
            }
        }
        loss
    }))
}

#[inline(always)]
fn active_inputs(model: &Model, sample: &Sample) -> ActiveInputs {
    let views = sample.sides().map(|(side, king)| View::new(&model.shape.king_buckets, side, king));
    let mut rows = ActiveInputs::default();
    for (piece, square) in sample.pieces() {
        for (rows, view) in rows.iter_mut().zip(views) {
            rows.push(view.input(piece, square) * (model.shape.width / TILE));
        }
    }
    rows
}

/// The output before the sigmoid: the weighted sum of the clipped neurons' squares (SCReLU).
/// Leaves both sides' clipped neurons in `neurons`.
#[inline(always)]
fn forward<C: Cpu>(
    cpu: C,
    model: &Model,
    rows: &ActiveInputs,
    bucket: usize,
    neurons: &mut [Tile],
) -> f32 {
    let tiles = neurons.len() / 2;
    let [inputs, hidden_biases, outputs, output_biases] = &model.first;
    let mut output = Floats::<C>::splat(cpu.simd(), 0.0);
    for (index, neurons) in neurons.iter_mut().enumerate() {
        let (side, tile) = (index / tiles, index % tiles);
        let mut sums = load(cpu, &hidden_biases.tiles[tile]);
        for row in &rows[side] {
            for (sum, weights) in sums.iter_mut().zip(&load(cpu, &inputs.tiles[row + tile])) {
                *sum += *weights;
            }
        }
        let weights = load(cpu, &outputs.tiles[2 * bucket * tiles + index]);
        for (vector, lanes) in neurons.0.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let clipped = sums[vector].max(0.0).min(1.0);
            clipped.store_slice(lanes);
            output += clipped * clipped * weights[vector];
        }
    }
    output.reduce_sum() + output_biases.numbers()[bucket]
}

/// Adds the gradient of a loss that changes by `slope` for each unit of the output.
#[inline(always)]
fn backward<C: Cpu>(
    cpu: C,
    model: &Model,
    rows: &ActiveInputs,
    bucket: usize,
    neurons: &[Tile],
    slope: f32,
    gradient: &mut Model,
) {
    let (tiles, zero) = (neurons.len() / 2, Floats::<C>::splat(cpu.simd(), 0.0));
    let [inputs, hidden_biases, outputs, output_biases] = &mut gradient.first;
    let [_, _, weights, _] = &model.first;
    output_biases.numbers_mut()[bucket] += slope;
    for (index, neurons) in neurons.iter().enumerate() {
        let (side, tile, output_tile) = (index / tiles, index % tiles, 2 * bucket * tiles + index);
        let (mut by_weight, mut by_sum) =
            (load(cpu, neurons), load(cpu, &weights.tiles[output_tile]));
        for (by_weight, by_sum) in by_weight.iter_mut().zip(&mut by_sum) {
            let (neuron, weight) = (*by_weight, *by_sum);
            *by_weight = neuron * neuron * slope;
            *by_sum = neuron.simd_lt(1.0).select(neuron * weight * (2.0 * slope), zero);
        }
        add_to(cpu, &mut outputs.tiles[output_tile], &by_weight);
        add_to(cpu, &mut hidden_biases.tiles[tile], &by_sum);
        for row in &rows[side] {
            add_to(cpu, &mut inputs.tiles[row + tile], &by_sum);
        }
    }
}
