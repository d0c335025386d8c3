//! Tuning the search's numbers all together, by simultaneous perturbation (SPSA).
//!
//! Each pair of games is between two mirror images: every tunable is nudged up for one player and
//! down for the other, at random. Then all of them move a little towards the winner.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use fastrand::Rng;

use super::dice::scramble;
use super::player::NodePlayer;
use super::referee::{Adjudication, Referee};
use super::{LabError, Monitor, OpeningSet, Result};
use crate::eval::Network;
use crate::search::{Tunable, Tunables};

/// The size of a nudge, in a tunable's steps. Few games need a large one to show anything.
const NUDGE: f64 = 2.0;
/// The share of a nudge that one more win than losses keeps. It falls to a half by the end.
const RATE: f64 = 0.012;
/// Games at fixed nodes say nothing about the tunables whose names begin so.
const OF_THE_CLOCK: &str = "time_";

/// The settings of a tuning run.
pub struct Spsa<'a> {
    /// Plays both sides.
    pub network: Arc<Network>,
    /// The nodes of each move. The limit is hard, as a soft one would reward long iterations.
    pub nodes: u32,
    /// Where games start.
    pub openings: &'a OpeningSet,
    /// The tunables to tune, or none for all. A name that ends in `*` stands for all that begin so.
    pub only: &'a [String],
}

/// The tunables, with the values that they have come to.
#[derive(Clone, Debug)]
pub struct Tuned {
    games: u64,
    values: Vec<(Tunable, f64)>,
}

impl Spsa<'_> {
    /// Plays so many games. `report` hears the values after each tenth of them but the last.
    pub fn run(
        &self,
        games: u64,
        monitor: Monitor,
        report: &(dyn Fn(&Tuned) + Sync),
    ) -> Result<Tuned> {
        let (start, pairs) = (Tuned::of(self.only)?, games.div_ceil(2));
        self.openings.warn_if_lopsided(
            &self.network,
            Adjudication::USUAL.lopsided,
            monitor.warn,
        )?;
        let bar = (monitor.bar)("playing", 2 * pairs);
        let progress = |tuned: &Tuned| {
            bar.inc(2);
            if tuned.games < 2 * pairs && tuned.games.is_multiple_of(2 * pairs.div_ceil(10)) {
                bar.suspend(|| report(tuned));
            }
        };
        let judge = || {
            let player = || NodePlayer::exact(&self.network, self.nodes);
            let mut players = [player()?, player()?];
            Ok(move |rivals: [Tuned; 2], dice: &mut Rng| {
                for (player, rival) in players.iter_mut().zip(rivals) {
                    player.set_tunables(rival.tunables());
                }
                play_pair(&mut players, self.openings, dice)
            })
        };
        climb(start, pairs, fastrand::u64(..), judge, progress)
    }
}

/// SPSA itself. Each thread makes a `judge`, which gives the first rival's wins less its losses.
fn climb<Judge: FnMut([Tuned; 2], &mut Rng) -> f64>(
    start: Tuned,
    pairs: u64,
    seed: u64,
    judge: impl Fn() -> Result<Judge> + Sync,
    progress: impl Fn(&Tuned) + Sync,
) -> Result<Tuned> {
    let (tuned, begun) = (Mutex::new(start), AtomicU64::new(0));
    let lock = || tuned.lock().unwrap_or_else(PoisonError::into_inner);
    let work = |_: rayon::BroadcastContext| {
        let mut judge = judge()?;
        while let number = begun.fetch_add(1, Relaxed)
            && number < pairs
        {
            let (centre, mut dice) = (lock().clone(), Rng::with_seed(scramble(seed ^ number)));
            let signs: Vec<_> = centre.values.iter().map(|_| dice.bool()).collect();
            let lead = judge([1.0, -1.0].map(|times| centre.nudged(&signs, times)), &mut dice);
            let rate = RATE * (1.0 - number as f64 / (2 * pairs) as f64);
            let mut tuned = lock();
            *tuned = Tuned { games: tuned.games + 2, ..tuned.nudged(&signs, rate * lead) };
            progress(&tuned);
        }
        Ok(())
    };
    rayon::broadcast(work).into_iter().collect::<Result<()>>()?;
    Ok(lock().clone())
}

/// The first player's wins less its losses.
fn play_pair(players: &mut [NodePlayer; 2], openings: &OpeningSet, dice: &mut Rng) -> f64 {
    loop {
        let Some(start) = openings.try_pick(openings.usual_variety(), dice) else { continue };
        let referee = Referee { drop_lopsided: true, ..Referee::MATCH };
        let Some(game) = referee.play(start, players) else { continue };
        players.reverse();
        let reverse = Referee::MATCH.play(start, players);
        players.reverse();
        if let Some(reverse) = reverse {
            return f64::from(game.opener_result()) - f64::from(reverse.opener_result());
        }
    }
}

impl Tuned {
    /// The tunables that `only` names, at their defaults.
    fn of(only: &[String]) -> Result<Self> {
        let names = |pattern: &String, tunable: &Tunable| {
            let start = pattern.strip_suffix('*');
            start.map_or(tunable.name == pattern, |start| tunable.name.starts_with(start))
        };
        let open = Tunables::ALL.iter().filter(|tunable| !tunable.name.starts_with(OF_THE_CLOCK));
        if let Some(stray) = only.iter().find(|name| !open.clone().any(|one| names(name, one))) {
            return Err(LabError::NotTunable(stray.clone()));
        }
        let chosen = open.filter(|one| only.is_empty() || only.iter().any(|name| names(name, one)));
        Ok(Self { games: 0, values: chosen.map(|&one| (one, one.default.into())).collect() })
    }

    /// Moved by so many `times` a nudge: up where `signs` is true, and down elsewhere.
    fn nudged(&self, signs: &[bool], times: f64) -> Self {
        let nudged = |(&(tunable, value), &up): (&(Tunable, f64), _)| {
            let nudge = f64::from(tunable.step) * if up { NUDGE } else { -NUDGE };
            (tunable, (value + nudge * times).clamp(tunable.min.into(), tunable.max.into()))
        };
        Self { games: self.games, values: self.values.iter().zip(signs).map(nudged).collect() }
    }

    fn tunables(&self) -> Tunables {
        let mut tunables = Tunables::DEFAULT;
        for (tunable, value) in &self.values {
            tunables.set(tunable.name, value.round() as i32);
        }
        tunables
    }
}

impl fmt::Display for Tuned {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} games:", self.games)?;
        self.values
            .iter()
            .try_for_each(|(one, value)| write!(formatter, " {}={value:.0}", one.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::with_threads;

    fn tunable(name: &'static str, default: i32) -> (Tunable, f64) {
        (Tunable { name, default, min: 0, max: 1000, step: 10 }, default.into())
    }

    #[test]
    fn values_climb_towards_those_that_win() {
        let start = Tuned { games: 0, values: vec![tunable("up", 400), tunable("down", 600)] };
        // The rival that is nearer to 500 in both wins a game, but luck has as much say.
        let judge = |rivals: [Tuned; 2], dice: &mut Rng| {
            let miss =
                |rival: Tuned| rival.values.iter().map(|one| (one.1 - 500.0).powi(2)).sum::<f64>();
            let [first, second] = rivals.map(miss);
            (second - first).signum() + f64::from(dice.i8(-1..=1))
        };
        let tuned =
            with_threads(1, || climb(start, 3000, 1, || Ok(judge), |_| ())).unwrap().unwrap();
        assert!(tuned.values.iter().all(|(_, value)| (value - 500.0).abs() < 15.0), "{tuned}");
    }

    #[test]
    fn the_lead_is_the_first_players() {
        let lead = |nodes: [u32; 2]| -> f64 {
            let mut players =
                nodes.map(|nodes| NodePlayer::new(&Network::embedded(), nodes).unwrap());
            let (openings, mut dice) = (OpeningSet::default(), Rng::with_seed(1));
            (0..3).map(|_| play_pair(&mut players, &openings, &mut dice)).sum()
        };
        let leads = with_threads(1, || [[1500, 10], [10, 1500]].map(lead)).unwrap();
        assert!(leads[0] > 0.0 && leads[1] < 0.0, "{leads:?}");
    }
}
