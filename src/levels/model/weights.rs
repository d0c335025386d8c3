//! The model: a softmax over the legal moves, with one hidden layer.
//!
//! The rows of a move's features and of the position's add up to the hidden layer. The position,
//! with the mover's rating, also gives the output weights, so it decides what matters in a move.
//! A move that is often played in this very position gets a bonus of its own.

use super::features::Features;

pub const WIDTH: usize = 64;
pub type Units = [f32; WIDTH];

#[derive(Clone, Debug, PartialEq)]
pub struct MoveModel {
    /// For each feature of a move, what it adds to the hidden layer.
    pub moves: Vec<Units>,
    /// For each feature of a position, the same,
    pub biases: Vec<Units>,
    /// and what it adds to the output weights.
    pub outputs: Vec<Units>,
    /// The known opening moves, in ascending order.
    pub opening_keys: Vec<u32>,
    /// Their bonuses: at a middling rating, and the slope with the rating.
    pub openings: Vec<[f32; 2]>,
}

/// What the model makes of one position. The lists follow [`Features::moves`].
pub struct Activations {
    pub output: Units,
    /// After the ReLU.
    pub hidden: Vec<Units>,
    pub chances: Vec<f32>,
}

impl Default for Activations {
    fn default() -> Self {
        Self { output: [0.0; WIDTH], hidden: Vec::new(), chances: Vec::new() }
    }
}

impl MoveModel {
    /// For each legal move, the chance that the player makes it.
    pub fn chances(&self, features: &Features) -> Vec<f32> {
        let mut activations = Activations::default();
        self.forward(features, &mut activations);
        activations.chances
    }

    #[inline(always)]
    pub fn forward(&self, features: &Features, into: &mut Activations) {
        let bias = sum([0.0; WIDTH], &self.biases, &features.position_rows);
        into.output = sum([0.0; WIDTH], &self.outputs, &features.position_rows);
        into.hidden.clear();
        into.chances.clear();
        for index in 0..features.moves.len() {
            let mut hidden = sum(bias, &self.moves, features.move_rows(index));
            hidden.iter_mut().for_each(|unit| *unit = unit.max(0.0));
            let [bonus, slope] =
                self.opening(features, index).map_or([0.0; 2], |at| self.openings[at]);
            into.chances.push(dot(&hidden, &into.output) + bonus + slope * features.rating);
            into.hidden.push(hidden);
        }
        let top = into.chances.iter().copied().fold(f32::MIN, f32::max);
        // The floor keeps every chance above zero, and the arithmetic out of denormals.
        into.chances.iter_mut().for_each(|logit| *logit = (*logit - top).max(-30.0).exp());
        let total: f32 = into.chances.iter().sum();
        into.chances.iter_mut().for_each(|odds| *odds /= total);
    }

    /// The place of a move among the known opening moves.
    pub fn opening(&self, features: &Features, index: usize) -> Option<usize> {
        self.opening_keys.binary_search(features.opening_keys.get(index)?).ok()
    }
}

#[inline(always)]
fn sum(mut total: Units, table: &[Units], rows: &[u16]) -> Units {
    for &row in rows {
        let row = &table[usize::from(row)];
        for unit in 0..WIDTH {
            total[unit] += row[unit];
        }
    }
    total
}

/// In eight lanes, which the compiler can vectorise without changing the result.
#[inline(always)]
fn dot(a: &Units, b: &Units) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    lanes.iter().sum()
}
