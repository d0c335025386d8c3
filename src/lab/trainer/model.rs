//! The network in floating point.

use bytemuck::{Pod, Zeroable};

use crate::board::Piece;
use crate::eval::inputs::{BUCKET_INPUTS, KingBuckets, output_bucket};
use crate::eval::{Shape, WdlModel, Weights};
use crate::lab::samples::SCALE;

/// A network keeps its own unit if that is one of these, as rounding it again would blur it.
const HIDDEN_UNITS: [u16; 2] = [255, 256];
const OUTPUT_UNIT: f32 = 64.0;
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

/// The weights of one layer, in rows: by bucket, then by kind of man, then by square.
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
        self.numbers().iter().map(|weight| (weight * unit).round() as i16).collect()
    }
}

/// A network being trained, or the gradient of one. The layers are those of [`Weights`].
#[derive(Clone)]
pub struct Model {
    pub(super) shape: Shape,
    pub(super) inputs: Layer,
    pub(super) hidden_biases: Layer,
    pub(super) outputs: Layer,
    /// Only the first number of each bucket's tile is used.
    pub(super) output_biases: Layer,
    hidden_unit: u16,
    wdl: WdlModel,
}

impl Model {
    /// Every width that is trained is a multiple of this.
    pub const WIDTH_STEP: usize = TILE;

    fn blank(shape: Shape, hidden_unit: u16, wdl: WdlModel) -> Self {
        Self {
            shape,
            inputs: Layer::zeroed(shape.king_buckets.count(), BUCKET_INPUTS, shape.width),
            hidden_biases: Layer::zeroed(1, 1, shape.width),
            outputs: Layer::zeroed(shape.output_buckets, 1, 2 * shape.width),
            output_biases: Layer::zeroed(shape.output_buckets, 1, TILE),
            hidden_unit,
            wdl,
        }
    }

    pub(super) fn zeroed(&self) -> Self {
        Self::blank(self.shape, self.hidden_unit, self.wdl)
    }

    pub(super) fn layers_mut(&mut self) -> [&mut Layer; 4] {
        [&mut self.inputs, &mut self.hidden_biases, &mut self.outputs, &mut self.output_biases]
    }

    /// A network that counts material, with a little noise.
    ///
    /// A neuron of `1/2 + d` for one side is `1/2 - d` for the other, and the difference of their
    /// squares is `2d`. So these neurons give a straight line, although they are squared.
    pub fn piece_values() -> Weights {
        const WIDTH: usize = 32;
        let mut dice = fastrand::Rng::with_seed(0);
        let weight = |index: usize| {
            let piece = Piece::ALL[index / WIDTH / 64];
            let pawns = [1, 3, 3, 5, 9, 0][piece.role() as usize - 1];
            3 * piece.color().fold_wb(pawns, -pawns) + dice.i16(-1..=1)
        };
        Weights {
            shape: Shape { width: WIDTH, king_buckets: KingBuckets::default(), output_buckets: 1 },
            hidden_unit: HIDDEN_UNITS[0],
            output_unit: OUTPUT_UNIT as u16,
            scale: SCALE as u16,
            wdl: WdlModel::UNFITTED,
            input_weights: (0..BUCKET_INPUTS * WIDTH).map(weight).collect(),
            hidden_biases: vec![128; WIDTH],
            output_weights: [[21; WIDTH], [-21; WIDTH]].concat(),
            output_biases: vec![0],
        }
    }

    /// `old` in a `shape` that is at least as wide, and a multiple of [`Self::WIDTH_STEP`]. New
    /// neurons start random but unheard, and new buckets copy the old ones that they split.
    pub fn grown_from(old: &Weights, shape: Shape) -> Self {
        let [least, most] = HIDDEN_UNITS;
        let mut model = Self::blank(shape, old.hidden_unit.clamp(least, most), old.wdl);
        let (width, old_width) = (shape.width, old.shape.width);
        let hidden_unit = f32::from(old.hidden_unit);
        let output_unit = f32::from(old.output_unit) * SCALE / f32::from(old.scale);
        let copy = |target: &mut [f32], source: &[i16], unit: f32| {
            target.iter_mut().zip(source).for_each(|(new, &old)| *new = f32::from(old) / unit);
        };

        for (row, weights) in model.inputs.numbers_mut().chunks_mut(width).enumerate() {
            let (bucket, input) = (row / BUCKET_INPUTS, row % BUCKET_INPUTS);
            let square =
                shape.king_buckets.0.iter().position(|&found| usize::from(found) == bucket);
            let old_row =
                usize::from(old.shape.king_buckets.0[square.unwrap_or(0)]) * BUCKET_INPUTS + input;
            let mut dice = fastrand::Rng::with_seed((input * width) as u64);
            weights.fill_with(|| (dice.f32() - 0.5) * 0.12);
            copy(weights, &old.input_weights[old_row * old_width..][..old_width], hidden_unit);
        }
        model.hidden_biases.numbers_mut().fill(0.1);
        copy(model.hidden_biases.numbers_mut(), &old.hidden_biases, hidden_unit);

        for men in 1..=32 {
            let [new, was] =
                [shape, old.shape].map(|shape| output_bucket(men, shape.output_buckets));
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
        let hidden_unit = f32::from(self.hidden_unit);
        let output_biases = self.output_biases.quantised(hidden_unit * OUTPUT_UNIT);
        Weights {
            shape: self.shape,
            hidden_unit: self.hidden_unit,
            output_unit: OUTPUT_UNIT as u16,
            scale: SCALE as u16,
            wdl: self.wdl,
            input_weights: self.inputs.quantised(hidden_unit),
            hidden_biases: self.hidden_biases.quantised(hidden_unit),
            output_weights: self.outputs.quantised(OUTPUT_UNIT),
            output_biases: output_biases.into_iter().step_by(TILE).collect(),
        }
    }
}
