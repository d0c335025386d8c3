//! Rows that the inputs of one question share, so that a rare mix of answers borrows from common
//! ones.
//!
//! Each digit of a question has a shared row for "at least 1", one for "at least 2", and so on. An
//! input's weights are its own row plus every shared row that holds for it.

use super::model::{Row, add};
use crate::eval::relations::questions;

pub(super) struct Factoriser {
    /// For each input of a question, the shared rows that hold for it.
    shared_by: Vec<Vec<usize>>,
    /// How many shared rows there are.
    pub rows: usize,
}

impl Factoriser {
    pub fn new() -> Self {
        let (mut shared_by, mut rows) = (Vec::new(), 0);
        for digits in questions() {
            let mut inputs = vec![Vec::new()];
            for choices in digits {
                let with_each_value = |so_far: Vec<usize>| {
                    (0..choices).map(move |value| [so_far.clone(), (rows..rows + value).collect()])
                };
                inputs =
                    inputs.into_iter().flat_map(with_each_value).map(|it| it.concat()).collect();
                rows += choices - 1;
            }
            shared_by.extend(inputs);
        }
        Self { shared_by, rows }
    }

    /// Adds to each of `inputs` its rows of `shared`.
    #[inline(always)]
    pub fn spread(&self, shared: &[Row], inputs: &mut [Row]) {
        for (input, rows) in inputs.iter_mut().zip(&self.shared_by) {
            for &row in rows {
                add(input, &shared[row]);
            }
        }
    }

    /// Adds the slopes of `inputs` to those of their `shared` rows.
    #[inline(always)]
    pub fn gather(&self, inputs: &[Row], shared: &mut [Row]) {
        for (input, rows) in inputs.iter().zip(&self.shared_by) {
            for &row in rows {
                add(&mut shared[row], input);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_shares_a_row_for_each_step_of_each_digit() {
        // The first question is the material: up to 8 pawns, then pieces worth up to 12.
        let Factoriser { shared_by, .. } = Factoriser::new();
        assert_eq!(shared_by[0], [0; 0]);
        assert_eq!(shared_by[2 * 13 + 3], [0, 1, 8, 9, 10]);
        assert_eq!(shared_by[9 * 13 + 1], [8 + 12 + 4]);
    }
}
