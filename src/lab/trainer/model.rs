//! Both networks in floating point.

use bytemuck::{Pod, Zeroable};

use crate::eval::inputs::BUCKET_INPUTS;
use crate::eval::relations::{self, RelationWeights};
use crate::eval::{Shape, WdlModel, Weights};
use crate::lab::dice::scramble;
use crate::lab::networks::{HIDDEN_UNIT, OUTPUT_UNIT};
use crate::lab::samples::SCALE;

/// Keeps an output weight times a neuron within 16 bits, and the sum of 32 input weights too.
const MAX_WEIGHT: f32 = 127.0 / OUTPUT_UNIT;
const MAX_RELATION_INPUT: f32 = 4.0;

/// The first network's rows are made of tiles, which fit in the vector registers.
pub(super) const TILE: usize = 128;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Tile(pub [f32; TILE]);

/// When training sees a layer's weights as the file will round them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rounding {
    Always,
    /// In the last steps. They then learn no more, and the other layers make up for it.
    Settled,
    Never,
}

/// The weights of one layer, in rows.
#[derive(Clone)]
pub(super) struct Layer {
    pub tiles: Vec<Tile>,
    pub rows: usize,
    pub row_length: usize,
    /// The whole number that stands for 1 in the file.
    pub unit: f32,
    pub limit: f32,
    pub rounding: Rounding,
}

impl Layer {
    fn zeroed(rows: usize, row_length: usize, unit: f32, rounding: Rounding) -> Self {
        let tiles = vec![Tile::zeroed(); (rows * row_length).div_ceil(TILE)];
        Self { tiles, rows, row_length, unit, limit: MAX_WEIGHT, rounding }
    }

    #[inline(always)]
    pub fn numbers(&self) -> &[f32] {
        &bytemuck::cast_slice(&self.tiles)[..self.rows * self.row_length]
    }

    #[inline(always)]
    pub fn numbers_mut(&mut self) -> &mut [f32] {
        &mut bytemuck::cast_slice_mut(&mut self.tiles)[..self.rows * self.row_length]
    }

    /// Overwrites the numbers from `start` on with `stored` ones, in which `unit` stands for 1.
    fn fill(&mut self, start: usize, stored: &[i16], unit: f32) {
        let numbers = self.numbers_mut()[start..].iter_mut();
        numbers.zip(stored).for_each(|(new, &old)| *new = f32::from(old) / unit);
    }

    fn quantised(&self) -> Vec<i16> {
        let whole = |weight: &f32| weight.clamp(-self.limit, self.limit) * self.unit;
        self.numbers().iter().map(|weight| whole(weight).round_ties_even() as i16).collect()
    }
}

/// Networks being trained, or their gradient. The layers are those of [`Weights`].
#[derive(Clone)]
pub(in crate::lab) struct Model {
    pub(super) shape: Shape,
    /// Inputs, hidden biases, outputs and output biases.
    pub(super) first: [Layer; 4],
    /// Inputs, outputs and output biases.
    pub(super) relations: Option<[Layer; 3]>,
}

impl Model {
    /// `old` in a `shape` that is at least as wide, and is widened to whole tiles. New neurons start
    /// random but unheard, and new buckets copy the old ones that they split.
    pub fn grown_from(old: &Weights, shape: Shape) -> Self {
        let (width, old_width) = (shape.width.max(1).next_multiple_of(TILE), old.shape.width);
        let Shape { king_buckets, output_buckets, .. } = shape;
        let mut first = [
            Layer::zeroed(shape.inputs(), width, HIDDEN_UNIT, Rounding::Always),
            Layer::zeroed(1, width, HIDDEN_UNIT, Rounding::Always),
            Layer::zeroed(output_buckets, 2 * width, OUTPUT_UNIT, Rounding::Settled),
            Layer::zeroed(output_buckets, 1, HIDDEN_UNIT * OUTPUT_UNIT, Rounding::Never),
        ];
        let [inputs, hidden_biases, outputs, output_biases] = &mut first;
        let hidden_unit = f32::from(old.hidden_unit);
        let output_unit = f32::from(old.output_unit) * SCALE / f32::from(old.scale);

        for row in 0..inputs.rows {
            let (bucket, input) = (row / BUCKET_INPUTS, row % BUCKET_INPUTS);
            let square = king_buckets.0.iter().rposition(|&found| usize::from(found) == bucket);
            let was = usize::from(old.shape.king_buckets.0[square.unwrap_or(0)]);
            let stored = &old.input_weights[(was * BUCKET_INPUTS + input) * old_width..];
            inputs.fill(row * width, &stored[..old_width], hidden_unit);
            for neuron in old_width..width {
                inputs.numbers_mut()[row * width + neuron] = noise(input * width + neuron) * 0.12;
            }
        }
        hidden_biases.numbers_mut().fill(0.1);
        hidden_biases.fill(0, &old.hidden_biases, hidden_unit);
        for new in 0..output_buckets {
            let was = new * old.shape.output_buckets / output_buckets;
            for side in 0..2 {
                let stored = &old.output_weights[(2 * was + side) * old_width..][..old_width];
                outputs.fill((2 * new + side) * width, stored, output_unit);
            }
            output_biases.fill(new, &old.output_biases[was..=was], hidden_unit * output_unit);
        }
        let relations = old.relations.as_ref().map(stored_relations);
        Self { shape: Shape { width, ..shape }, first, relations }
    }

    /// The networks in whole numbers, as they are stored and played.
    pub fn quantised(&self, wdl: WdlModel) -> Weights {
        let [input_weights, hidden_biases, output_weights, output_biases] =
            self.first.each_ref().map(Layer::quantised);
        let relations = self.relations.as_ref().map(|layers| {
            let [input_weights, output_weights, output_biases] =
                layers.each_ref().map(Layer::quantised);
            RelationWeights { input_weights, output_weights, output_biases }
        });
        Weights {
            shape: self.shape,
            hidden_unit: HIDDEN_UNIT as u16,
            output_unit: OUTPUT_UNIT as u16,
            scale: SCALE as u16,
            wdl,
            input_weights,
            hidden_biases,
            output_weights,
            output_biases,
            relations,
        }
    }

    pub(super) fn layers_mut(&mut self) -> impl Iterator<Item = &mut Layer> {
        self.first.iter_mut().chain(self.relations.iter_mut().flatten())
    }

    pub(super) fn zeroed(&self) -> Self {
        let mut zeroed = self.clone();
        zeroed.layers_mut().for_each(|layer| layer.numbers_mut().fill(0.0));
        zeroed
    }

    /// The first network's weights in the order of its file. The last row holds the output biases.
    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.first.iter().flat_map(|layer| layer.numbers().chunks(self.shape.width))
    }
}

/// From -0.5 to 0.5.
fn noise(index: usize) -> f32 {
    (scramble(index as u64) % 1001) as f32 / 1000.0 - 0.5
}

fn zeroed_relations() -> [Layer; 3] {
    use relations::{BUCKETS, HIDDEN_UNIT, INPUTS, OUTPUT_UNIT, SCALE, WIDTH};
    let inputs = Layer::zeroed(INPUTS, WIDTH, HIDDEN_UNIT.into(), Rounding::Always);
    [
        Layer { limit: MAX_RELATION_INPUT, ..inputs },
        Layer::zeroed(BUCKETS, WIDTH, OUTPUT_UNIT.into(), Rounding::Settled),
        Layer::zeroed(BUCKETS, 1, SCALE as f32, Rounding::Never),
    ]
}

fn stored_relations(weights: &RelationWeights) -> [Layer; 3] {
    let mut layers = zeroed_relations();
    let lists = [&weights.input_weights, &weights.output_weights, &weights.output_biases];
    layers.iter_mut().zip(lists).for_each(|(layer, list)| layer.fill(0, list, layer.unit));
    layers
}

/// Half of the neurons speak for the mover and half against, so that they begin by cancelling.
pub(super) fn new_relations() -> [Layer; 3] {
    let [mut inputs, mut outputs, biases] = zeroed_relations();
    (0..).zip(inputs.numbers_mut()).for_each(|(at, weight)| *weight = 0.007 + noise(at) * 0.08);
    (0..).zip(outputs.numbers_mut()).for_each(|(at, weight)| *weight = [0.2, -0.2][at % 2]);
    [inputs, outputs, biases]
}
