//! The loss of some samples, and its gradient.
//!
//! Only the rows of the pieces on the board are touched. One tile of neurons stays in registers while
//! those rows pass through it.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::model::{Model, TILE, Tile};
use crate::cpu::Cpu;
use crate::eval::inputs::{View, output_bucket};
use crate::lab::samples::{MAX_PIECES, Sample, TargetMix, sigmoid};

/// What training makes smaller.
#[derive(Clone, Copy, Debug)]
pub struct Objective {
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

/// The summed squared error of `samples`. Adds the gradient of their loss to `gradient`, if there is one.
pub(super) fn run(
    cpu: impl Cpu,
    model: &Model,
    samples: &[Sample],
    Objective { mix, huber }: Objective,
    mut gradient: Option<&mut Model>,
) -> f32 {
    cpu.enter(
        #[inline(always)]
        || {
            let tiles = model.shape.width / TILE;
            let (mut neurons, mut loss) = (vec![Tile::zeroed(); 2 * tiles], 0.0);
            for sample in samples {
                let rows = active_inputs(model, sample);
                let bucket = output_bucket(rows[0].len(), model.shape.output_buckets);
                let predicted = sigmoid(forward(cpu, model, &rows, bucket, &mut neurons));
                let error = predicted - sample.label.target(mix);
                loss += error * error;
                if let Some(gradient) = gradient.as_deref_mut() {
                    let slope = 2.0 * error.clamp(-huber, huber) * predicted * (1.0 - predicted);
                    backward(cpu, model, &rows, bucket, &neurons, slope, gradient);
                }
            }
            loss
        },
    )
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
    let mut output = Floats::<C>::splat(cpu.simd(), 0.0);
    for (index, neurons) in neurons.iter_mut().enumerate() {
        let (side, tile) = (index / tiles, index % tiles);
        let mut sums = load(cpu, &model.hidden_biases.tiles[tile]);
        for row in &rows[side] {
            for (sum, weights) in sums.iter_mut().zip(&load(cpu, &model.inputs.tiles[row + tile])) {
                *sum += *weights;
            }
        }
        let weights = load(cpu, &model.outputs.tiles[2 * bucket * tiles + index]);
        for (vector, lanes) in neurons.0.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let clipped = sums[vector].max(0.0).min(1.0);
            clipped.store_slice(lanes);
            output += clipped * clipped * weights[vector];
        }
    }
    output.reduce_sum() + model.output_biases.tiles[bucket].0[0]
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
    gradient.output_biases.tiles[bucket].0[0] += slope;
    for (index, neurons) in neurons.iter().enumerate() {
        let (side, tile, output_tile) = (index / tiles, index % tiles, 2 * bucket * tiles + index);
        let (mut by_weight, mut by_sum) =
            (load(cpu, neurons), load(cpu, &model.outputs.tiles[output_tile]));
        for (by_weight, by_sum) in by_weight.iter_mut().zip(&mut by_sum) {
            let (neuron, weight) = (*by_weight, *by_sum);
            *by_weight = neuron * neuron * slope;
            *by_sum = neuron.simd_lt(1.0).select(neuron * weight * (2.0 * slope), zero);
        }
        add_to(cpu, &mut gradient.outputs.tiles[output_tile], &by_weight);
        add_to(cpu, &mut gradient.hidden_biases.tiles[tile], &by_sum);
        for row in &rows[side] {
            add_to(cpu, &mut gradient.inputs.tiles[row + tile], &by_sum);
        }
    }
}
