//! Tuning the search's numbers all together, by simultaneous perturbation (SPSA).
//!
//! Each pair of games is between two mirror images: every tunable is nudged up for one player and
//! down for the other, at random. Then all of them move a little towards the winner.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fastrand::Rng;

use super::player::NodePlayer;
use super::referee::Referee;
use super::{OpeningSet, Result};
use crate::eval::Network;
use crate::search::{Tunable, Tunables};

/// The size of a nudge, in a tunable's steps. Few games need a large one to show anything.
const NUDGE: f64 = 2.0;
/// The share of a nudge that one more win than losses keeps. It falls to a half by the end.
const RATE: f64 = 0.012;

/// The settings of a tuning run.
pub struct Spsa<'a> {
    /// Plays both sides.
    pub network: Arc<Network>,
    /// The nodes of each move. The limit is hard, as a soft one would reward long iterations.
    pub nodes: u32,
    /// Where games start.
    pub openings: &'a OpeningSet,
}

/// The tunables, with the values that they have come to.
pub type Tuned = Vec<(Tunable, f64)>;

impl Spsa<'_> {
    /// Plays so many pairs of games. `report` hears the count and the values after each.
    pub fn run(&self, pairs: u64, report: &(dyn Fn(u64, &Tuned) + Sync)) -> Result<Tuned> {
        // Games at fixed nodes say nothing about the clock.
        let open = Tunables::ALL.iter().filter(|tunable| !tunable.name.starts_with("time_"));
        let tuned = Mutex::new(open.map(|&tunable| (tunable, tunable.default.into())).collect());
        let lock = || -> MutexGuard<Tuned> { tuned.lock().unwrap_or_else(PoisonError::into_inner) };
        let begun = AtomicU64::new(0);
        let play = |_: rayon::BroadcastContext| {
            let player = || NodePlayer::exact(&self.network, self.nodes);
            let (mut players, mut dice) = ([player()?, player()?], Rng::new());
            while let number = begun.fetch_add(1, Relaxed)
                && number < pairs
            {
                let centre = lock().clone();
                let nudges: Vec<_> = centre.iter().map(|(one, _)| nudge(one, &mut dice)).collect();
                for (player, sign) in players.iter_mut().zip([1.0, -1.0]) {
                    player.set_tunables(nudged(&centre, &nudges, sign));
                }
                let lead = self.play_pair(&mut players, &mut dice);
                let rate = RATE * (1.0 - number as f64 / (2 * pairs) as f64);
                let mut tuned = lock();
                shift(&mut tuned, &nudges, rate * lead);
                report(number + 1, &tuned);
            }
            Ok(())
        };
        rayon::broadcast(play).into_iter().collect::<Result<()>>()?;
        Ok(lock().clone())
    }

    /// The first player's wins less its losses.
    fn play_pair(&self, players: &mut [NodePlayer; 2], dice: &mut Rng) -> f64 {
        loop {
            let start = self.openings.pick(dice);
            let referee = Referee { reject_lopsided: true, ..Referee::MATCH };
            let Some(game) = referee.play(start, players) else { continue };
            players.reverse();
            let reverse = Referee::MATCH.play(start, players);
            players.reverse();
            if let Some(reverse) = reverse {
                return f64::from(game.opener_result()) - f64::from(reverse.opener_result());
            }
        }
    }
}

fn nudge(tunable: &Tunable, dice: &mut Rng) -> f64 {
    f64::from(tunable.step) * if dice.bool() { NUDGE } else { -NUDGE }
}

fn nudged(centre: &Tuned, nudges: &[f64], sign: f64) -> Tunables {
    let (mut values, mut tunables) = (centre.clone(), Tunables::DEFAULT);
    shift(&mut values, nudges, sign);
    for (tunable, value) in values {
        tunables.set(tunable.name, value.round() as i32);
    }
    tunables
}

fn shift(tuned: &mut Tuned, nudges: &[f64], times: f64) {
    for ((tunable, value), nudge) in tuned.iter_mut().zip(nudges) {
        *value = (*value + nudge * times).clamp(tunable.min.into(), tunable.max.into());
    }
}
