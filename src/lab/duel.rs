//! A match between two networks at fixed nodes, which needs no clock and no idle machine.

use std::sync::Arc;

use fastrand::Rng;
use rayon::prelude::*;

use super::dice::scramble;
use super::player::NodePlayer;
use super::referee::{Conditions, MAX_FRUITLESS_STARTS, Referee};
use super::{LabError, Monitor, Result};
use crate::eval::Network;

/// A match, in which each opening is played from both sides.
pub(super) struct Duel<'a> {
    /// Each with the soft limit on its nodes. The results are the first one's.
    pub contestants: [(Arc<Network>, u32); 2],
    pub conditions: Conditions<'a>,
    pub seed: u64,
}

impl Duel<'_> {
    /// Plays so many games, rounded up to whole pairs, and gives each pair's share of the points.
    pub fn run(&self, games: u64, monitor: Monitor) -> Result<Vec<f64>> {
        self.conditions.warn_if_lopsided(&self.contestants[0].0, monitor)?;
        let bar = (monitor.bar)("playing", games);
        let play = |number| Ok(f64::from(self.play_pair(number)?) / 4.0);
        (0..games.div_ceil(2)).into_par_iter().map(play).inspect(|_| bar.inc(2)).collect()
    }

    /// The first contestant's points, doubled.
    fn play_pair(&self, number: u64) -> Result<u8> {
        let Conditions { openings, variety, adjudication } = self.conditions;
        let player = |at: usize| NodePlayer::new(&self.contestants[at].0, self.contestants[at].1);
        let mut dice = Rng::with_seed(scramble(self.seed.wrapping_add(number)));
        for start in (0..MAX_FRUITLESS_STARTS).filter_map(|_| openings.try_pick(variety, &mut dice))
        {
            // Fresh players for each game, so that equal contestants play it alike.
            let play = |opener: usize, drop_lopsided| {
                let referee = Referee { adjudication, drop_lopsided, ..Referee::MATCH };
                Result::Ok(referee.play(start, &mut [player(opener)?, player(1 - opener)?]))
            };
            if let Some(game) = play(0, true)?
                && let Some(reverse) = play(1, false)?
            {
                return Ok(game.opener_result() + 2 - reverse.opener_result());
            }
        }
        Err(LabError::NoStarts)
    }
}

/// The difference in Elo, and half the width of its 95% interval, from each pair's share of points.
pub(super) fn elo(shares: &[f64]) -> (f64, f64) {
    let elo = |share: f64| -400.0 * (1.0 / share.clamp(0.001, 0.999) - 1.0).log10();
    let pairs = shares.len() as f64;
    let mean = shares.iter().sum::<f64>() / pairs;
    let error =
        1.96 * shares.iter().map(|share| (share - mean).powi(2)).sum::<f64>().sqrt() / pairs;
    (elo(mean), (elo(mean + error) - elo(mean - error)) / 2.0)
}

#[test]
fn elo_and_its_interval_follow_from_the_pairs() {
    let rounded = |(elo, margin): (f64, f64)| (elo.round(), margin.round());
    assert_eq!(rounded(elo(&[0.75; 9])), (191.0, 0.0));
    assert_eq!(rounded(elo(&[0.25, 0.75].repeat(50))), (0.0, 34.0));
}
