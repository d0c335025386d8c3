//! Numbering the relation network's inputs. Each question switches on, for each side, the one input
//! that stands for its answer.
//!
//! An input set only adds to the one before. So an older network is a newer one whose last rows are
//! zero.

use fearless_simd::prelude::*;

use super::answer::Answer;
use super::front::Front;
use crate::board::Board;

/// The inputs for the first network's score, and for the number of pieces.
const SCORES: usize = 32;
const PIECE_COUNTS: usize = 33;
/// Those that each set's questions take for one side.
const PER_SIDE: [usize; 2] = [3066, 936];
const SET_1: usize = 2 * PER_SIDE[0] + SCORES + PIECE_COUNTS;
/// How many inputs there are.
pub const INPUTS: usize = SET_1 + 2 * PER_SIDE[1];
/// How many there are in input sets 1 and 2.
pub const INPUT_SETS: [usize; 2] = [SET_1, INPUTS];
/// How many of them any position switches on.
#[cfg(any(test, feature = "lab"))]
pub const ACTIVE: usize = 56;

const SCORE_STEP: i32 = 64;

/// Visits the inputs of `board`, to which the first network has given `score`.
#[inline(always)]
pub fn for_each_input<S: Simd>(simd: S, board: &Board, score: i32, mut visit: impl FnMut(usize)) {
    let front = Front::new(simd, board);
    let mut numbering = Numbering::new(board, 0, PER_SIDE[0]);
    front.answer_set_1(
        #[inline(always)]
        |answer| numbering.number(answer, &mut visit),
    );
    debug_assert_eq!(numbering.used, PER_SIDE[0]);

    let step = (score.div_euclid(SCORE_STEP) + SCORES as i32 / 2).clamp(0, SCORES as i32 - 1);
    visit(2 * PER_SIDE[0] + step as usize);
    visit(2 * PER_SIDE[0] + SCORES + board.occupied().count().min(PIECE_COUNTS - 1));

    let mut numbering = Numbering::new(board, SET_1, PER_SIDE[1]);
    front.answer_set_2(
        #[inline(always)]
        |answer| numbering.number(answer, &mut visit),
    );
    debug_assert_eq!(numbering.used, PER_SIDE[1]);
}

/// Gives one set's answers their inputs.
struct Numbering {
    /// White's first input and Black's. The mover's come before the opponent's.
    starts: [usize; 2],
    used: usize,
}

impl Numbering {
    #[inline(always)]
    fn new(board: &Board, first: usize, per_side: usize) -> Self {
        let blacks_turn = usize::from(board.turn().is_black());
        let starts = [first + blacks_turn * per_side, first + (1 - blacks_turn) * per_side];
        Self { starts, used: 0 }
    }

    #[inline(always)]
    fn number<S: Simd>(&mut self, answer: Answer<S>, visit: &mut impl FnMut(usize)) {
        let [white, black] = answer.values();
        visit(self.starts[0] + self.used + white as usize);
        visit(self.starts[1] + self.used + black as usize);
        self.used += answer.choices();
    }
}

/// All inputs in order, question by question: how many values each of its digits has. An input that
/// belongs to no question has no digits.
#[cfg(feature = "lab")]
pub fn questions() -> Vec<Vec<usize>> {
    use crate::cpu::{Cpu, SCALAR};
    let front = Front::new(SCALAR.simd(), &Board::startpos());
    let digits = |answer: Answer<_>| answer.digits.map(|choices| choices as usize).to_vec();
    let (mut first, mut second) = (Vec::new(), Vec::new());
    front.answer_set_1(|answer| first.push(digits(answer)));
    front.answer_set_2(|answer| second.push(digits(answer)));
    let single = vec![Vec::new(); SCORES + PIECE_COUNTS];
    [&first, &first, &single, &second, &second].into_iter().flatten().cloned().collect()
}
