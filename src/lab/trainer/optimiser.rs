//! AdamW, on the factoriser's parameters.
//!
//! The model gets their sums as the file will round them, so training allows for the rounding.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::factoriser::{Factor, Factoriser, factors};
use super::model::{Layer, MAX_WEIGHT, Model, TILE, Tile};
use crate::cpu::{Cpu, Level, dispatch};
use crate::lab::networks::{HIDDEN_UNIT, OUTPUT_UNIT};

const MOMENTUM: f32 = 0.9;
const SMOOTHING: f32 = 0.999;
/// Keeps a weight that is rarely seen from leaping. Gradients are sums over a batch, not means.
const EPSILON: f32 = 1e-4;
/// Added to every gradient, so that the averages of unused inputs never become denormal and slow.
const FLOOR: f32 = 1e-12;

/// What a group of tiles shares, with Adam's running averages.
#[derive(Clone, Copy, Zeroable)]
struct Parameter {
    value: Tile,
    mean_slope: Tile,
    mean_square: Tile,
}

/// The parameters of one family of tiles: by factor, then by group.
struct Family(Vec<Vec<Parameter>>);

/// How far one step goes, and what share of a parameter it forgets.
#[derive(Clone, Copy)]
pub(super) struct StepSize {
    pub rate: f32,
    pub decay: f32,
}

/// What becomes of a layer's sums.
#[derive(Clone, Copy)]
enum Rounding {
    None,
    /// The model sees them rounded to this unit.
    Seen(f32),
    /// They are rounded for good, and learn no more. The other layers make up for it.
    Fixed(f32),
}

fn roundings(fixes_outputs: bool) -> [Rounding; 4] {
    let outputs = if fixes_outputs { Rounding::Fixed(OUTPUT_UNIT) } else { Rounding::None };
    [Rounding::Seen(HIDDEN_UNIT), Rounding::Seen(HIDDEN_UNIT), outputs, Rounding::None]
}

pub(super) struct Optimiser {
    layers: [(Vec<Factor>, Vec<Family>); 4],
    steps: i32,
}

impl Optimiser {
    /// Splits the weights of `model` into parameters, and rounds them.
    pub fn new(model: &mut Model, factoriser: Factoriser) -> Self {
        let mut roundings = roundings(false).into_iter();
        let split = |layer: &mut Layer| {
            let (factors, rounding) =
                (factors(layer, factoriser), roundings.next().unwrap_or(Rounding::None));
            let split = |mut weights: Vec<&mut Tile>| {
                let mut family = Family::new(&weights, &factors);
                family.add_up(&factors, &mut weights, rounding);
                family
            };
            let families = layer.families().into_iter().map(split).collect();
            (factors, families)
        };
        Self { layers: model.layers_mut().map(split), steps: 0 }
    }

    pub fn steps(&self) -> u64 {
        self.steps as u64
    }

    /// Moves `model` against the sum of `gradients`, and zeroes them.
    pub fn step(
        &mut self,
        model: &mut Model,
        gradients: &mut [Model],
        mut size: StepSize,
        fixes_outputs: bool,
    ) {
        self.steps += 1;
        // Makes up for the averages having started at zero.
        size.rate *= (1.0 - SMOOTHING.powi(self.steps)).sqrt() / (1.0 - MOMENTUM.powi(self.steps));

        let mut gradients: Vec<_> = gradients
            .iter_mut()
            .map(|gradient| gradient.layers_mut().into_iter().flat_map(Layer::families))
            .collect();
        let mut work = Vec::new();
        let layers = model.layers_mut().into_iter().zip(roundings(fixes_outputs));
        for ((layer, rounding), (factors, families)) in layers.zip(&mut self.layers) {
            for (family, weights) in families.iter_mut().zip(layer.families()) {
                let slopes: Vec<_> = gradients.iter_mut().filter_map(Iterator::next).collect();
                work.push((family, &*factors, weights, slopes, rounding));
            }
        }
        work.into_par_iter().for_each(|(family, factors, mut weights, mut slopes, rounding)| {
            dispatch!(Level::current(), cpu => cpu.enter(#[inline(always)] || {
                let slopes = collect(&mut slopes);
                if !matches!(rounding, Rounding::Fixed(_)) {
                    family.learn(factors, &slopes, size);
                }
                family.add_up(factors, &mut weights, rounding);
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
    /// Splits `weights` into parameters: each factor takes the mean of what the coarser ones left.
    fn new(weights: &[&mut Tile], factors: &[Factor]) -> Self {
        let mut left: Vec<Tile> = weights.iter().map(|tile| **tile).collect();
        let take_means = |factor: &Factor| {
            let sizes = factor.group_sizes();
            let mut parameters = vec![Parameter::zeroed(); sizes.len()];
            for (tile, &group) in left.iter().zip(&factor.groups) {
                parameters[group].value.add(tile, 1.0 / sizes[group] as f32);
            }
            for (tile, &group) in left.iter_mut().zip(&factor.groups) {
                tile.add(&parameters[group].value, -1.0);
            }
            parameters
        };
        Self(factors.iter().map(take_means).collect())
    }

    #[inline(always)]
    fn learn(&mut self, factors: &[Factor], slopes: &[Tile], size: StepSize) {
        let mut totals = Vec::with_capacity(slopes.len());
        for (parameters, factor) in self.0.iter_mut().zip(factors) {
            totals.clear();
            totals.resize(parameters.len(), Tile::zeroed());
            for (slope, &group) in slopes.iter().zip(&factor.groups) {
                totals[group].add(slope, 1.0);
            }
            let size = StepSize { rate: size.rate * factor.rate, decay: size.decay * factor.decay };
            for (parameter, slope) in parameters.iter_mut().zip(&totals) {
                parameter.learn(slope, size);
            }
        }
    }

    /// Sets each weight to the sum of its parameters. Its own parameter absorbs what is beyond the limit.
    #[inline(always)]
    fn add_up(&mut self, factors: &[Factor], weights: &mut [&mut Tile], rounding: Rounding) {
        for (member, weights) in weights.iter_mut().enumerate() {
            let mut sum = Tile::zeroed();
            for (parameters, factor) in self.0.iter().zip(factors) {
                sum.add(&parameters[factor.groups[member]].value, 1.0);
            }
            let own = &mut self.0[factors.len() - 1][member].value;
            let mut kept = sum;
            kept.0.iter_mut().for_each(|weight| *weight = weight.clamp(-MAX_WEIGHT, MAX_WEIGHT));
            **weights = kept;
            if let Rounding::Seen(unit) | Rounding::Fixed(unit) = rounding {
                weights
                    .0
                    .iter_mut()
                    .for_each(|weight| *weight = (*weight * unit).round_ties_even() * unit.recip());
            }
            if let Rounding::Fixed(_) = rounding {
                kept = **weights;
            }
            kept.add(&sum, -1.0);
            own.add(&kept, 1.0);
        }
    }
}

impl Parameter {
    #[inline(always)]
    fn learn(&mut self, slopes: &Tile, size: StepSize) {
        for (lane, slope) in slopes.0.iter().enumerate() {
            let (mean, square) = (&mut self.mean_slope.0[lane], &mut self.mean_square.0[lane]);
            *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope;
            *square = SMOOTHING * *square + (1.0 - SMOOTHING) * slope * slope;
            let value = &mut self.value.0[lane];
            *value -= size.rate * *mean / (square.sqrt() + EPSILON) + size.decay * *value;
        }
    }
}
