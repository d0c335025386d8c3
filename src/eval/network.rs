//! A network laid out for the vector kernels.

use std::path::Path;
use std::sync::Arc;

use bytemuck::Zeroable;
use once_cell::sync::Lazy;
use shakmaty::Square;

use super::file::read_file;
use super::inputs::{View, output_bucket};
use super::kernels::{self, BLOCK, Block};
use super::relations::RelationNetwork;
use super::{NetworkError, Shape, WdlModel, Weights};
use crate::board::{Board, Piece};
use crate::cpu::Cpu;
use crate::cpu::memory::HugeSlice;
use crate::system::memory::can_map;

/// The file of the network that is built in.
const EMBEDDED: &[u8] = include_bytes!(env!("JADOUBE_NETWORK"));
const EMBEDDED_IS_VALID: &str = "the embedded network is valid";

/// Evaluations stay well below the scores of proven wins.
pub const MAX_EVALUATION: i32 = 15_000;

/// A network that is ready to evaluate with.
pub struct Network {
    shape: Shape,
    /// The blocks in one row of neurons.
    blocks: usize,
    input_weights: HugeSlice<Block>,
    hidden_biases: Vec<Block>,
    output_weights: Vec<Block>,
    output_biases: Vec<i64>,
    hidden_unit: i16,
    /// The score for each unit of the output sum, with 32 binary places.
    score_per_unit: i64,
    relations: Option<RelationNetwork>,
    wdl: WdlModel,
    checksum: u32,
}

impl Network {
    /// The network that is built in.
    pub fn embedded() -> Arc<Self> {
        static DECODED: Lazy<Arc<Network>> =
            Lazy::new(|| Arc::new(Network::decode(EMBEDDED).expect(EMBEDDED_IS_VALID)));
        Arc::clone(&DECODED)
    }

    /// Reads a network file.
    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        Self::decode(&read_file(path)?)
    }

    fn decode(bytes: &[u8]) -> Result<Self, NetworkError> {
        let (weights, mut inputs) = Weights::decode_but_inputs(bytes)?;
        if !can_map(weights.shape.inputs() * weights.shape.width * size_of::<i16>()) {
            return Err(std::io::Error::from(std::io::ErrorKind::OutOfMemory).into());
        }
        Ok(Self::lay_out(&weights, |_, row| inputs.unpack(row)))
    }

    /// Lays out `weights`, padding each row with idle neurons.
    pub fn new(weights: &Weights) -> Self {
        Self::lay_out(weights, |input, row| {
            row.copy_from_slice(&weights.input_weights[input * row.len()..][..row.len()]);
        })
    }

    /// `fill` gives the row of each input in turn.
    fn lay_out(weights: &Weights, mut fill: impl FnMut(usize, &mut [i16])) -> Self {
        let width = weights.shape.width;
        let blocks = width.div_ceil(BLOCK);
        let padded = |rows: &[i16]| {
            let mut padded = vec![Block::zeroed(); rows.len() / width * blocks];
            for (target, row) in padded.chunks_mut(blocks).zip(rows.chunks(width)) {
                bytemuck::cast_slice_mut(target)[..width].copy_from_slice(row);
            }
            padded
        };
        let mut input_weights = HugeSlice::<Block>::small(weights.shape.inputs() * blocks);
        let mut input_checksum = crc32fast::Hasher::new();
        for (input, row) in input_weights.chunks_mut(blocks).enumerate() {
            let row = &mut bytemuck::cast_slice_mut(row)[..width];
            fill(input, row);
            input_checksum.update(bytemuck::cast_slice(row));
        }
        for layer in weights.relations.iter().flat_map(|relations| relations.layers()) {
            input_checksum.update(bytemuck::cast_slice(layer));
        }
        let unit = i64::from(weights.hidden_unit);
        let sum_for_one = unit * unit * i64::from(weights.output_unit);
        Self {
            shape: weights.shape,
            blocks,
            input_weights,
            hidden_biases: padded(&weights.hidden_biases),
            output_weights: padded(&weights.output_weights),
            output_biases: weights
                .output_biases
                .iter()
                .map(|&bias| i64::from(bias) * unit)
                .collect(),
            hidden_unit: weights.hidden_unit.cast_signed(),
            score_per_unit: (i64::from(weights.scale) << 32) / sum_for_one,
            relations: weights.relations.as_ref().map(RelationNetwork::new),
            wdl: weights.wdl,
            checksum: input_checksum.finalize()
                ^ crc32fast::hash(bytemuck::cast_slice(&weights.output_weights)),
        }
    }

    /// The sizes of its layers.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// What its scores mean.
    pub fn wdl(&self) -> &WdlModel {
        &self.wdl
    }

    /// Tells one network from another.
    pub fn checksum(&self) -> u32 {
        self.checksum
    }

    #[inline(always)]
    pub(super) fn blocks(&self) -> usize {
        self.blocks
    }

    pub(super) fn hidden_biases(&self) -> &[Block] {
        &self.hidden_biases
    }

    #[inline(always)]
    pub(super) fn row(&self, view: View, (piece, square): (Piece, Square)) -> &[Block] {
        &self.input_weights[view.input(piece, square) * self.blocks..][..self.blocks]
    }

    /// The score for the mover's and the opponent's hidden neurons.
    #[inline(always)]
    pub(super) fn output(&self, cpu: impl Cpu, neurons: [&[Block]; 2], pieces: usize) -> i32 {
        let bucket = output_bucket(pieces, self.shape.output_buckets);
        let (ours, theirs) = self.output_weights[bucket * 2 * self.blocks..].split_at(self.blocks);
        let weights = [ours, &theirs[..self.blocks]];
        let sum = kernels::screlu_dot(cpu, neurons, weights, self.hidden_unit);
        let scaled =
            (i64::from(sum) + self.output_biases[bucket]).saturating_mul(self.score_per_unit);
        (scaled / (1 << 32)).clamp((-MAX_EVALUATION).into(), MAX_EVALUATION.into()) as i32
    }

    /// `score`, the output for `board`, as the relation network corrects it.
    #[inline(always)]
    pub(super) fn refine(&self, cpu: impl Cpu, board: &Board, score: i32) -> i32 {
        let Some(relations) = &self.relations else { return score };
        (score + relations.adjustment(cpu, board, score)).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }
}

impl Weights {
    /// The network that is built in.
    pub fn embedded() -> Self {
        Self::decode(EMBEDDED).expect(EMBEDDED_IS_VALID)
    }
}
