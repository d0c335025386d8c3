//! A match between two networks at fixed nodes, which needs no clock and no idle machine.

use std::fmt;
use std::sync::Arc;

use fastrand::Rng;
use rayon::prelude::*;

use super::dice::scramble;
use super::player::NodePlayer;
use super::referee::{Conditions, MAX_FRUITLESS_STARTS, Referee};
use super::{LabError, Monitor, OpeningSet, Result};
use crate::eval::{Network, Weights};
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

impl Contestant {
    /// With the search as it ships.
    pub fn new(weights: &Weights, nodes: u32) -> Self {
        Self { network: Arc::new(Network::new(weights)), nodes, tunables: Tunables::DEFAULT }
    }

    fn player(&self) -> Result<NodePlayer> {
        let mut player = NodePlayer::new(&self.network, self.nodes)?;
        player.set_tunables(self.tunables);
        Ok(player)
    }
}

/// A match, in which each opening is played from both sides.
pub struct Duel<'a> {
    /// The results are the first one's.
    pub(super) contestants: [Contestant; 2],
    pub(super) conditions: Conditions<'a>,
    pub(super) seed: u64,
}

impl<'a> Duel<'a> {
    /// Under the usual conditions. The `seed` fixes the choice of openings.
    pub fn new(contestants: [Contestant; 2], openings: &'a OpeningSet, seed: u64) -> Self {
        Self { contestants, conditions: Conditions::usual(openings), seed: scramble(seed) }
    }

    /// Plays so many games, rounded up to whole pairs.
    pub fn run(&self, games: u64, monitor: Monitor) -> Result<Standing> {
        self.conditions.warn_if_lopsided(&self.contestants[0].network, monitor)?;
        let (pairs, bar) = (games.div_ceil(2), (monitor.bar)("playing", games));
        let play = |number| self.play_pair(number).inspect(|_| bar.inc(2));
        let mut standing = Standing::default();
        for points in (0..pairs).into_par_iter().map(play).collect::<Result<Vec<_>>>()? {
            standing.pairs[usize::from(points)] += 1;
        }
        Ok(standing)
    }

    /// The first contestant's points, doubled.
    fn play_pair(&self, number: u64) -> Result<u8> {
        let Conditions { openings, variety, adjudication } = self.conditions;
        let [first, second] = &self.contestants;
        let mut dice = Rng::with_seed(scramble(self.seed.wrapping_add(number)));
        for start in (0..MAX_FRUITLESS_STARTS).filter_map(|_| openings.try_pick(variety, &mut dice))
        {
            // Fresh players for each game, so that equal contestants play it alike.
            let play = |opener: &Contestant, other: &Contestant, drop_lopsided| {
                let referee = Referee { adjudication, drop_lopsided, ..Referee::MATCH };
                Result::Ok(referee.play(start, &mut [opener.player()?, other.player()?]))
            };
            if let Some(game) = play(first, second, true)?
                && let Some(reverse) = play(second, first, false)?
            {
                return Ok(game.opener_result() + 2 - reverse.opener_result());
            }
        }
        Err(LabError::NoStarts)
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
