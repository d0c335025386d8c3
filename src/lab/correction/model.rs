//! The chances of winning, drawing and losing, from a score and a position's terms.
//!
//! It is an ordered logit. The mover's *lead* is the score plus the difference of both sides' terms,
//! and the *draw margin* is their sum. A game is won if the lead, with noise, exceeds the margin.

use rayon::prelude::*;

use super::terms::{TERMS, for_each_term};
use crate::board::Board;
use crate::eval::WdlModel;
use crate::lab::adam::{Adam, StepSize, add};
use crate::lab::dice::shuffled;
use crate::lab::samples::sigmoid;

/// After the terms come the weights that every position has.
const SCORE: usize = TERMS;
/// The lead of having the move, and the margin of any position.
const BIAS: usize = TERMS + 1;
/// The score that a weight of 1 makes a lead of 1.
const SCORE_UNIT: f32 = 100.0;
const MIN_MARGIN: f32 = 0.1;

/// It draws each observation so many times, or makes so many draws in all if that is fewer.
const PASSES: usize = 8;
const MOST_DRAWS: usize = 1 << 20;
const BATCH: usize = 1024;
const RATE: f32 = 0.04;

/// A quiet position of a game.
pub(super) struct PlayedPosition {
    pub board: Board,
    /// The search's, for the mover.
    pub score: f32,
    /// The mover's, doubled.
    pub points: u8,
}

/// A term's part in the lead and in the margin: in any phase, then how that tilts with the phase.
type TermWeights = [f32; 4];

pub(super) struct OutcomeModel {
    weights: Vec<TermWeights>,
    has_terms: bool,
    /// The margin of a usual position among those that it was fitted to, and its lead for a score of 1.
    usual_margin: f32,
    usual_slope: f32,
}

/// What a position's weights are multiplied by.
struct Inputs(Vec<(usize, TermWeights)>);

impl OutcomeModel {
    /// Without a `ridge` it has no terms.
    pub fn fit(seen: &[PlayedPosition], ridge: Option<f32>, seed: u64) -> Self {
        let mut weights = vec![[0.0; 4]; BIAS + 1];
        (weights[SCORE][0], weights[BIAS][2]) = (1.0, 1.0);
        let mut model =
            Self { weights, has_terms: ridge.is_some(), usual_margin: 0.0, usual_slope: 0.0 };
        let mut slopes = vec![[0.0; 4]; BIAS + 1];
        let mut adam = Adam::new(slopes.as_flattened().len(), 1.0);
        let steps = (PASSES * seen.len()).min(MOST_DRAWS).div_ceil(BATCH);
        let shrink = ridge.unwrap_or(0.0) * BATCH as f32 / seen.len() as f32;
        for step in 0..steps {
            for draw in step * BATCH..(step + 1) * BATCH {
                let at = shuffled(draw as u64, seen.len() as u64, seed);
                model.add_slopes(&seen[at as usize], &mut slopes);
            }
            for (slopes, weights) in slopes.iter_mut().zip(&model.weights).take(TERMS) {
                add(slopes, &weights.map(|weight| shrink * weight));
            }
            let size = StepSize { rate: RATE * (1.0 - step as f32 / steps as f32), decay: 0.0 };
            adam.step(model.weights.as_flattened_mut(), slopes.as_flattened_mut(), size);
        }
        // How steeply points rise with a small lead. Keeping its mean keeps the scale of scores.
        let steepness = mean(seen, |it| {
            let [_, margin] = model.forecast(&model.inputs(&it.board, it.score));
            1.0 / (1.0 + margin.cosh())
        });
        model.usual_margin = (1.0 / steepness - 1.0).acosh();
        let [slope, by_phase, ..] = model.weights[SCORE];
        model.usual_slope = (slope + by_phase * mean(seen, |it| tilt(&it.board))) / SCORE_UNIT;
        model
    }

    /// The mean log loss.
    pub fn loss(&self, seen: &[PlayedPosition]) -> f32 {
        mean(seen, |it| {
            let [lead, margin] = self.forecast(&self.inputs(&it.board, it.score));
            -chances(lead, margin)[usize::from(it.points)].ln()
        })
    }

    /// The score that wins as many points in a usual position as `score` does on `board`, if
    /// that is only a `share` as much more or less drawish as the games say.
    pub fn fair_score(&self, board: &Board, score: f32, share: f32) -> f32 {
        let inputs = self.inputs(board, score);
        let [lead, margin] = self.forecast(&inputs);
        // The move's worth is an error of the search's scores, not of the network's.
        let [tempo, by_phase, ..] = self.weights[BIAS];
        let lead = lead - tempo - by_phase * tilt(board);
        let margin = self.usual_margin + share * (margin - self.usual_margin);
        equivalent_lead(lead, margin, self.usual_margin) / self.usual_slope
    }

    fn inputs(&self, board: &Board, score: f32) -> Inputs {
        let (tilt, mut inputs) = (tilt(board), Vec::with_capacity(400));
        let mut push = |at, lead: f32, margin: f32| {
            inputs.push((at, [lead, lead * tilt, margin, margin * tilt]));
        };
        push(SCORE, score / SCORE_UNIT, 0.0);
        push(BIAS, 1.0, 1.0);
        if self.has_terms {
            for_each_term(board, |side, at, size| {
                push(at, if side == board.turn() { size } else { -size }, size);
            });
        }
        Inputs(inputs)
    }

    /// The lead and the margin.
    fn forecast(&self, inputs: &Inputs) -> [f32; 2] {
        let mut sums = [0.0; 4];
        for (at, sizes) in &inputs.0 {
            add(&mut sums, &[0, 1, 2, 3].map(|part| sizes[part] * self.weights[*at][part]));
        }
        [sums[0] + sums[1], (sums[2] + sums[3]).max(MIN_MARGIN)]
    }

    fn add_slopes(&self, seen: &PlayedPosition, slopes: &mut [TermWeights]) {
        let inputs = self.inputs(&seen.board, seen.score);
        let [lead, margin] = self.forecast(&inputs);
        let [loss, draw, win] = chances(lead, margin);
        let [by_lead, by_margin] = match seen.points {
            0 => [1.0 - loss, 1.0 - loss],
            2 => [win - 1.0, 1.0 - win],
            _ => {
                let [up, down] = [win, loss].map(|chance| chance * (1.0 - chance) / draw);
                [up - down, -up - down]
            }
        };
        for (at, [a, b, c, d]) in inputs.0 {
            add(&mut slopes[at], &[a * by_lead, b * by_lead, c * by_margin, d * by_margin]);
        }
    }
}

/// From -1 with bare kings to 1 with all the material.
fn tilt(board: &Board) -> f32 {
    2.0 * WdlModel::phase(board) as f32 - 1.0
}

/// Those of a loss, a draw and a win.
fn chances(lead: f32, margin: f32) -> [f32; 3] {
    let (loss, win) = (sigmoid(-lead - margin), sigmoid(lead - margin));
    [loss, 1.0 - loss - win, win].map(|chance| chance.max(1e-6))
}

/// The lead that is worth as many points with the margin `usual` as `lead` is with `margin`.
fn equivalent_lead(lead: f32, margin: f32, usual: f32) -> f32 {
    let [loss, draw, win] = chances(lead, margin);
    let half_logit = ((2.0 * win + draw) / (2.0 * loss + draw)).ln() / 2.0;
    // Wins less losses are sinh(lead) / (cosh(lead) + cosh(margin)). This solves that for the lead.
    half_logit + (usual.cosh() * half_logit.sinh()).asinh()
}

fn mean(seen: &[PlayedPosition], of: impl Fn(&PlayedPosition) -> f32 + Sync) -> f32 {
    // Summed in order, so that the threads' timing cannot change it.
    let values: Vec<_> =
        seen.par_iter().step_by(seen.len() / 100_000 + 1).map(|it| f64::from(of(it))).collect();
    (values.iter().sum::<f64>() / values.len() as f64) as f32
}
