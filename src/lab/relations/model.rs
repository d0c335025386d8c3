//! The relation network in floating point: its forward pass, its gradient and its rounding.

use fastrand::Rng;

use super::examples::Example;
use crate::eval::relations::{
    BUCKETS, HIDDEN_UNIT, INPUTS, MAX_OUTPUT_WEIGHT, OUTPUT_UNIT, RelationWeights, SCALE, WIDTH,
};
use crate::lab::samples::sigmoid;

/// The rows of a model: one for each input, then each bucket's weights, then the buckets' biases.
pub(super) const ROWS: usize = INPUTS + BUCKETS + 1;
const BIASES: usize = ROWS - 1;

pub(super) type Row = [f32; WIDTH];

/// The slope of the squared error against the `logit`. It is not clipped: large errors are mostly
/// tactics, which are what this network is for.
#[inline(always)]
pub(super) fn error_slope(logit: f32, target: f32) -> f32 {
    let points = sigmoid(logit);
    (points - target) * points * (1.0 - points)
}

/// Weights, or anything else that there is one of for each weight.
#[derive(Clone)]
pub(super) struct RelationModel(pub Vec<Row>);

impl RelationModel {
    pub fn zeroed() -> Self {
        Self(vec![[0.0; WIDTH]; ROWS])
    }

    /// Half of the neurons speak for the mover and half against, so that they begin by cancelling.
    pub fn random(dice: &mut Rng) -> Self {
        let mut model = Self::zeroed();
        model.0[..INPUTS].as_flattened_mut().fill_with(|| 0.007 + (dice.f32() - 0.5) * 0.08);
        model.0[INPUTS..BIASES].fill(std::array::from_fn(|neuron| [0.2, -0.2][neuron % 2]));
        model
    }

    /// What `weights` were before they were finished with `gain`, but for their rounding.
    pub fn of(weights: &RelationWeights, gain: f32) -> Self {
        let mut model = Self::zeroed();
        let fill = |target: &mut [f32], weights: &[i16], unit: f32| {
            target.iter_mut().zip(weights).for_each(|(to, &from)| *to = f32::from(from) / unit);
        };
        fill(model.0[..INPUTS].as_flattened_mut(), &weights.input_weights, HIDDEN_UNIT.into());
        let outputs = model.0[INPUTS..BIASES].as_flattened_mut();
        fill(outputs, &weights.output_weights, f32::from(OUTPUT_UNIT) * gain);
        fill(&mut model.0[BIASES], &weights.output_biases, SCALE as f32 * gain);
        model
    }

    #[inline(always)]
    fn neurons(&self, example: &Example) -> Row {
        let mut sums = [0.0; WIDTH];
        for input in example.inputs {
            add(&mut sums, &self.0[usize::from(input)]);
        }
        sums.iter_mut().for_each(|sum| *sum = sum.clamp(0.0, 1.0));
        sums
    }

    #[inline(always)]
    fn output(&self, neurons: &Row, bucket: usize) -> f32 {
        // In eight running sums, as floating point forbids the compiler to reorder a single one.
        let (mut sums, weights) = ([0.0; 8], &self.0[INPUTS + bucket]);
        for neuron in 0..WIDTH {
            sums[neuron % 8] += neurons[neuron] * neurons[neuron] * weights[neuron];
        }
        sums.iter().sum::<f32>() + self.0[BIASES][bucket]
    }

    /// What it adds to the example's logit.
    #[inline(always)]
    pub fn adjustment(&self, example: &Example) -> f32 {
        self.output(&self.neurons(example), example.bucket.into())
    }

    /// Adds the slope of the example's loss against each weight to `gradient`.
    #[inline(always)]
    pub fn backpropagate(&self, example: &Example, gradient: &mut [Row]) {
        let (neurons, bucket) = (self.neurons(example), usize::from(example.bucket));
        let slope = error_slope(example.logit + self.output(&neurons, bucket), example.target);
        let (weights, mut of_sums, mut of_weights) =
            (&self.0[INPUTS + bucket], [0.0; WIDTH], [0.0; WIDTH]);
        for (index, neuron) in neurons.into_iter().enumerate() {
            of_weights[index] = slope * neuron * neuron;
            of_sums[index] = if neuron < 1.0 { 2.0 * slope * neuron * weights[index] } else { 0.0 };
        }
        add(&mut gradient[INPUTS + bucket], &of_weights);
        gradient[BIASES][bucket] += slope;
        for input in example.inputs {
            add(&mut gradient[usize::from(input)], &of_sums);
        }
    }

    /// Keeps the output weights within what the file can hold, once multiplied by `gain`.
    pub fn limit_outputs(&mut self, gain: f32) {
        let most = f32::from(MAX_OUTPUT_WEIGHT) / f32::from(OUTPUT_UNIT) / gain;
        let weights = self.0[INPUTS..BIASES].as_flattened_mut();
        weights.iter_mut().for_each(|weight| *weight = weight.clamp(-most, most));
    }

    /// Multiplies the output by `gain`, and rounds its weights as the file will. The biases then
    /// make the average adjustment of `examples` zero, which leaves the mover's bonus as it was.
    pub fn finish(&mut self, gain: f32, examples: &[Example]) {
        let unit = f32::from(OUTPUT_UNIT);
        let weights = self.0[INPUTS..BIASES].as_flattened_mut();
        weights.iter_mut().for_each(|weight| *weight = (*weight * gain * unit).round() / unit);
        let mut totals = [(0.0, 0.0); BUCKETS];
        for example in examples {
            let (sum, count) = &mut totals[usize::from(example.bucket)];
            (*sum, *count) = (*sum + f64::from(self.adjustment(example)), *count + 1.0);
        }
        for (bias, (sum, count)) in self.0[BIASES].iter_mut().zip(totals) {
            *bias -= (sum / f64::max(count, 1.0)) as f32;
        }
    }

    pub fn quantised(&self) -> RelationWeights {
        let whole = |weights: &[f32], unit: f32| {
            weights.iter().map(|weight| (weight * unit).round() as i16).collect()
        };
        RelationWeights {
            input_weights: whole(self.0[..INPUTS].as_flattened(), HIDDEN_UNIT.into()),
            output_weights: whole(self.0[INPUTS..BIASES].as_flattened(), OUTPUT_UNIT.into()),
            output_biases: whole(&self.0[BIASES][..BUCKETS], SCALE as f32),
        }
    }
}

#[inline(always)]
pub(super) fn add(sums: &mut Row, row: &Row) {
    *sums = std::array::from_fn(|neuron| sums[neuron] + row[neuron]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_weights_come_back_as_they_were() {
        let mut model = RelationModel::random(&mut Rng::with_seed(1));
        model.0[BIASES][1] = -0.3;
        let stored = model.quantised();
        assert_eq!(RelationModel::of(&stored, 1.0).quantised(), stored);
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let model = RelationModel::random(&mut Rng::with_seed(1));
        let inputs = std::array::from_fn(|index| index as u16 * 3);
        let mut example = Example { inputs, logit: 0.4, target: 0.0, bucket: 2, inherited: 0 };
        let points = |model: &RelationModel| sigmoid(0.4 + model.adjustment(&example));
        let target = points(&model) - 0.05;
        let places = [(3, 0), (9, 7), (INPUTS + 2, 5), (BIASES, 2), (4, 0), (INPUTS + 1, 5)];
        let measured = places.map(|(row, neuron)| {
            let loss = |step| {
                let mut moved = model.clone();
                moved.0[row][neuron] += step;
                (points(&moved) - target).powi(2) / 2.0
            };
            (loss(0.01) - loss(-0.01)) / 0.02
        });
        example.target = target;
        let mut gradient = RelationModel::zeroed().0;
        model.backpropagate(&example, &mut gradient);
        for ((row, neuron), measured) in places.into_iter().zip(measured) {
            assert!((gradient[row][neuron] - measured).abs() <= measured.abs() / 50.0, "{row}");
        }
        assert_eq!(measured.map(|slope| slope != 0.0), [true, true, true, true, false, false]);
    }
}
