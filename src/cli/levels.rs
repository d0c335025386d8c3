//! The steps of `jadoube lab` that make and measure the levels of the strength limit.

use std::io::{self, Write};
use std::path::PathBuf;

use super::{Error, Result};
use crate::formats::replace::replace;
use crate::lab::calibrate::{Calibration, levels_source};

#[derive(clap::Args)]
pub struct CalibrateArgs {
    /// Level positions to start from, as EPD
    #[arg(value_name = "OPENINGS")]
    starts: PathBuf,
    /// The Stockfish program
    #[arg(long, value_name = "PROGRAM", default_value = "stockfish")]
    stockfish: PathBuf,
    /// Play this many times the usual number of games
    #[arg(long, value_name = "X", default_value_t = 1.0)]
    scale: f64,
    /// Play only these levels, separated by commas
    #[arg(long, value_name = "ELO", value_delimiter = ',')]
    only: Vec<i32>,
    /// Measure the levels as they are, and write no table
    #[arg(long, conflicts_with = "output")]
    check: bool,
    /// Fixes the openings and Jadoube's choices
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Write the table here instead of printing it: src/engine/strength/levels.rs
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn calibrate(args: CalibrateArgs) -> Result {
    let CalibrateArgs { starts, stockfish, scale, only, check, seed, output } = args;
    let calibration = Calibration { openings: starts, stockfish, scale, check, only, seed };
    let rungs = calibration.run(|rung| drop(writeln!(io::stderr(), "{rung}")))?;
    match output {
        _ if check => Ok(()),
        Some(path) => {
            replace(&path, levels_source(&rungs)?.as_bytes()).map_err(|e| Error::file(&path, e))
        }
        None => Ok(write!(io::stdout(), "{}", levels_source(&rungs)?)?),
    }
}
