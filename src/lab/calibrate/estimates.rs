//! How near the estimate of a rating comes, on games that it was not fitted to.

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::entrant::Entrant;
use crate::lab::Result;
use crate::lab::human::{Corpus, Decision, Half};
use crate::levels::{PHASES, Performance, evidence};

/// The games behind each estimate, and the error that counts as near.
const GAMES: usize = 10;
const NEAR: i32 = 250;

/// Estimates ratings from so many games, ten of about the same rating at a time.
pub fn check_estimates(
    corpus: &Corpus,
    games: usize,
    nodes: u64,
    seed: u64,
    progress: &ProgressBar,
) -> Result<String> {
    let sample = corpus.sample(Half::Check, games, seed);
    progress.set_length((sample.len() / GAMES) as u64);
    let check = |games: &[Vec<Decision>]| {
        let (mut judge, mut performance) = (Entrant::own(nodes, seed)?, Performance::default());
        for decision in games.iter().flatten() {
            let (game, played) = decision.in_game();
            let loss = judge.losses(&game, &[played])?[0];
            performance.add(game.position(), evidence(game.position(), game.moves(), played, loss));
        }
        progress.inc(1);
        let rating = games.iter().map(|moves| moves[0].rating()).sum::<i32>() / GAMES as i32;
        let [estimate, low, high] = performance.rating(0..PHASES.len()).unwrap_or_default();
        Ok([(estimate - rating).abs() <= NEAR, (low..=high).contains(&rating)])
    };
    let checks: Vec<_> = sample.par_chunks_exact(GAMES).map(check).collect::<Result<_>>()?;
    let [near, held] = [0, 1].map(|kind| checks.iter().filter(|it| it[kind]).count());
    let all = checks.len();
    Ok(format!(
        "of {all} estimates, {near} are within {NEAR}, and {held} intervals hold the rating\n"
    ))
}
