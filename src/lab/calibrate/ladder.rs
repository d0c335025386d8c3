//! Finds the effort that plays at each rating.
//!
//! Three ratings are matched against Stockfish at the same `UCI_Elo`. Each of the others is set
//! against the nearest level already found, so as to score what the gap between them predicts.

use std::f64::consts::LN_10;
use std::fmt;
use std::path::PathBuf;

use fastrand::Rng;
use rayon::prelude::*;

use super::entrant::{Entrant, play};
use crate::engine::Starts;
use crate::engine::strength::{LEVELS, MAX_EFFORT, effort_at};
use crate::lab::{LabError, Result};

#[derive(Clone, Copy, Debug)]
enum Rival {
    /// At the same rating, with so many nodes a move. A low setting chooses its move at a low
    /// depth, so it needs few.
    Stockfish(u64),
    /// Our own level of that rating.
    Own(i32),
}

/// A rating, who it is measured against, and in how many games.
type Pairing = (i32, Rival, u32);

/// Two sequences of about equal cost, one for each of two cores.
const LANES: [&[Pairing]; 2] = [
    &[(2500, Rival::Stockfish(50_000), 40), (2900, Rival::Own(2500), 30)],
    &[
        (2000, Rival::Stockfish(20_000), 60),
        (1500, Rival::Stockfish(10_000), 80),
        (1100, Rival::Own(1500), 400),
        (750, Rival::Own(1100), 400),
        (400, Rival::Own(750), 400),
    ],
];

/// A low guess, which makes the steps of the search large enough.
const ELO_PER_EFFORT: f64 = 2.0;

/// The matches that set the levels, or check them.
pub struct Calibration {
    /// Level positions to start from, as EPD.
    pub openings: PathBuf,
    /// The Stockfish program.
    pub stockfish: PathBuf,
    /// Multiplies the number of games.
    pub scale: f64,
    /// Play the levels as they are, and adjust nothing.
    pub check: bool,
    /// The ratings to play; empty for all.
    pub only: Vec<i32>,
    /// Decides the openings and our own moves. Stockfish draws its lots by the clock.
    pub seed: u64,
}

/// One level, and how its games went.
#[derive(Clone, Copy, Debug)]
pub struct Rung {
    elo: i32,
    effort: i32,
    rival: Rival,
    games: u32,
    score: f64,
}

impl Calibration {
    /// Plays the matches, and tells `report` of each.
    pub fn run(&self, report: impl Fn(&Rung) + Sync) -> Result<Vec<Rung>> {
        let ratings = LEVELS.map(|(elo, _)| elo);
        if let Some(elo) = self.only.iter().find(|elo| !ratings.contains(elo)) {
            return Err(LabError::levels(format!("{elo} is not among the levels {ratings:?}")));
        }
        let openings = Starts::read(&self.openings).map_err(LabError::levels)?;
        let climb = |lane: &[Pairing]| {
            let mut rungs = Vec::new();
            for &pairing in lane {
                if self.only.is_empty() || self.only.contains(&pairing.0) {
                    rungs.push(self.measure(pairing, &rungs, &openings).inspect(&report)?);
                }
            }
            Ok(rungs)
        };
        Ok(LANES.into_par_iter().map(climb).collect::<Result<Vec<_>>>()?.concat())
    }

    /// Robbins-Monro: after each game the effort moves against the surprise, in shrinking steps.
    fn measure(&self, pairing: Pairing, found: &[Rung], openings: &Starts) -> Result<Rung> {
        let (elo, rival, games) = pairing;
        let mut rng = Rng::with_seed(self.seed ^ ((elo as u64) << 32));
        let mut us = Entrant::own(rng.u64(..))?;
        let (mut them, their_elo) = match rival {
            Rival::Own(their_elo) => (Entrant::own(rng.u64(..))?, their_elo),
            Rival::Stockfish(nodes) => (Entrant::external(&self.stockfish, nodes)?, elo),
        };
        them.set_rating(their_elo, effort_found(found, their_elo))?;

        let games = (f64::from(games) * self.scale).max(2.0) as u32;
        let wanted = 1.0 / (1.0 + 10f64.powf(f64::from(their_elo - elo) / 400.0));
        let gain = if self.check { 0.0 } else { 1.0 / (points_per_elo(wanted) * ELO_PER_EFFORT) };
        let (mut effort, mut points) = (f64::from(effort_at(elo)), 0.0);
        for round in 0..games {
            us.set_rating(elo, Some(effort.round() as i32))?;
            let opening = &openings.draw(&mut rng).map_err(LabError::levels)?;
            let score = match round % 2 {
                0 => play(opening, [&mut us, &mut them])?,
                _ => 1.0 - play(opening, [&mut them, &mut us])?,
            };
            points += score;
            effort += gain / f64::from(round + 10) * (wanted - score);
            effort = effort.clamp(0.0, MAX_EFFORT.into());
        }
        Ok(Rung {
            elo,
            effort: effort.round() as i32,
            rival,
            games,
            score: points / f64::from(games),
        })
    }
}

fn effort_found(rungs: &[Rung], elo: i32) -> Option<i32> {
    rungs.iter().find(|rung| rung.elo == elo).map(|rung| rung.effort)
}

/// The slope of the Elo curve where it gives `score`.
fn points_per_elo(score: f64) -> f64 {
    score * (1.0 - score) * LN_10 / 400.0
}

/// The text of `src/engine/strength/levels.rs`. A level that was not played keeps its effort.
pub fn levels_source(rungs: &[Rung]) -> Result<String> {
    let levels = LEVELS.map(|(elo, effort)| (elo, effort_found(rungs, elo).unwrap_or(effort)));
    if !levels.is_sorted_by(|lower, higher| lower.1 < higher.1) {
        return Err(LabError::levels(format!("{levels:?} is out of order: try a larger --scale")));
    }
    let rows: String = levels.iter().map(|level| format!("    {level:?},\n")).collect();
    Ok(format!(
        "//! Written by `jadoube lab calibrate`.\n\n\
         /// Ratings, each with the effort that plays at it.\n\
         #[rustfmt::skip]\n\
         pub const LEVELS: [(i32, i32); {}] = [\n{rows}];\n",
        levels.len()
    ))
}

impl fmt::Display for Rung {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { elo, effort, rival, games, score } = *self;
        // A clean sweep would be infinitely many Elo.
        let half_point = 0.5 / f64::from(games);
        let share = score.clamp(half_point, 1.0 - half_point);
        let lead = 400.0 * (share / (1.0 - share)).log10();
        let margin = 1.96 / (points_per_elo(share) * f64::from(games) * LN_10 / 400.0).sqrt();
        write!(f, "{elo}: effort {effort}, scoring {score:.2} ({lead:+.0} +/- {margin:.0} Elo) ")?;
        match rival {
            Rival::Stockfish(_) => write!(f, "in {games} games against Stockfish at {elo}"),
            Rival::Own(other) => write!(f, "in {games} games against Jadoube at {other}"),
        }
    }
}

#[test]
fn the_committed_table_is_what_a_calibration_writes() {
    let committed = include_str!("../../engine/strength/levels.rs");
    assert!(levels_source(&[]).unwrap().lines().eq(committed.lines()));
    let too_strong = Rung { elo: 400, effort: 999, rival: Rival::Own(750), games: 2, score: 0.0 };
    assert!(levels_source(&[too_strong]).unwrap_err().to_string().contains("out of order"));
}
