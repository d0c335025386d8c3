//! `jadoube lab calibrate`: finds the effort that plays at each rating of the strength limit.
//!
//! Three ratings are matched against Stockfish at the same `UCI_Elo`. Each of the others is set
//! against the nearest level already found, so as to score what the gap between them predicts.

mod players;

use std::f64::consts::LN_10;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::{Error, Result};
use crate::engine::strength::{MAX_EFFORT, effort_at};
use crate::engine::{Clock, Starts};
use players::{Player, play};

#[derive(clap::Args)]
pub struct Args {
    /// Level positions to start from, as EPD
    #[arg(value_name = "OPENINGS")]
    starts: PathBuf,
    /// The Stockfish program
    #[arg(long, value_name = "PROGRAM", default_value = "stockfish")]
    stockfish: PathBuf,
    /// Play this many times the usual number of games
    #[arg(long, value_name = "X", default_value_t = 1.0)]
    scale: f64,
    /// Write the table here instead of printing it: src/engine/strength/levels.rs
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy)]
enum Rival {
    /// With this many milliseconds, and a hundredth of that for each move. A low setting chooses
    /// its move at a low depth, so a shorter clock changes little.
    Stockfish(u64),
    /// Our own level of the step before.
    Previous,
}

/// A rating, who it is measured against, and in how many games.
type Step = (i32, Rival, u32);

/// Two sequences of about equal cost, one for each of two cores.
const LANES: [&[Step]; 2] = [
    &[(2500, Rival::Stockfish(3000), 36), (2900, Rival::Previous, 30)],
    &[
        (2000, Rival::Stockfish(1500), 48),
        (1500, Rival::Stockfish(1000), 56),
        (1100, Rival::Previous, 300),
        (750, Rival::Previous, 400),
        (400, Rival::Previous, 400),
    ],
];

/// A low guess, which makes the steps of the search large enough.
const ELO_PER_EFFORT: f64 = 3.5;

pub fn run(args: Args) -> Result {
    let openings = Starts::read(&args.starts).map_err(Error::new)?;
    let found = std::thread::scope(|scope| {
        let lanes = LANES.map(|steps| scope.spawn(|| measure(steps, &args, &openings)));
        lanes
            .into_iter()
            .map(|lane| lane.join().expect("a lane panicked"))
            .collect::<Result<Vec<_>>>()
    })?;
    let mut levels = found.concat();
    levels.sort_unstable();
    if !levels.is_sorted_by(|lower, higher| lower.1 < higher.1) {
        return Err(Error::new(format!("{levels:?} is out of order: try a larger --scale")));
    }
    let rows: String = levels.iter().map(|level| format!("    {level:?},\n")).collect();
    let table = format!(
        "//! Written by `jadoube lab calibrate`.\n\n\
         /// Ratings, each with the effort that plays at it.\n\
         #[rustfmt::skip]\n\
         pub const LEVELS: [(i32, i32); {}] = [\n{rows}];\n",
        levels.len()
    );
    match &args.output {
        Some(path) => crate::formats::replace::replace(path, table.as_bytes())
            .map_err(|e| Error::file(path, e)),
        None => Ok(io::stdout().write_all(table.as_bytes())?),
    }
}

fn measure(steps: &[Step], args: &Args, openings: &Starts) -> Result<Vec<(i32, i32)>> {
    let mut levels: Vec<(i32, i32)> = Vec::new();
    for &(elo, rival, games) in steps {
        let (rival_elo, mut rival) = match (rival, levels.last()) {
            (Rival::Previous, Some(&(elo, effort))) => (elo, Player::own(effort)?),
            (Rival::Previous, None) => unreachable!("a lane starts with Stockfish"),
            (Rival::Stockfish(ms), _) => {
                let time = Duration::from_millis(ms);
                (
                    elo,
                    Player::stockfish(
                        &args.stockfish,
                        elo,
                        Clock::new(time).increment(time / 100),
                    )?,
                )
            }
        };
        let games = (f64::from(games) * args.scale).max(2.0) as u32;
        let wanted = 1.0 / (1.0 + 10f64.powf(f64::from(rival_elo - elo) / 400.0));
        let (effort, scored) = find_effort(effort_at(elo), wanted, games, &mut rival, openings)?;
        let margin = 1.96 / (points_per_elo(wanted) * f64::from(games) * LN_10 / 400.0).sqrt();
        writeln!(
            io::stderr(),
            "{elo} +/- {margin:.0}: effort {effort}, scoring {scored:.2} of a wanted {wanted:.2} \
             in {games} games against {rival} at {rival_elo}"
        )?;
        levels.push((elo, effort));
    }
    Ok(levels)
}

/// The slope of the Elo curve where it gives `score`.
fn points_per_elo(score: f64) -> f64 {
    score * (1.0 - score) * LN_10 / 400.0
}

/// Robbins-Monro: after each game the effort moves against the surprise, in shrinking steps.
/// Returns the effort that scores `wanted`, and the mean score on the way there.
fn find_effort(
    guess: i32,
    wanted: f64,
    games: u32,
    rival: &mut Player,
    openings: &Starts,
) -> Result<(i32, f64)> {
    let gain = 1.0 / (points_per_elo(wanted) * ELO_PER_EFFORT);
    let (mut effort, mut total) = (f64::from(guess), 0.0);
    let mut rng = fastrand::Rng::new();
    for round in 0..games {
        let mut us = Player::own(effort.round() as i32)?;
        let opening = &openings.draw(&mut rng).map_err(Error::new)?;
        let score = match round % 2 {
            0 => play(opening, [&mut us, rival])?,
            _ => 1.0 - play(opening, [rival, &mut us])?,
        };
        total += score;
        effort += gain / f64::from(round + 4) * (wanted - score);
        effort = effort.clamp(0.0, MAX_EFFORT.into());
    }
    Ok((effort.round() as i32, total / f64::from(games)))
}
