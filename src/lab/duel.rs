//! A match between two networks at fixed nodes, which needs no clock and no idle machine.

use std::fmt;
use std::sync::Arc;

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::games::PlayedGame;
use super::player::NodePlayer;
use super::referee::Referee;
use super::{OpeningSet, Result};
use crate::eval::Network;
use crate::search::Tunables;

/// One side of a match.
#[derive(Clone)]
pub struct Contestant {
    /// Its evaluation.
    pub network: Arc<Network>,
    /// The soft limit on a move's nodes.
    pub nodes: u32,
    /// Its search's margins.
    pub tunables: Tunables,
}

/// A match, in which each opening is played from both sides.
pub struct Duel<'a> {
    /// The results are the first one's.
    pub contestants: [Contestant; 2],
    /// Where games start.
    pub openings: &'a OpeningSet,
    /// Fixes the choice of openings.
    pub seed: u64,
}

impl Duel<'_> {
    /// Plays so many pairs of games.
    pub fn run(&self, pairs: u64, bar: &ProgressBar) -> Result<Standing> {
        let mut standing = Standing::default();
        for [first, second] in self.play_pairs(pairs, bar)? {
            standing.pairs[usize::from(first.opener_result() + 2 - second.opener_result())] += 1;
        }
        Ok(standing)
    }

    /// In each pair, the first contestant opens the first game.
    pub(super) fn play_pairs(&self, pairs: u64, bar: &ProgressBar) -> Result<Vec<[PlayedGame; 2]>> {
        let play_pair = |number: u64| {
            let [first, second] = &self.contestants;
            let mut dice = fastrand::Rng::with_seed(self.seed.rotate_left(32) ^ number);
            loop {
                let start = self.openings.pick(&mut dice);
                // Fresh players for each game, so that equal contestants play it alike.
                let play = |opener: &Contestant, other: &Contestant, reject_lopsided| {
                    let referee = Referee { reject_lopsided, ..Referee::MATCH };
                    Ok(referee.play(start, &mut [opener.player()?, other.player()?]))
                };
                if let Some(game) = play(first, second, true)?
                    && let Some(reverse) = play(second, first, false)?
                {
                    bar.inc(2);
                    return Ok([game, reverse]);
                }
            }
        };
        (0..pairs).into_par_iter().map(play_pair).collect()
    }
}

impl Contestant {
    fn player(&self) -> Result<NodePlayer> {
        let mut player = NodePlayer::new(&self.network, self.nodes)?;
        player.set_tunables(self.tunables);
        Ok(player)
    }
}

/// The result of a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    /// How many pairs of games scored 0, 1/2, 1, 3/2 and 2 points.
    pub pairs: [u64; 5],
}

impl Standing {
    /// The games played.
    pub fn games(&self) -> u64 {
        2 * self.pairs.iter().sum::<u64>()
    }

    /// The share of the points.
    pub fn score(&self) -> f64 {
        self.mean_of(|score| score)
    }

    /// The difference in Elo, and half the width of its 95% interval.
    pub fn elo(&self) -> (f64, f64) {
        let elo = |score: f64| -400.0 * (1.0 / score.clamp(0.001, 0.999) - 1.0).log10();
        let mean = self.score();
        let error = 1.96
            * (self.mean_of(|score| (score - mean).powi(2)) * 2.0 / self.games() as f64).sqrt();
        (elo(mean), (elo(mean + error) - elo(mean - error)) / 2.0)
    }

    fn mean_of(&self, value: impl Fn(f64) -> f64) -> f64 {
        let weighted = (0..)
            .zip(self.pairs)
            .map(|(points, count)| value(f64::from(points) / 4.0) * count as f64);
        weighted.sum::<f64>() * 2.0 / self.games() as f64
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ((elo, margin), games) = (self.elo(), self.games());
        write!(formatter, "{elo:+.0} +/- {margin:.0} Elo in {games} games, pairs {:?}", self.pairs)
    }
}
