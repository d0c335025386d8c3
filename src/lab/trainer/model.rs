//! The network in floating point.

use bytemuck::{Pod, Zeroable};

use crate::eval::inputs::BUCKET_INPUTS;
use crate::eval::{Shape, WdlModel, Weights};
use crate::lab::dice::scramble;
use crate::lab::networks::{HIDDEN_UNIT, OUTPUT_UNIT};
use crate::lab::samples::SCALE;

/// Keeps an output weight times a neuron within 16 bits, and the sum of 32 input weights too.
pub(super) const MAX_WEIGHT: f32 = 127.0 / OUTPUT_UNIT;

/// Rows are made of tiles, which fit in the vector registers and never straddle a cache line.
pub(super) const TILE: usize = 128;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Tile(pub [f32; TILE]);

impl Tile {
    #[inline(always)]
    pub fn add(&mut self, other: &Self, times: f32) {
        for (number, other) in self.0.iter_mut().zip(&other.0) {
            *number += other * times;
        }
    }
}

/// The weights of one layer, in rows: by bucket, then by kind of piece, then by square.
#[derive(Clone)]
pub(super) struct Layer {
    pub tiles: Vec<Tile>,
    pub buckets: usize,
    /// 64 for the inputs. The other layers have one row for each bucket.
    pub squares: usize,
    row_tiles: usize,
}

impl Layer {
    fn zeroed(buckets: usize, rows_each: usize, row_length: usize) -> Self {
        let (squares, row_tiles) = (rows_each.min(64), row_length / TILE);
        let tiles = vec![Tile::zeroed(); buckets * rows_each * row_tiles];
        Self { tiles, buckets, squares, row_tiles }
    }

    /// The tiles, sorted into families whose members differ only in their bucket and square.
    pub fn families(&mut self) -> Vec<Vec<&mut Tile>> {
        let members = self.buckets * self.squares;
        let mut families: Vec<_> =
            (0..self.tiles.len() / members).map(|_| Vec::with_capacity(members)).collect();
        let kinds = families.len() / self.row_tiles;
        for (index, row) in self.tiles.chunks_mut(self.row_tiles).enumerate() {
            let first = index / self.squares % kinds * self.row_tiles;
            families[first..].iter_mut().zip(row).for_each(|(family, tile)| family.push(tile));
        }
        families
    }

    #[inline(always)]
    pub fn numbers(&self) -> &[f32] {
        bytemuck::cast_slice(&self.tiles)
    }

    #[inline(always)]
    pub fn numbers_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.tiles)
    }

    fn quantised(&self, unit: f32) -> Vec<i16> {
        self.numbers().iter().map(|weight| (weight * unit).round_ties_even() as i16).collect()
    }
}

/// A network being trained, or the gradient of one. The layers are those of [`Weights`].
#[derive(Clone)]
pub(in crate::lab) struct Model {
    pub(super) shape: Shape,
    pub(super) inputs: Layer,
    pub(super) hidden_biases: Layer,
    pub(super) outputs: Layer,
    /// Only the first number of each bucket's tile is used.
    pub(super) output_biases: Layer,
    wdl: WdlModel,
}

impl Model {
    /// Every width that is trained is a multiple of this.
    pub const WIDTH_STEP: usize = TILE;

    fn blank(shape: Shape, wdl: WdlModel) -> Self {
        Self {
            shape,
            inputs: Layer::zeroed(shape.king_buckets.count(), BUCKET_INPUTS, shape.width),
            hidden_biases: Layer::zeroed(1, 1, shape.width),
            outputs: Layer::zeroed(shape.output_buckets, 1, 2 * shape.width),
            output_biases: Layer::zeroed(shape.output_buckets, 1, TILE),
            wdl,
        }
    }

    pub(super) fn zeroed(&self) -> Self {
        Self::blank(self.shape, self.wdl)
    }

    pub(super) fn layers_mut(&mut self) -> [&mut Layer; 4] {
        [&mut self.inputs, &mut self.hidden_biases, &mut self.outputs, &mut self.output_biases]
    }

    /// The rows of weights in the order of a network's file. The last holds the output biases.
    pub fn rows(&self) -> impl Iterator<Item = Vec<f32>> {
        let layers = [&self.inputs, &self.hidden_biases, &self.outputs];
        let rows = layers.into_iter().flat_map(|layer| layer.numbers().chunks(self.shape.width));
        rows.map(Vec::from).chain([self.output_biases.tiles.iter().map(|tile| tile.0[0]).collect()])
    }

    /// `old` in a `shape` that is at least as wide, and a multiple of [`Self::WIDTH_STEP`]. New
    /// neurons start random but unheard, and new buckets copy the old ones that they split.
    pub fn grown_from(old: &Weights, shape: Shape) -> Self {
        let mut model = Self::blank(shape, old.wdl);
        let (width, old_width) = (shape.width, old.shape.width);
        let hidden_unit = f32::from(old.hidden_unit);
        let output_unit = f32::from(old.output_unit) * SCALE / f32::from(old.scale);
        let copy = |target: &mut [f32], source: &[i16], unit: f32| {
            target.iter_mut().zip(source).for_each(|(new, &old)| *new = f32::from(old) / unit);
        };

        for (row, weights) in model.inputs.numbers_mut().chunks_mut(width).enumerate() {
            let (bucket, input) = (row / BUCKET_INPUTS, row % BUCKET_INPUTS);
            let square =
                shape.king_buckets.0.iter().rposition(|&found| usize::from(found) == bucket);
            let old_row =
                usize::from(old.shape.king_buckets.0[square.unwrap_or(0)]) * BUCKET_INPUTS + input;
            for (index, weight) in (input * width..).zip(&mut *weights) {
                *weight = ((scramble(index as u64) % 1001) as f32 / 1000.0 - 0.5) * 0.12;
            }
            copy(weights, &old.input_weights[old_row * old_width..][..old_width], hidden_unit);
        }
        model.hidden_biases.numbers_mut().fill(0.1);
        copy(model.hidden_biases.numbers_mut(), &old.hidden_biases, hidden_unit);

        for new in 0..shape.output_buckets {
            let was = new * old.shape.output_buckets / shape.output_buckets;
            for side in 0..2 {
                let source = &old.output_weights[(2 * was + side) * old_width..][..old_width];
                copy(
                    &mut model.outputs.numbers_mut()[(2 * new + side) * width..],
                    source,
                    output_unit,
                );
            }
            copy(
                &mut model.output_biases.tiles[new].0,
                &old.output_biases[was..=was],
                hidden_unit * output_unit,
            );
        }
        model
    }

    /// The network in whole numbers, as it is stored and played.
    pub fn quantised(&self) -> Weights {
        let output_biases = self.output_biases.quantised(HIDDEN_UNIT * OUTPUT_UNIT);
        Weights {
            shape: self.shape,
            hidden_unit: HIDDEN_UNIT as u16,
            output_unit: OUTPUT_UNIT as u16,
            scale: SCALE as u16,
            wdl: self.wdl,
            input_weights: self.inputs.quantised(HIDDEN_UNIT),
            hidden_biases: self.hidden_biases.quantised(HIDDEN_UNIT),
            output_weights: self.outputs.quantised(OUTPUT_UNIT),
            output_biases: output_biases.into_iter().step_by(TILE).collect(),
            relations: None,
        }
    }
}
