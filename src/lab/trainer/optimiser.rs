//! AdamW, on the shared parts that weights are made of.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::factoriser::{Factor, factors};
use super::model::{Layer, MAX_WEIGHT, Model, TILE, Tile};
use crate::cpu::{Cpu, Level, dispatch};

const MOMENTUM: f32 = 0.9;
const SMOOTHING: f32 = 0.999;
/// Keeps a weight that is rarely seen from leaping. Gradients are sums over a batch, not means.
const EPSILON: f32 = 1e-4;
/// Added to every gradient, so that the averages of unused inputs never become denormal and slow.
const FLOOR: f32 = 1e-12;

/// What a group of tiles shares, with Adam's running averages.
#[derive(Clone, Copy, Zeroable)]
struct Part {
    value: Tile,
    mean_slope: Tile,
    mean_square: Tile,
}

/// The parts of one family of tiles: by factor, then by group.
struct Family(Vec<Vec<Part>>);

/// How far one step goes, and what share of a part it forgets.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub rate: f32,
    pub decay: f32,
}

pub(super) struct Optimiser {
    layers: [(Vec<Factor>, Vec<Family>); 4],
    steps: i32,
}

impl Optimiser {
    pub fn new(model: &mut Model) -> Self {
        let split = |layer: &mut Layer| {
            let factors = factors(layer);
            let split = |weights: &Vec<&mut Tile>| Family::new(weights, &factors);
            let families = layer.families().iter().map(split).collect();
            (factors, families)
        };
        Self { layers: model.layers_mut().map(split), steps: 0 }
    }

    /// Moves `model` against the sum of `gradients`, and zeroes them.
    pub fn step(&mut self, model: &mut Model, gradients: &mut [Model], mut pace: Pace) {
        self.steps += 1;
        // Makes up for the averages having started at zero.
        pace.rate *= (1.0 - SMOOTHING.powi(self.steps)).sqrt() / (1.0 - MOMENTUM.powi(self.steps));

        let mut gradients: Vec<_> = gradients
            .iter_mut()
            .map(|gradient| gradient.layers_mut().into_iter().flat_map(Layer::families))
            .collect();
        let mut work = Vec::new();
        for (layer, (factors, families)) in model.layers_mut().into_iter().zip(&mut self.layers) {
            for (family, weights) in families.iter_mut().zip(layer.families()) {
                let slopes: Vec<_> = gradients.iter_mut().filter_map(Iterator::next).collect();
                work.push((family, &*factors, weights, slopes));
            }
        }
        work.into_par_iter().for_each(|(family, factors, mut weights, mut slopes)| {
            dispatch!(Level::current(), cpu => cpu.enter(#[inline(always)] || {
                family.learn(factors, &collect(&mut slopes), pace);
                family.add_up(factors, &mut weights);
            }));
        });
    }
}

/// Takes every thread's gradient for each member of a family, and leaves zeroes.
#[inline(always)]
fn collect(by_thread: &mut [Vec<&mut Tile>]) -> Vec<Tile> {
    let mut totals = vec![Tile([FLOOR; TILE]); by_thread[0].len()];
    for slopes in by_thread {
        for (total, slope) in totals.iter_mut().zip(slopes) {
            total.add(slope, 1.0);
            **slope = Tile::zeroed();
        }
    }
    totals
}

impl Family {
    /// Splits `weights` into parts: each factor takes the mean of what the coarser ones left.
    fn new(weights: &[&mut Tile], factors: &[Factor]) -> Self {
        let mut left: Vec<Tile> = weights.iter().map(|tile| **tile).collect();
        let take_means = |factor: &Factor| {
            let mut parts = vec![Part::zeroed(); factor.group_count()];
            for (tile, &group) in left.iter().zip(&factor.groups) {
                let members = factor.groups.iter().filter(|&&other| other == group).count();
                parts[group].value.add(tile, 1.0 / members as f32);
            }
            for (tile, &group) in left.iter_mut().zip(&factor.groups) {
                tile.add(&parts[group].value, -1.0);
            }
            parts
        };
        Self(factors.iter().map(take_means).collect())
    }

    #[inline(always)]
    fn learn(&mut self, factors: &[Factor], slopes: &[Tile], pace: Pace) {
        let mut totals = Vec::with_capacity(slopes.len());
        for (parts, factor) in self.0.iter_mut().zip(factors) {
            totals.clear();
            totals.resize(parts.len(), Tile::zeroed());
            for (slope, &group) in slopes.iter().zip(&factor.groups) {
                totals[group].add(slope, 1.0);
            }
            let pace = Pace { rate: pace.rate * factor.rate, decay: pace.decay * factor.decay };
            for (part, slope) in parts.iter_mut().zip(&totals) {
                part.learn(slope, pace);
            }
        }
    }

    /// Sets each weight to the sum of its parts. Its own part absorbs what is beyond the limit.
    #[inline(always)]
    fn add_up(&mut self, factors: &[Factor], weights: &mut [&mut Tile]) {
        for (member, weights) in weights.iter_mut().enumerate() {
            let mut sum = Tile::zeroed();
            for (parts, factor) in self.0.iter().zip(factors) {
                sum.add(&parts[factor.groups[member]].value, 1.0);
            }
            let own = &mut self.0[factors.len() - 1][member].value;
            for lane in 0..TILE {
                weights.0[lane] = sum.0[lane].clamp(-MAX_WEIGHT, MAX_WEIGHT);
                own.0[lane] += weights.0[lane] - sum.0[lane];
            }
        }
    }
}

impl Part {
    #[inline(always)]
    fn learn(&mut self, slopes: &Tile, pace: Pace) {
        for (lane, slope) in slopes.0.iter().enumerate() {
            let (mean, square) = (&mut self.mean_slope.0[lane], &mut self.mean_square.0[lane]);
            *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope;
            *square = SMOOTHING * *square + (1.0 - SMOOTHING) * slope * slope;
            let value = &mut self.value.0[lane];
            *value -= pace.rate * *mean / (square.sqrt() + EPSILON) + pace.decay * *value;
        }
    }
}
