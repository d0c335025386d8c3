//! Numbering the answers to a few questions, so that each combination has an input of its own.

use fearless_simd::prelude::*;
use fearless_simd::{i16x8, u64x2};

use super::sets::{Sets, behind};

/// The most answers that can be joined.
const MAX_DIGITS: usize = 8;

/// For each side, one of several possible answers.
#[derive(Clone, Copy)]
pub struct Answer<S: Simd> {
    /// Two lanes of 64 bits, worked on as narrow ones, which every instruction set can compare and
    /// multiply.
    values: i16x8<S>,
    /// How many answers are possible. Once inlined, this is a constant.
    pub choices: usize,
    /// How many values each of the joined answers has, from the highest digit; then ones.
    pub digits: [i16; MAX_DIGITS],
}

impl<S: Simd> Answer<S> {
    #[inline(always)]
    fn single(values: i16x8<S>, choices: i16) -> Self {
        Self { values, choices: choices as usize, digits: [choices, 1, 1, 1, 1, 1, 1, 1] }
    }

    /// White's and Black's.
    #[inline(always)]
    pub fn values(self) -> [u64; 2] {
        self.values.bitcast::<u64x2<S>>().to_array()
    }
}

/// Small `numbers`, where all that are above `most` count as `most`.
#[inline(always)]
pub fn up_to<S: Simd>(most: i16, numbers: u64x2<S>) -> Answer<S> {
    Answer::single(numbers.bitcast::<i16x8<S>>().min(most), most + 1)
}

/// How many `squares` there are, up to `most`.
#[inline(always)]
pub fn count<S: Simd>(most: i16, squares: Sets<S>) -> Answer<S> {
    up_to(most, squares.count_ones())
}

/// Whether there are any `squares`.
#[inline(always)]
pub fn any<S: Simd>(squares: Sets<S>) -> Answer<S> {
    let values = squares.simd_eq(0).to_vector() + 1;
    Answer::single(values.bitcast(), 2)
}

/// The rank of the furthest of `squares`, from 0. None count as the first rank, where no pawn is.
#[inline(always)]
pub fn furthest_rank<S: Simd>(squares: Sets<S>) -> Answer<S> {
    count(7, Sets::from_bytes(behind(squares).to_bytes().min(1)))
}

/// The king's moves between two single squares, up to `most`.
#[inline(always)]
pub fn distance<S: Simd>(most: i16, from: Sets<S>, to: Sets<S>) -> Answer<S> {
    let from: i16x8<S> = (from - 1).count_ones().bitcast();
    let to: i16x8<S> = (to - 1).count_ones().bitcast();
    let (ranks, files) = ((from >> 3) - (to >> 3), (from & 7) - (to & 7));
    up_to(most, ranks.abs().max(files.abs()).bitcast())
}

/// Several single answers as one, each a digit of its number.
#[inline(always)]
pub fn jointly<S: Simd, const N: usize>(answers: [Answer<S>; N]) -> Answer<S> {
    let mut joint = answers[0];
    for (place, answer) in answers.iter().enumerate().skip(1) {
        joint.values = joint.values * answer.digits[0] + answer.values;
        (joint.choices, joint.digits[place]) = (joint.choices * answer.choices, answer.digits[0]);
    }
    joint
}
