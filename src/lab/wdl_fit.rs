//! Fitting the win/draw/loss model to a network's own games.

use std::fmt;
use std::path::Path;

use rayon::prelude::*;

use super::games::PlayedGame;
use super::player::NodePlayer;
use super::referee::Referee;
use super::{Contestant, LabError, Monitor, OpeningSet, Result, save_network};
use crate::cpu::SCALAR;
use crate::eval::{WdlModel, Weights};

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

/// A model that has been fitted and stored.
#[derive(Debug)]
pub struct WdlFit(WdlModel);

impl fmt::Display for WdlFit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let WdlModel { half_won: [bare, full], spread: [bare_spread, full_spread] } = self.0;
        write!(
            formatter,
            "half of the games are won at {full} (spread {full_spread}) with all material, at {bare} \
             (spread {bare_spread}) with none"
        )
    }
}

/// Stores in a network's file the most likely model for so many of its games against itself.
pub fn fit_wdl(
    path: &Path,
    openings: &OpeningSet,
    games: u64,
    nodes: u32,
    monitor: Monitor,
) -> Result<WdlFit> {
    let weights = Weights::load(path).map_err(LabError::at(path))?;
    let contestant = Contestant::new(&weights, nodes);
    let bar = (monitor.bar)("playing", games);
    let play = |seed| {
        let player = NodePlayer::new(&contestant.network, contestant.nodes)?;
        let start = openings.pick(&mut fastrand::Rng::with_seed(seed));
        let game = Referee::MATCH.play(start, &mut [player]);
        bar.inc(1);
        Ok(game)
    };
    let games: Vec<_> = (0..games).into_par_iter().map(play).collect::<Result<_>>()?;
    let decisive = games.iter().flatten().filter(|game| game.result != 1).count();
    if decisive < FEWEST_DECISIVE_GAMES {
        return Err(LabError::TooFewWins(decisive));
    }
    let wdl = most_likely(&games.iter().flatten().flat_map(observe).collect::<Vec<_>>());
    save_network(path, &Weights { wdl, ..weights })?;
    Ok(WdlFit(wdl))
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
