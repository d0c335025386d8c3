use std::sync::Arc;

use super::backprop;
use super::*;
use crate::board::Board;
use crate::board::tests::random_games;
use crate::cpu::SCALAR;
use crate::eval::inputs::KingBuckets;
use crate::eval::{Evaluator, Network, Shape, Weights};
use crate::lab::monitor::Quota;
use crate::lab::networks::{king_buckets, piece_values};
use crate::lab::samples::{Label, Sample};
use crate::lab::tests::SILENT;
use crate::lab::{TargetMix, with_threads};

const OWN_SCORE: Objective = Objective { mix: TargetMix { future: 0.0, result: 0.0 }, huber: 1.0 };

/// What this trainer trains of the shipped network.
fn first_network() -> Weights {
    Weights { relations: None, ..Weights::embedded() }
}

fn boards() -> Vec<Board> {
    random_games(12).iter().flatten().map(|turn| Board::from_position(&turn.0)).collect()
}

fn evaluate(weights: &Weights, boards: &[Board]) -> Vec<i32> {
    let mut evaluator = Evaluator::new(Arc::new(Network::new(weights)));
    let score = |board| {
        evaluator.reset(SCALAR, board);
        evaluator.evaluate(SCALAR, board)
    };
    boards.iter().map(score).collect()
}

/// With the mover's `score`.
fn sample(board: &Board, score: i32) -> Sample {
    let (score, white_moves) =
        (board.turn().fold_wb(score, -score) as i16, board.turn().is_white().into());
    Sample::new(board, Label { score, future: 0, result: 1, white_moves })
}

#[test]
fn generation_zero_counts_material() {
    let rook_up =
        crate::board::tests::board("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/1NBQKBNR b Kkq - 0 1");
    let scores = evaluate(&piece_values(), &[Board::startpos(), rook_up]);
    assert!(scores[0].abs() < 40 && (scores[1] - 500).abs() < 70, "{scores:?}");
}

#[test]
fn the_gradient_is_that_of_finite_differences() {
    const NUDGE: f32 = 1.0 / 1024.0;
    let weights = first_network();
    let mut model = Model::grown_from(&weights, weights.shape);
    // Sums of the rounded weights can lie exactly where SCReLU has its corner.
    model.hidden_biases.numbers_mut().iter_mut().for_each(|bias| *bias += 2.0 * NUDGE);
    let boards: Vec<_> = boards().into_iter().step_by(7).take(6).collect();
    let scores = evaluate(&weights, &boards).into_iter().zip([-400, 30, 400, -30, 250, -250]);
    let samples: Vec<_> =
        boards.iter().zip(scores).map(|(board, (score, off))| sample(board, score + off)).collect();

    for huber in [1.0, 0.05] {
        let objective = Objective { huber, ..OWN_SCORE };
        let loss = |model: &Model| -> f32 {
            let error = |sample| backprop::run(SCALAR, model, &[sample], objective, None).sqrt();
            let errors = samples.iter().copied().map(error);
            errors.map(|error| error.min(huber) * (2.0 * error - error.min(huber))).sum()
        };
        let mut gradient = model.zeroed();
        backprop::run(SCALAR, &model, &samples, objective, Some(&mut gradient));

        for (layer, slopes) in gradient.layers_mut().into_iter().enumerate() {
            let slopes = slopes.numbers();
            let steepest = slopes.iter().fold(0.0, |most, slope| slope.abs().max(most));
            let mut indexes: Vec<_> =
                (0..slopes.len()).filter(|&index| slopes[index] != 0.0).collect();
            assert!(!indexes.is_empty(), "layer {layer} learns nothing");
            // Also weights whose slope is said to be zero, in rows that the samples touch.
            indexes = indexes
                .iter()
                .step_by(indexes.len().div_ceil(40))
                .flat_map(|&index| [index, index ^ 1])
                .collect();
            for index in indexes {
                let mut loss_after = |change: f32| {
                    model.layers_mut()[layer].numbers_mut()[index] += change;
                    loss(&model)
                };
                let [above, below, _] = [NUDGE, -2.0 * NUDGE, NUDGE].map(&mut loss_after);
                let (measured, slope) = ((above - below) / (2.0 * NUDGE), slopes[index]);
                let tolerance = 0.01 * slope.abs() + 0.005 * steepest;
                assert!(
                    (measured - slope).abs() <= tolerance,
                    "layer {layer}, {index}: {slope} for {measured}"
                );
            }
        }
    }
}

#[test]
fn training_learns_and_the_engine_agrees_with_the_trainer() {
    let boards = boards();
    // Something that piece values know nothing about: how far up the board the mover's king is.
    let score = |board: &Board| {
        140 * board.turn().relative_rank(board.king(board.turn()).rank()) as i32 - 500
    };
    let samples: Vec<_> = boards.iter().map(|board| sample(board, score(board))).collect();
    let training = Training {
        objective: OWN_SCORE,
        batch: 512,
        rate: 0.004,
        decay: 0.01,
        settle: 0.1,
        seed: 1,
    };
    for factoriser in [Factoriser::KingBuckets, Factoriser::Neighbours] {
        let shape = Shape { width: 128, king_buckets: king_buckets(2), output_buckets: 8 };
        let mut trainer = Trainer::new(Model::grown_from(&piece_values(), shape), factoriser);
        let train = || trainer.train(&training, Quota::Count(100_000), &samples, &samples, SILENT);
        let (losses, steps) = with_threads(2, train).unwrap();
        assert!(losses.after < losses.before / 20.0 && steps == 196, "{losses}, {steps} steps");

        // It trained with the weights as they are rounded.
        let played = boards.iter().zip(evaluate(&trainer.weights(), &boards));
        let played: Vec<_> = played.map(|(board, score)| sample(board, score)).collect();
        assert!(trainer.loss(&played, OWN_SCORE) < 1e-6, "{}", trainer.loss(&played, OWN_SCORE));
    }
}

#[test]
fn growing_a_network_keeps_its_scores() {
    let old = first_network();
    let king_buckets = KingBuckets(std::array::from_fn(|square| square as u8));
    let width = old.shape.width.next_multiple_of(128) + 128;
    let grown = Model::grown_from(&old, Shape { width, king_buckets, output_buckets: 32 });
    let boards = boards();
    assert_eq!(evaluate(&grown.quantised(), &boards), evaluate(&old, &boards));
}
