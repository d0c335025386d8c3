//! How often an engine, set to the mover's rating, plays the move that the person played.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use indicatif::ProgressBar;

use super::corpus::{Corpus, decisions};
use crate::lab::calibrate::Entrant;
use crate::lab::{LabError, Result};
use crate::rules::Game;

/// Results are given for each band of so many rating points.
const BAND: i32 = 200;
/// The first ten moves, where a book alone would agree often.
const OPENING_PLIES: usize = 20;

/// The share of moves that were the same, by rating.
#[derive(Debug, Default)]
pub struct Agreement {
    bands: BTreeMap<i32, Hits>,
    after_opening: Hits,
    all: Hits,
}

#[derive(Debug, Default)]
struct Hits {
    same: u32,
    asked: u32,
}

/// Asks `engine` for its move in so many positions, drawn from the games kept out of the fit.
pub fn measure_agreement(
    engine: &mut Entrant,
    corpus: &Corpus,
    ratings: Range<i32>,
    positions: usize,
    seed: u64,
    progress: &ProgressBar,
) -> Result<Agreement> {
    let mut sample = decisions(&corpus.held_out);
    sample.retain(|decision| ratings.contains(&decision.rating()));
    if sample.is_empty() {
        let Range { start, end } = ratings;
        return Err(LabError::levels(format!("no held-out player is rated from {start} to {end}")));
    }
    fastrand::Rng::with_seed(seed).shuffle(&mut sample);
    sample.truncate(positions);
    progress.set_length(sample.len() as u64);

    let mut agreement = Agreement::default();
    for decision in progress.wrap_iter(sample.into_iter()) {
        let mut game = Game::new();
        let mut history = decision.history().iter().flatten();
        history.try_for_each(|&mv| game.push(mv)).map_err(LabError::levels)?;
        engine.set_rating(decision.rating(), None)?;
        let same = engine.choose(&game)?.0 == decision.outcome().1.to_uci(false);

        let Agreement { bands, after_opening, all } = &mut agreement;
        let band = bands.entry(decision.rating() / BAND * BAND).or_default();
        let late = (decision.ply >= OPENING_PLIES).then_some(after_opening);
        for hits in [band, all].into_iter().chain(late) {
            hits.same += u32::from(same);
            hits.asked += 1;
        }
    }
    Ok(agreement)
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (lowest, hits) in &self.bands {
            writeln!(f, "{lowest}-{}: {hits}", lowest + BAND - 1)?;
        }
        if self.after_opening.asked > 0 {
            writeln!(f, "after move {}: {}", OPENING_PLIES / 2, self.after_opening)?;
        }
        write!(f, "all: {}", self.all)
    }
}

impl fmt::Display for Hits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (asked, share) = (self.asked, f64::from(self.same) / f64::from(self.asked));
        let margin = 1.96 * (share * (1.0 - share) / f64::from(asked)).sqrt();
        write!(f, "{:.1}% +/- {:.1} of {asked} positions", 100.0 * share, 100.0 * margin)
    }
}
