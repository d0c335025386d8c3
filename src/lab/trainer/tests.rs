use std::sync::Arc;

use super::model::new_relations;
use super::*;
use crate::board::Board;
use crate::board::tests::random_games;
use crate::cpu::SCALAR;
use crate::eval::inputs::KingBuckets;
use crate::eval::{Evaluator, Network, Shape, Weights};
use crate::lab::centre::centred;
use crate::lab::monitor::Quota;
use crate::lab::networks::king_buckets;
use crate::lab::samples::{Label, Sample, TargetMix};
use crate::lab::tests::SILENT;
use crate::lab::{load_network, with_threads};

const OWN_SCORE: Objective =
    Objective { mix: TargetMix { future: 0.0, result: 0.0, stretch: 1.0 }, huber: 1.0 };

fn piece_values() -> Weights {
    load_network("piece-values".as_ref()).unwrap()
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
    let weights = Weights::embedded();
    let mut model =
        Model { relations: Some(new_relations()), ..Model::grown_from(&weights, weights.shape) };
    // Sums of the rounded weights can lie exactly where SCReLU has its corner.
    model.first[1].numbers_mut().iter_mut().for_each(|bias| *bias += 2.0 * NUDGE);
    let boards: Vec<_> = boards().into_iter().step_by(7).take(6).collect();
    let scores = evaluate(&weights, &boards).into_iter().zip([-400, 30, 400, -30, 250, -250]);
    let samples: Vec<_> =
        boards.iter().zip(scores).map(|(board, (score, off))| sample(board, score + off)).collect();

    for huber in [1.0, 0.05] {
        let (objective, mut gradient) = (Objective { huber, ..OWN_SCORE }, model.zeroed());
        backprop::run(&model, &samples, objective, Some(&mut gradient), false);
        for (layer, slopes) in gradient.layers_mut().map(|layer| layer.numbers()).enumerate() {
            let steepest = slopes.iter().fold(0.0, |most, slope| slope.abs().max(most));
            let sloped: Vec<_> = (0..slopes.len()).filter(|&at| slopes[at] != 0.0).collect();
            assert!(!sloped.is_empty(), "layer {layer} learns nothing");
            // Also weights whose slope is said to be zero, in rows that the samples touch.
            for at in sloped.iter().step_by(sloped.len().div_ceil(40)).flat_map(|&at| [at, at ^ 1])
            {
                let loss_after = |change: f32| -> f32 {
                    model.layers_mut().nth(layer).unwrap().numbers_mut()[at] += change;
                    let error = |&one| backprop::run(&model, &[one], objective, None, true).sqrt();
                    let errors = samples.iter().map(error);
                    errors.map(|error| error.min(huber) * (2.0 * error - error.min(huber))).sum()
                };
                let [above, below, _] = [NUDGE, -2.0 * NUDGE, NUDGE].map(loss_after);
                let (measured, slope) = ((above - below) / (2.0 * NUDGE), slopes[at]);
                let close = (measured - slope).abs() <= 0.01 * slope.abs() + 0.005 * steepest;
                assert!(close, "layer {layer}, {at}: {slope} for {measured}");
            }
        }
    }
}

#[test]
fn each_network_learns_and_the_engine_agrees_with_the_trainer() {
    let boards = boards();
    // Something that piece values know nothing about: how far up the board the mover's king is.
    let rank = |board: &Board| board.turn().relative_rank(board.king(board.turn()).rank());
    let samples = Vec::from_iter(boards.iter().map(|at| sample(at, 140 * rank(at) as i32 - 500)));
    let shape = Shape { width: 128, king_buckets: king_buckets(2), output_buckets: 8 };
    let old = Model::grown_from(&piece_values(), shape).quantised(piece_values().wdl);
    for factoriser in [Factoriser::KingBuckets, Factoriser::Neighbours] {
        for (rate, relation_rate, share_left) in [(0.004, 0.0, 0.05), (0.0, 0.004, 0.3)] {
            let (objective, quota, batch) = (OWN_SCORE, Quota::Count(100_000), 512);
            let training = Training {
                objective,
                quota,
                batch,
                rate,
                relation_rate,
                decay: 0.01,
                settle: 0.1,
                seed: 1,
            };
            let (mut trainer, mut new) = (Trainer::new(&old, factoriser), old.clone());
            let train = || trainer.train(&training, [&samples; 2], &mut new, SILENT);
            let (losses, steps) = with_threads(2, train).unwrap();
            assert!(
                losses.after < losses.before * share_left && steps == 196,
                "{losses}, {steps} steps"
            );
            assert_eq!(Weights { relations: None, ..new.clone() } == old, rate == 0.0);

            // It trained with the weights as they are rounded.
            let played = boards.iter().zip(evaluate(&new, &boards));
            let played: Vec<_> = played.map(|(board, score)| sample(board, score)).collect();
            assert!(
                trainer.loss(&played, OWN_SCORE) < 1e-6,
                "{}",
                trainer.loss(&played, OWN_SCORE)
            );
        }
    }
}

#[test]
fn growing_a_network_keeps_its_scores() {
    let (old, boards) = (Weights::embedded(), boards());
    let king_buckets = KingBuckets(std::array::from_fn(|square| square as u8));
    let shape = Shape { width: old.shape.width + 1, king_buckets, output_buckets: 32 };
    let grown = Model::grown_from(&old, shape).quantised(old.wdl);
    assert_eq!(evaluate(&grown, &boards), evaluate(&old, &boards));
}

#[test]
fn centring_takes_a_bonus_for_the_mover_out_again() {
    let (old, mut new) = (Weights::embedded(), Weights::embedded());
    new.relations.as_mut().unwrap().output_biases[3] += 25;
    let samples: Vec<_> = boards().iter().map(|board| sample(board, 0)).collect();
    assert!(centred(&new, &old, 1.0, &samples).unwrap() == old);
    let [halved, whole] = [0.5, 1.0].map(|gain| centred(&old, &old, gain, &samples).unwrap());
    let size =
        |it: Weights| it.relations.unwrap().output_weights.iter().map(|w| w.abs()).sum::<i16>();
    assert_eq!((f32::from(size(whole)) / f32::from(size(halved))).round(), 2.0);
}
