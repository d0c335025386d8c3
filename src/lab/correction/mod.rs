//! Correcting a network by what happened in its games.
//!
//! A short search repeats its network's steady errors, and only results show them. Results are too
//! noisy to train a network on, so a small `model` of a few `terms` is fitted to them. Its verdicts
//! on any number of positions then become samples, and the network learns those.

mod model;
mod terms;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use fastrand::Rng;
use rayon::prelude::*;

use self::model::{OutcomeModel, PlayedPosition};
use super::dice::scramble;
use super::samples::{Label, MAX_PIECES, Sample};
use super::{LabError, Result};
use crate::board::Board;
use crate::cpu::{Level, SCALAR};
use crate::eval::{Evaluator, Network, bare_king_score};

/// Beyond this a score nearly always wins, so results say nothing more of it.
const MAX_SCORE: i32 = 800;
/// Neighbouring positions share their result, so of many samples only about so many are used.
const MOST_OBSERVATIONS: usize = 4_000_000;
/// One sample in so many is held out: the newest, so that they are of other games.
const HELD_OUT: usize = 10;
/// A search meets positions that no game does, so a sample may be so many random plies from one.
const MAX_RANDOM_PLIES: u32 = 2;

/// A model that is fitted to some games, and their positions.
pub(super) struct Correction {
    model: OutcomeModel,
    seen: Vec<PlayedPosition>,
    /// The mean log loss on held-out games: by the score and the phase alone, and with all terms.
    pub losses: [f32; 2],
}

impl Correction {
    /// The greater the `ridge`, the more games it takes to move a term from zero.
    pub fn fit(samples: &[Sample], ridge: f32, seed: u64) -> Result<Self> {
        let (older, newest) = samples.split_at(samples.len() - samples.len() / HELD_OUT);
        let stride = (samples.len() / MOST_OBSERVATIONS) | 1;
        let [seen, held_out] = [older, newest]
            .map(|part| Vec::from_iter(part.iter().step_by(stride).filter_map(observation)));
        if seen.is_empty() || held_out.is_empty() {
            return Err(LabError::NoGames);
        }
        let [plain, model] = [None, Some(ridge)].map(|ridge| OutcomeModel::fit(&seen, ridge, seed));
        Ok(Self { losses: [plain.loss(&held_out), model.loss(&held_out)], model, seen })
    }

    /// Positions near those of the games, labelled with `network`'s corrected score. That
    /// follows their `drawishness` by this share.
    pub fn samples(
        &self,
        network: &Arc<Network>,
        count: usize,
        drawishness: f32,
        seed: u64,
    ) -> Vec<Sample> {
        let sample = |evaluator: &mut Evaluator, number: usize| {
            let mut dice = Rng::with_seed(scramble(seed.wrapping_add(number as u64)));
            let board = self.nearby_position(&mut dice);
            evaluator.reset(SCALAR, &board);
            let score = evaluator.evaluate_on(Level::current(), &board);
            let known = score.clamp(-MAX_SCORE, MAX_SCORE) as f32;
            let change = self.model.fair_score(&board, known, drawishness) - known;
            Sample::new(&board, Label::of_score(board.turn(), score + change.round() as i32))
        };
        (0..count)
            .into_par_iter()
            .map_init(|| Evaluator::new(Arc::clone(network)), sample)
            .collect()
    }

    fn nearby_position(&self, dice: &mut Rng) -> Board {
        let mut board = self.seen[dice.usize(..self.seen.len())].board;
        for _ in 0..dice.u32(..=MAX_RANDOM_PLIES) {
            let next = dice.choice(board.legal_moves(SCALAR)).map(|mv| board.play(SCALAR, mv));
            board = next.filter(is_for_the_network).unwrap_or(board);
        }
        board
    }
}

fn is_for_the_network(board: &Board) -> bool {
    !board.in_check() && bare_king_score(board).is_none() && board.occupied().count() <= MAX_PIECES
}

fn observation(sample: &Sample) -> Option<PlayedPosition> {
    let (board, Label { score, result, .. }) = (sample.board()?, sample.label);
    let (score, points) = board.turn().fold_wb((score, result), (-score, 2 - result));
    (i32::from(score).abs() < MAX_SCORE).then_some(PlayedPosition {
        board,
        score: score.into(),
        points,
    })
}
