//! AdamW, with what one bucket learns shared among them all.
//!
//! A bucket sees only part of the samples. So each weight takes two steps: one along the gradient
//! summed over all buckets, and a shorter one along its own. Its own part also fades, so that
//! buckets differ only where the games keep insisting.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::Training;
use super::model::{Layer, MAX_WEIGHT, Model, TILE, Tile};
use crate::cpu::{Cpu, Level, dispatch};

const MOMENTUM: f32 = 0.9;
const SMOOTHING: f32 = 0.999;
/// Keeps a weight that is rarely seen from leaping. Gradients are sums over a batch, not means.
const EPSILON: f32 = 1e-4;
/// Added to every gradient, so that the averages of unused inputs never become denormal and slow.
const FLOOR: f32 = 1e-12;
/// A bucket's own step, as a share of the common one.
const OWN_RATE: f32 = 0.5;
/// The tiles of a bucket that one thread takes at a time.
const CHUNK: usize = 64;

/// Adam's running averages for one tile.
#[derive(Clone, Copy, Zeroable)]
struct Averages {
    gradient: Tile,
    square: Tile,
}

/// The factors of one step.
#[derive(Clone, Copy)]
struct Pace {
    /// Makes up for the averages having started at zero.
    warm_rate: f32,
    decay: f32,
    bucket_decay: f32,
}

pub(super) struct Optimiser {
    /// For each layer and each tile of a bucket: the shared averages, then each bucket's own.
    averages: [Vec<Averages>; 4],
    steps: i32,
}

impl Optimiser {
    pub fn new(model: &mut Model) -> Self {
        let averages = |layer: &mut Layer| {
            vec![Averages::zeroed(); layer.tiles.len() / layer.buckets * (layer.buckets + 1)]
        };
        Self { averages: model.layers_mut().map(averages), steps: 0 }
    }

    /// Moves `model` against the sum of `gradients`, and zeroes them.
    pub fn step(
        &mut self,
        model: &mut Model,
        gradients: &mut [Model],
        rate: f32,
        training: &Training,
    ) {
        self.steps += 1;
        let warm_rate =
            rate * (1.0 - SMOOTHING.powi(self.steps)).sqrt() / (1.0 - MOMENTUM.powi(self.steps));
        let pace = Pace {
            warm_rate,
            decay: rate * training.decay,
            bucket_decay: rate * training.bucket_decay,
        };
        let mut gradients: Vec<_> = gradients.iter_mut().map(Model::layers_mut).collect();

        let mut work = Vec::new();
        for (layer, averages) in model.layers_mut().into_iter().zip(&mut self.averages) {
            let (first, per_bucket) = (work.len(), layer.tiles.len() / layer.buckets);
            work.extend(averages.chunks_mut(CHUNK * (layer.buckets + 1)).map(Chunk::new));
            for bucket in layer.tiles.chunks_mut(per_bucket) {
                work[first..]
                    .iter_mut()
                    .zip(bucket.chunks_mut(CHUNK))
                    .for_each(|(chunk, tiles)| chunk.weights.push(tiles));
            }
        }
        for layers in &mut gradients {
            let mut first = 0;
            for layer in layers {
                let per_bucket = layer.tiles.len() / layer.buckets;
                for bucket in layer.tiles.chunks_mut(per_bucket) {
                    work[first..]
                        .iter_mut()
                        .zip(bucket.chunks_mut(CHUNK))
                        .for_each(|(chunk, tiles)| chunk.gradients.push(tiles));
                }
                first += per_bucket.div_ceil(CHUNK);
            }
        }
        work.par_iter_mut().for_each(|chunk| {
            dispatch!(Level::current(), cpu => cpu.enter(#[inline(always)] || chunk.step(pace)));
        });
    }
}

/// The same stretch of every bucket of one layer.
struct Chunk<'a> {
    averages: &'a mut [Averages],
    /// By bucket.
    weights: Vec<&'a mut [Tile]>,
    /// By thread, then by bucket.
    gradients: Vec<&'a mut [Tile]>,
}

impl<'a> Chunk<'a> {
    fn new(averages: &'a mut [Averages]) -> Self {
        Self { averages, weights: Vec::new(), gradients: Vec::new() }
    }

    #[inline(always)]
    fn step(&mut self, pace: Pace) {
        let buckets = self.weights.len();
        for (tile, averages) in self.averages.chunks_mut(buckets + 1).enumerate() {
            let (mut total, mut mean) = (Tile::zeroed(), Tile::zeroed());
            for (bucket, weights) in self.weights.iter_mut().enumerate() {
                let mut gradient = Tile([FLOOR; TILE]);
                for part in self.gradients[bucket..].iter_mut().step_by(buckets) {
                    add_scaled(&mut gradient, &part[tile], 1.0);
                    part[tile] = Tile::zeroed();
                }
                add_scaled(&mut total, &gradient, 1.0);
                if buckets > 1 {
                    let direction = averages[bucket + 1].direction(&gradient);
                    add_scaled(&mut weights[tile], &direction, -pace.warm_rate * OWN_RATE);
                }
                add_scaled(&mut mean, &weights[tile], 1.0 / buckets as f32);
            }
            let direction = averages[0].direction(&total);
            for weights in &mut self.weights {
                for (lane, weight) in weights[tile].0.iter_mut().enumerate() {
                    let pull = pace.decay * *weight + pace.bucket_decay * (*weight - mean.0[lane]);
                    *weight = (*weight - pace.warm_rate * direction.0[lane] - pull)
                        .clamp(-MAX_WEIGHT, MAX_WEIGHT);
                }
            }
        }
    }
}

impl Averages {
    /// Takes in a gradient, and gives the way uphill, about 1 long in each lane.
    #[inline(always)]
    fn direction(&mut self, gradient: &Tile) -> Tile {
        let mut direction = Tile::zeroed();
        for (lane, slope) in gradient.0.iter().enumerate() {
            let (mean, square) = (&mut self.gradient.0[lane], &mut self.square.0[lane]);
            *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope;
            *square = SMOOTHING * *square + (1.0 - SMOOTHING) * slope * slope;
            direction.0[lane] = *mean / (square.sqrt() + EPSILON);
        }
        direction
    }
}

#[inline(always)]
fn add_scaled(target: &mut Tile, source: &Tile, factor: f32) {
    for (target, source) in target.0.iter_mut().zip(&source.0) {
        *target += source * factor;
    }
}
