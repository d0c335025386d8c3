//! How like people an engine plays in their positions, when it is set to the mover's rating.

use std::collections::BTreeMap;
use std::ops::Range;

use indicatif::ProgressBar;

use super::entrant::Entrant;
use crate::coach::judge::Judgement;
use crate::lab::human::{Corpus, Half};
use crate::lab::{LabError, Result};
use crate::levels::{PHASES, phase};

/// Results are given for each band of so many rating points.
const BAND: i32 = 200;

#[derive(Default)]
struct LossCounts {
    asked: u32,
    same: u32,
    /// The engine's and the people's: the sum of the losses, then the count of each judgement.
    errors: [[f64; 4]; 2],
}

/// Asks `engine` for its move in so many held-out positions. Gives how often it is the person's
/// and, if there is a judge, how much the two lose: by rating, by phase, and in all.
pub fn measure_likeness(
    (mut engine, mut judge): (Entrant, Option<Entrant>),
    corpus: &Corpus,
    ratings: Range<i32>,
    positions: usize,
    seed: u64,
    progress: &ProgressBar,
) -> Result<String> {
    let mut sample: Vec<_> = corpus.players(Half::Check).flatten().collect();
    sample.retain(|decision| ratings.contains(&decision.rating()));
    if sample.is_empty() {
        let Range { start, end } = ratings;
        return Err(LabError::levels(format!("no held-out player is rated from {start} to {end}")));
    }
    fastrand::Rng::with_seed(seed).shuffle(&mut sample);
    sample.truncate(positions);
    progress.set_length(sample.len() as u64);

    let mut rows = BTreeMap::<_, LossCounts>::new();
    for decision in progress.wrap_iter(sample.into_iter()) {
        let (game, played) = decision.in_game();
        let moves = [engine.choose(&game, decision.rating())?, played];
        let losses = judge.as_mut().map(|judge| judge.losses(&game, &moves)).transpose()?;
        let (band, phase) = (decision.rating() / BAND * BAND, phase(game.position()));
        let by_band = (0, band, format!("{band}-{}", band + BAND - 1));
        let by_phase = (1, phase as i32, PHASES[phase].to_lowercase());
        for row in [by_band, by_phase, (2, 0, "all".to_owned())] {
            let tally = rows.entry(row).or_default();
            tally.asked += 1;
            tally.same += u32::from(moves[0] == played);
            for (errors, &loss) in tally.errors.iter_mut().zip(losses.iter().flatten()) {
                errors[0] += loss;
                Judgement::of(loss).inspect(|&judgement| errors[1 + judgement as usize] += 1.0);
            }
        }
    }
    let line = |((.., name), tally): ((i32, i32, String), LossCounts)| {
        format!("{name}: {}\n", tally.text(judge.is_some()))
    };
    Ok(rows.into_iter().map(line).collect())
}

impl LossCounts {
    fn text(&self, is_judged: bool) -> String {
        let (asked, share) = (self.asked, f64::from(self.same) / f64::from(self.asked));
        let (percent, margin) =
            (100.0 * share, 196.0 * (share * (1.0 - share) / f64::from(asked)).sqrt());
        let mut text = format!("{percent:.1}% +/- {margin:.1} of {asked} positions");
        for (who, errors) in ["engine", "people"].iter().zip(self.errors).filter(|_| is_judged) {
            let [loss, slips @ ..] = errors.map(|sum| sum / f64::from(asked));
            let [a, b, c] = slips.map(|share| 100.0 * share);
            text += &format!("\n  {who}: loss {loss:.2}, ?! {a:.1}%, ? {b:.1}%, ?? {c:.1}%");
        }
        text
    }
}
