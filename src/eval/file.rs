//! The network file. `docs/training.md` gives the layout.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::WdlModel;
use super::inputs::{BUCKET_INPUTS, KingBuckets};
use super::packing::{Stored, pack};
use super::relations::RelationWeights;
use crate::system::files::require_regular;

const MAGIC: &[u8; 8] = b"JADOUBEN";
/// Version 3 adds the relation network. A file without one is still written as version 2.
const VERSION: u16 = 3;
/// The input set of [`super::inputs`].
const MIRRORED_PIECE_SQUARES: u16 = 1;
const MAX_KING_BUCKETS: usize = 32;
/// More than the largest shape takes.
const MAX_FILE_BYTES: u64 = 320 << 20;

/// The widest hidden layer.
pub const MAX_WIDTH: usize = 4096;
/// The most output layers.
pub const MAX_OUTPUT_BUCKETS: usize = 32;

/// Why a network cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum NetworkError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a Jadoube network")]
    Foreign,
    #[error("the network has {0} {1}, which needs a newer Jadoube")]
    TooNew(&'static str, u16),
    #[error("the network is cut short or damaged")]
    Damaged,
    #[error("the network's {0} is out of range")]
    OutOfRange(&'static str),
}

/// The sizes of a network's layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Hidden neurons for each side.
    pub width: usize,
    /// Which inputs each square of the king uses.
    pub king_buckets: KingBuckets,
    /// Output layers, chosen by the number of pieces.
    pub output_buckets: usize,
}

impl Shape {
    /// The inputs of all king buckets.
    pub fn inputs(&self) -> usize {
        self.king_buckets.count() * BUCKET_INPUTS
    }
}

/// A network as it is stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    /// The sizes of the lists below.
    pub shape: Shape,
    /// The number that stands for 1 in the hidden layer.
    pub hidden_unit: u16,
    /// The number that stands for 1 in the output weights.
    pub output_unit: u16,
    /// The score for an output of 1.
    pub scale: u16,
    /// What its scores mean.
    pub wdl: WdlModel,
    /// A row of `width` for each input.
    pub input_weights: Vec<i16>,
    /// One row.
    pub hidden_biases: Vec<i16>,
    /// For each output bucket, a row for the mover's neurons and one for the opponent's.
    pub output_weights: Vec<i16>,
    /// One for each output bucket, in units of `hidden_unit * output_unit`.
    pub output_biases: Vec<i16>,
    /// The second network, which is fitted to the errors of this very one.
    pub relations: Option<RelationWeights>,
}

impl Weights {
    /// Reads a network file.
    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        Self::decode(&read_file(path)?)
    }

    /// Reads the contents of a network file.
    pub fn decode(bytes: &[u8]) -> Result<Self, NetworkError> {
        let (weights, mut inputs) = Self::decode_but_inputs(bytes)?;
        let mut input_weights = vec![0; weights.shape.inputs() * weights.shape.width];
        inputs.unpack(&mut input_weights);
        Ok(Self { input_weights, ..weights })
    }

    /// Checks the whole file, but leaves the input weights in it, to be unpacked where they are
    /// wanted. A copy on the way would double the engine's time to start.
    pub(super) fn decode_but_inputs(bytes: &[u8]) -> Result<(Self, Stored<'_>), NetworkError> {
        let mut reader = FieldReader(bytes.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?);
        let [version] = reader.numbers()?;
        if !(1..=VERSION).contains(&version) {
            return Err(NetworkError::TooNew("format version", version));
        }
        let (body, checksum) = bytes.split_last_chunk().ok_or(NetworkError::Damaged)?;
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return Err(NetworkError::Damaged);
        }
        let [input_set, width, output_buckets, hidden_unit, output_unit, scale] =
            reader.numbers()?;
        if input_set != MIRRORED_PIECE_SQUARES {
            return Err(NetworkError::TooNew("input set", input_set));
        }
        let wdl = WdlModel { half_won: reader.numbers()?, spread: reader.numbers()? };
        let king_buckets = KingBuckets(reader.bytes()?);
        let (width, output_buckets) = (usize::from(width), usize::from(output_buckets));
        let shape = Shape { width, king_buckets, output_buckets };
        require("width", (1..=MAX_WIDTH).contains(&width))?;
        require("number of king buckets", king_buckets.count() <= MAX_KING_BUCKETS)?;
        require("number of output buckets", (1..=MAX_OUTPUT_BUCKETS).contains(&output_buckets))?;
        require("quantisation", (1..=1024).contains(&hidden_unit) && output_unit > 0)?;
        require("scale", (1..=4096).contains(&scale))?;
        require("win/draw/loss model", !wdl.half_won.contains(&0) && !wdl.spread.contains(&0))?;

        let take = if version == 1 { Stored::plain } else { Stored::packed };
        let inputs = take(&mut reader.0, shape.inputs() * width).ok_or(NetworkError::Damaged)?;
        let weights = Self {
            shape,
            hidden_unit,
            output_unit,
            scale,
            wdl,
            input_weights: Vec::new(),
            hidden_biases: reader.weights(width)?,
            output_weights: reader.weights(output_buckets * 2 * width)?,
            output_biases: reader.weights(output_buckets)?,
            relations: (version >= 3).then(|| reader.relations()).transpose()?,
        };
        // The output kernel multiplies a neuron by its weight in 16 bits.
        let fits = |&weight: &i16| weight.checked_mul(hidden_unit as i16).is_some();
        require("largest output weight", weights.output_weights.iter().all(fits))?;
        (reader.0.len() == checksum.len()).then_some((weights, inputs)).ok_or(NetworkError::Damaged)
    }

    /// The contents of its file.
    pub fn encode(&self) -> Vec<u8> {
        let (width, output_buckets) = (self.shape.width as u16, self.shape.output_buckets as u16);
        let version = if self.relations.is_some() { VERSION } else { 2 };
        let layout = [version, MIRRORED_PIECE_SQUARES, width, output_buckets];
        let units = [self.hidden_unit, self.output_unit, self.scale];
        let header = [&layout[..], &units, &self.wdl.half_won, &self.wdl.spread].concat();
        let layers = [&self.hidden_biases, &self.output_weights, &self.output_biases];

        let mut bytes = MAGIC.to_vec();
        bytes.extend(header.iter().flat_map(|number| number.to_le_bytes()));
        bytes.extend(self.shape.king_buckets.0);
        pack(&self.input_weights, &mut bytes);
        bytes.extend(layers.into_iter().flatten().flat_map(|weight| weight.to_le_bytes()));
        if let Some(relations) = &self.relations {
            bytes.extend(relations.input_set().to_le_bytes());
            let layers = relations.layers();
            bytes.extend(layers.into_iter().flatten().flat_map(|weight| weight.to_le_bytes()));
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

/// The magic comes first, so that a huge or endless foreign file is not read at all.
pub(super) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    require_regular(path)?;
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
    if bytes == MAGIC {
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn require(field: &'static str, in_range: bool) -> Result<(), NetworkError> {
    in_range.then_some(()).ok_or(NetworkError::OutOfRange(field))
}

struct FieldReader<'a>(&'a [u8]);

impl FieldReader<'_> {
    fn bytes<const N: usize>(&mut self) -> Result<[u8; N], NetworkError> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or(NetworkError::Damaged)?;
        self.0 = rest;
        Ok(*bytes)
    }

    fn numbers<const N: usize>(&mut self) -> Result<[u16; N], NetworkError> {
        let numbers = self.weights(N)?;
        Ok(std::array::from_fn(|index| numbers[index].cast_unsigned()))
    }

    fn relations(&mut self) -> Result<RelationWeights, NetworkError> {
        let [input_set] = self.numbers()?;
        let [inputs, outputs, biases] = RelationWeights::lengths(input_set)
            .ok_or(NetworkError::TooNew("relation input set", input_set))?;
        let relations = RelationWeights {
            input_weights: self.weights(inputs)?,
            output_weights: self.weights(outputs)?,
            output_biases: self.weights(biases)?,
        };
        require("largest output weight", relations.outputs_fit()).map(|()| relations)
    }

    fn weights(&mut self, count: usize) -> Result<Vec<i16>, NetworkError> {
        let bytes = self.0.split_off(..2 * count).ok_or(NetworkError::Damaged)?;
        Ok(bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect())
    }
}
