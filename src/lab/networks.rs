//! The networks that the lab starts from, and their files.

use std::path::Path;

use super::dice::scramble;
use super::samples::SCALE;
use super::{LabError, Result};
use crate::board::Piece;
use crate::eval::inputs::{BUCKET_INPUTS, KingBuckets};
use crate::eval::{Shape, WdlModel, Weights};

/// The numbers that stand for 1 in the networks that the lab makes.
pub(super) const HIDDEN_UNIT: f32 = 256.0;
pub(super) const OUTPUT_UNIT: f32 = 64.0;

/// Reads a network file, or gives the network of that name.
pub fn load_network(name: &Path) -> Result<Weights> {
    match name.to_str() {
        Some("embedded") => Ok(Weights::embedded()),
        Some("piece-values") => Ok(material_counter(32)),
        _ => Weights::load(name).map_err(LabError::at(name)),
    }
}

/// A network that counts material, with a little noise. With a `width` of 0 it knows nothing.
///
/// A neuron of `1/2 + d` for one side is `1/2 - d` for the other, and the difference of their
/// squares is `2d`. So these neurons give a straight line, although they are squared.
fn material_counter(width: usize) -> Weights {
    let weight = |index: usize| {
        let piece = Piece::ALL[index / width / 64];
        let pawns = [1, 3, 3, 5, 9, 0][piece.role() as usize - 1];
        3 * piece.color().fold_wb(pawns, -pawns) + (scramble(index as u64) % 3) as i16 - 1
    };
    Weights {
        shape: Shape { width, king_buckets: KingBuckets::default(), output_buckets: 1 },
        hidden_unit: HIDDEN_UNIT as u16,
        output_unit: OUTPUT_UNIT as u16,
        scale: SCALE as u16,
        wdl: WdlModel::UNFITTED,
        input_weights: (0..BUCKET_INPUTS * width).map(weight).collect(),
        hidden_biases: vec![HIDDEN_UNIT as i16 / 2; width],
        output_weights: [vec![21; width], vec![-21; width]].concat(),
        output_biases: vec![0],
        relations: None,
    }
}

/// A network of no neurons, which must be widened before it plays.
pub(super) fn no_neurons() -> Weights {
    material_counter(0)
}

/// Divides the king's squares into 1, 2, 4 or 8 buckets, finest where a king usually stands.
pub(super) fn king_buckets(count: usize) -> KingBuckets {
    KingBuckets(std::array::from_fn(|square| {
        let (rank, file) = (square as u8 / 4, square as u8 % 4);
        match (count, rank) {
            (..=1, _) => 0,
            (2..=3, _) => u8::from(rank > 1),
            (4..=7, 0) => file / 2,
            (4..=7, _) => 2 + u8::from(rank > 1),
            (_, 0) => file,
            (_, 1) => 4 + file / 2,
            _ => 6 + u8::from(rank > 3),
        }
    }))
}
