//! Fitting the win/draw/loss model to a network's own games.

use rayon::prelude::*;

use super::games::PlayedGame;
use super::{LabError, Result};
use crate::cpu::SCALAR;
use crate::eval::WdlModel;

/// Beyond this a score wins whatever the model.
const MAX_SCORE: i32 = 1200;
const FEWEST_DECISIVE_GAMES: usize = 50;

/// A score, and what came of it.
pub(super) struct Observation {
    pub score: i32,
    pub phase: f64,
    /// The mover's points, doubled.
    pub points: u8,
}

/// The model under which the results of `games` are most likely.
pub(super) fn fit(games: &[PlayedGame]) -> Result<WdlModel> {
    match games.iter().filter(|game| game.result != 1).count() {
        decisive @ ..FEWEST_DECISIVE_GAMES => Err(LabError::TooFewWins(decisive)),
        _ => Ok(most_likely(&games.iter().flat_map(observe).collect::<Vec<_>>())),
    }
}

fn observe(game: &PlayedGame) -> impl Iterator<Item = Observation> {
    let observations = game.moves.iter().scan(game.start, |board, played| {
        let points = board.turn().fold_wb(game.result, 2 - game.result);
        let observation = played.score.map(|score| Observation {
            score: score.into(),
            phase: WdlModel::phase(board),
            points,
        });
        *board = board.play(SCALAR, played.mv);
        Some(observation)
    });
    observations.flatten().filter(|observation| observation.score.abs() <= MAX_SCORE)
}

/// Nudges one of the four numbers at a time, in ever smaller steps, while that helps.
pub(super) fn most_likely(observations: &[Observation]) -> WdlModel {
    let model = |[a, b, c, d]: [u16; 4]| WdlModel { half_won: [a, b], spread: [c, d] };
    let surprise =
        |numbers| observations.par_iter().map(|seen| seen.surprise(&model(numbers))).sum::<f64>();
    let mut numbers = [200, 200, 100, 100];
    let mut least = surprise(numbers);
    for step in [32, 8, 2, 1] {
        let mut before = f64::INFINITY;
        while least < before {
            before = least;
            for (index, change) in (0..4).flat_map(|index| [(index, step), (index, -step)]) {
                let mut tried = numbers;
                tried[index] = tried[index].saturating_add_signed(change).max(1);
                let found = surprise(tried);
                if found < least {
                    (numbers, least) = (tried, found);
                }
            }
        }
    }
    model(numbers)
}

impl Observation {
    fn surprise(&self, model: &WdlModel) -> f64 {
        let [win, loss] =
            [self.score, -self.score].map(|score| model.win_chance(score, self.phase));
        -[loss, 1.0 - win - loss, win][usize::from(self.points)].max(1e-9).ln()
    }
}
