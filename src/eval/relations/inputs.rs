//! Numbering the relation network's inputs. Each question switches on, for each side, the one input
//! that stands for its answer.
//!
//! An input set only adds to the one before. So an older network is a newer one whose last rows are
//! zero. Stored networks depend on the order here and on every detail of each question: a change
//! needs a new input set.

use fearless_simd::prelude::*;

use super::answer::Answer;
use super::eval_info::EvalInfo;
use super::sets::foremost;
use crate::board::Board;
use crate::cpu::Cpu;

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

macro_rules! part {
    ($cpu:expr, $job:expr) => {
        $cpu.part(
            #[inline(always)]
            || $job,
        )
    };
}

impl<S: Simd> EvalInfo<S> {
    #[inline(always)]
    fn answer_set_1(&self, cpu: impl Cpu, mut tell: impl FnMut(Answer<S>)) {
        let (us, theirs, leader) = (&self.us, &self.them.attacks, foremost(self.passed_pawns));
        tell(part!(cpu, self.material()));
        tell(part!(cpu, self.checks()));
        tell(part!(cpu, self.mating_threats()));
        tell(part!(cpu, self.king_attackers()));
        tell(part!(cpu, self.forks()));
        tell(part!(cpu, self.pins()));
        tell(part!(cpu, self.hanging_men()));
        tell(part!(cpu, self.winning_captures()));
        tell(part!(cpu, self.trades()));
        tell(part!(cpu, self.sole_defenders()));
        tell(part!(cpu, self.mobility(us.men.knight, us.attacks.knight)));
        tell(part!(cpu, self.mobility(us.men.bishop, us.attacks.bishop)));
        tell(part!(cpu, self.mobility(us.men.rook, us.attacks.rook & !theirs.minor())));
        tell(part!(
            cpu,
            self.mobility(us.men.queen, us.attacks.queen & !(theirs.minor() | theirs.rook))
        ));
        tell(part!(cpu, self.pawn_pushes()));
        tell(part!(cpu, self.pawn_files()));
        tell(part!(cpu, self.pawn_ranks()));
        tell(part!(cpu, self.passers()));
        tell(part!(cpu, self.path_of(leader)));
        tell(part!(cpu, self.race_of(leader)));
        tell(part!(cpu, self.king_walk()));
    }

    #[inline(always)]
    fn answer_set_2(&self, cpu: impl Cpu, mut tell: impl FnMut(Answer<S>)) {
        tell(part!(cpu, self.slider_threats()));
        tell(part!(cpu, self.other_threats()));
        tell(part!(cpu, self.escapes()));
        tell(part!(cpu, self.support()));
        tell(part!(cpu, self.king_ring()));
        tell(part!(cpu, self.escorts()));
    }
}

/// Visits the inputs of `board`, to which the first network has given `score`.
#[inline(always)]
pub fn for_each_input(cpu: impl Cpu, board: &Board, score: i32, mut visit: impl FnMut(usize)) {
    let info = part!(cpu, EvalInfo::new(cpu.simd(), board));
    let mut numbering = Numbering::new(board, 0, PER_SIDE[0]);
    info.answer_set_1(
        cpu,
        #[inline(always)]
        |answer| part!(cpu, numbering.number(answer, &mut visit)),
    );
    debug_assert_eq!(numbering.used, PER_SIDE[0]);

    let step = (score.div_euclid(SCORE_STEP) + SCORES as i32 / 2).clamp(0, SCORES as i32 - 1);
    visit(2 * PER_SIDE[0] + step as usize);
    visit(2 * PER_SIDE[0] + SCORES + board.occupied().count().min(PIECE_COUNTS - 1));

    let mut numbering = Numbering::new(board, SET_1, PER_SIDE[1]);
    info.answer_set_2(
        cpu,
        #[inline(always)]
        |answer| part!(cpu, numbering.number(answer, &mut visit)),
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
        self.used += answer.choices;
    }
}

/// All inputs in order, question by question: how many values each of its digits has. An input that
/// belongs to no question has no digits.
#[cfg(feature = "lab")]
pub fn questions() -> Vec<Vec<usize>> {
    use crate::cpu::SCALAR;
    let info = part!(SCALAR, EvalInfo::new(SCALAR.simd(), &Board::startpos()));
    let digits = |answer: Answer<_>| answer.digits.map(|choices| choices as usize).to_vec();
    let (mut first, mut second) = (Vec::new(), Vec::new());
    info.answer_set_1(SCALAR, |answer| first.push(digits(answer)));
    info.answer_set_2(SCALAR, |answer| second.push(digits(answer)));
    let single = vec![Vec::new(); SCORES + PIECE_COUNTS];
    [&first, &first, &single, &second, &second].into_iter().flatten().cloned().collect()
}
