//! The factoriser: which weights learn together.
//!
//! A knight on f5 with the king on b2 is rare, but it is much like a knight on f5 with the king
//! anywhere. So in training each row of weights is a sum of parameters: its own, and others that it
//! shares. Its own decay fastest, so that weights differ only where the games keep insisting. The
//! network that plays holds just the sums.

use crate::eval::Shape;
use crate::eval::inputs::BUCKET_INPUTS;
use crate::eval::relations::{INPUTS, questions};
use crate::lab::adam::StepSize;

/// How much is shared.
#[derive(Clone, Copy)]
pub(in crate::lab) enum Factoriser {
    /// A piece on a square, by all king buckets. This is what the GPU does.
    KingBuckets,
    /// Also a kind of piece, its rank, its file and the squares around it; the output buckets; and
    /// the relation network's like answers. That pays while games are few.
    Neighbours,
}

/// The parameters of one layer. Their step sizes are shares of the training's.
pub(super) struct Sharing {
    /// Each with the rows that it is a part of, coarsest first.
    pub shared: Vec<(Vec<usize>, StepSize)>,
    pub own: StepSize,
    pub epsilon: f32,
}

impl Sharing {
    fn own(rate: f32, decay: f32) -> Self {
        Self { shared: Vec::new(), own: StepSize { rate, decay }, epsilon: 1e-4 }
    }

    /// Of so many `rows`, those with the same `key` also share a parameter.
    fn by(mut self, rows: usize, key: impl Fn(usize) -> usize, rate: f32, decay: f32) -> Self {
        let mut rows: Vec<_> = (0..rows).collect();
        rows.sort_by_key(|&row| key(row));
        let groups = rows.chunk_by(|&one, &other| key(one) == key(other));
        self.shared.extend(groups.map(|group| (group.into(), StepSize { rate, decay })));
        self
    }
}

/// The whole board, a rank, a file, and two ways to make blocks of four squares.
const REGIONS: [fn(usize, usize) -> usize; 5] = [
    |_, _| 0,
    |rank, _| rank,
    |_, file| file,
    |rank, file| rank / 2 * 4 + file / 2,
    |rank, file| rank.div_ceil(2) * 5 + file.div_ceil(2),
];

impl Factoriser {
    /// For the first network's layers.
    pub(super) fn first(self, shape: &Shape) -> [Sharing; 4] {
        let (rows, plain) = (shape.inputs(), || Sharing::own(1.0, 0.2));
        let placement = |row| row % BUCKET_INPUTS;
        if let Self::KingBuckets = self {
            let inputs = Sharing::own(0.5, 1.0).by(rows, placement, 1.0, 0.2);
            return [inputs, plain(), plain(), plain()];
        }
        let mut inputs = Sharing::own(1.0, 1.0);
        for region in REGIONS {
            let key = |row| placement(row) / 64 * 64 + region(row / 8 % 8, row % 8);
            inputs = inputs.by(rows, key, 0.5, 0.15);
        }
        if rows > BUCKET_INPUTS {
            inputs = inputs.by(rows, placement, 1.0, 1.0);
            inputs.own = StepSize { rate: 0.5, decay: 2.0 };
        }
        let outputs = || Sharing::own(0.5, 0.5).by(shape.output_buckets, |_| 0, 1.0, 0.2);
        [inputs, plain(), outputs(), outputs()]
    }

    /// For the relation network's layers.
    pub(super) fn relations(self) -> [Sharing; 3] {
        let plain = || Sharing::own(1.0, 0.2);
        if let Self::KingBuckets = self {
            return [plain(), plain(), plain()];
        }
        // A parameter that never moves holds each row's start, so that it decays to what it was.
        let mut inputs = Sharing::own(1.0, 1.0).by(INPUTS, |row| row, 0.0, 0.0);
        // Many of these move together, and at a higher rate they kill neurons.
        let size = StepSize { rate: 0.4, decay: 0.0 };
        inputs.shared.extend(like_answers().into_iter().map(|rows| (rows, size)));
        [Sharing { epsilon: 0.006, ..inputs }, plain(), plain()]
    }
}

/// For each digit of each question, the inputs in which it is at least 1, at least 2, and so on.
fn like_answers() -> Vec<Vec<usize>> {
    let (mut groups, mut first) = (Vec::new(), 0);
    for digits in questions() {
        let inputs = first..first + digits.iter().product::<usize>();
        let mut place = inputs.len();
        for choices in digits {
            place /= choices;
            let digit = |input: usize| (input - first) / place % choices;
            let at_least = |least| inputs.clone().filter(|&at| digit(at) >= least).collect();
            groups.extend((1..choices).map(at_least));
        }
        first = inputs.end;
    }
    groups
}

#[test]
fn an_answer_shares_a_parameter_for_each_step_of_each_digit() {
    // The first question is the material: up to 8 pawns, then pieces worth up to 12.
    let groups = like_answers();
    let shared_by = |input| Vec::from_iter((0..40).filter(|&at| groups[at].contains(&input)));
    assert_eq!([0, 2 * 13 + 3, 9 * 13 + 1].map(shared_by), [&[][..], &[0, 1, 8, 9, 10], &[24]]);
}
