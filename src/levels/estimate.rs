//! The other way round: from a player's moves to the rating that they are typical of.

use std::ops::Range;

use shakmaty::{Chess, Move};

use super::calibration::EVIDENCE;
use super::manner::{MAX_ELO, MIN_ELO, PEOPLE, phase};
use super::model;
use crate::board::{self, Board};

/// The ratings whose habits a move is compared with.
const HABITS: [i32; 2] = [1100, 2100];
/// The standard deviations on either side of an estimate that hold the rating four times in five.
const FOUR_IN_FIVE: f64 = 1.28;
/// A player's own habits do not average out, so no number of games makes the margin smaller.
const LEAST_MARGIN: f64 = 100.0;
/// With a larger margin there is nothing to say.
const LARGEST_MARGIN: f64 = 600.0;
/// What a move's loss counts for beside its likeness to those habits.
const LOSS_WEIGHT: f64 = 0.2;

/// How much a move speaks for a high rating: by losing little, and by being more usual among
/// strong players than among weak ones. `loss` is in points of winning chance.
pub fn evidence(position: &Chess, history: &[Option<Move>], played: Move, loss: f64) -> f64 {
    let (board, played) = (Board::from_position(position), board::Move::from_shakmaty(played));
    let [weak, strong] = HABITS.map(|elo| {
        let chances = model::chances(&board, history, elo);
        chances.into_iter().find(|&(mv, _)| mv == played).map_or(1.0, |(_, chance)| chance)
    });
    (strong / weak).ln() - LOSS_WEIGHT * loss.ln_1p()
}

/// For each phase, the sum of the ratings that its moves point to, weighted by their precisions.
#[derive(Default)]
pub struct Performance {
    weighted_ratings: [f64; 3],
    precisions: [f64; 3],
}

impl Performance {
    /// Counts a move in `position` that gave this [`evidence`].
    pub fn add(&mut self, position: &Chess, evidence: f64) {
        let phase = phase(position);
        let [low, high, deviation] = EVIDENCE[phase];
        let points = f64::from(PEOPLE[1] - PEOPLE[0]) / (high - low);
        let precision = (points * deviation).powi(-2);
        self.weighted_ratings[phase] +=
            precision * (f64::from(PEOPLE[0]) + points * (evidence - low));
        self.precisions[phase] += precision;
    }

    /// The estimate from those phases, and the ends of its interval, each to the nearest 50 within
    /// the levels' range. `None` if there are too few moves.
    pub fn rating(&self, phases: Range<usize>) -> Option<[i32; 3]> {
        let precision: f64 = self.precisions[phases.clone()].iter().sum();
        let mean = self.weighted_ratings[phases].iter().sum::<f64>() / precision;
        let mean = mean.clamp(MIN_ELO.into(), MAX_ELO.into());
        let margin = (FOUR_IN_FIVE / precision.sqrt()).max(LEAST_MARGIN);
        let rounded = |elo: f64| ((elo / 50.0).round() as i32 * 50).clamp(MIN_ELO, MAX_ELO);
        (precision > 0.0 && margin <= LARGEST_MARGIN)
            .then(|| [mean, mean - margin, mean + margin].map(rounded))
    }
}
