//! The steps of `jadoube lab` that make and measure the levels of the strength limit.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;

use indicatif::ProgressFinish;

use super::{Error, Result, terminal};
use crate::formats::replace::{Replacement, replace};
use crate::formats::text::Encoding;
use crate::lab::calibrate::{Calibration, Entrant, levels_source};
use crate::lab::human::{Corpus, Fit, measure_agreement};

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

#[derive(clap::Subcommand)]
pub enum HumanStep {
    /// Fit the model of which moves people consider
    Fit {
        #[command(flatten)]
        games: CorpusArgs,
        /// Passes over the games
        #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..=100))]
        epochs: u32,
        /// Where to write it: src/engine/strength/model/default.human
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Measure how often an engine at the mover's rating plays the move of a held-out game
    Match {
        #[command(flatten)]
        games: CorpusArgs,
        /// A UCI engine to ask instead of this one
        #[arg(long, value_name = "PROGRAM")]
        engine: Option<PathBuf>,
        /// That engine's nodes a move
        #[arg(long, default_value_t = 20_000, requires = "engine")]
        nodes: u64,
        /// How many positions to ask about
        #[arg(long, default_value = "10000")]
        positions: NonZero<usize>,
        /// Only movers of at least this rating
        #[arg(long, value_name = "ELO", default_value_t = 1000)]
        from: i32,
        /// Only movers below this rating
        #[arg(long, value_name = "ELO", default_value_t = 2000)]
        to: i32,
    },
}

#[derive(clap::Args)]
pub struct CorpusArgs {
    /// Rated games as Lichess exports them, in PGN that may be gzipped
    #[arg(value_name = "GAMES")]
    pgn: PathBuf,
    /// Use at most this many games; every twentieth is kept out of the fit
    #[arg(long, default_value_t = 500_000)]
    games: usize,
    /// Fixes every random choice
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn human(step: HumanStep, encoding: Option<Encoding>) -> Result {
    let bar = terminal::progress_bar(Some(0)).with_finish(ProgressFinish::AndClear);
    match step {
        HumanStep::Fit { games: CorpusArgs { pgn, games, seed }, epochs, output } => {
            if same_file::is_same_file(&pgn, &output).unwrap_or(false) {
                return Err(Error::usage(
                    "the model would replace the games: give -o another name",
                ));
            }
            // A path that cannot be written should not cost a whole fit.
            Replacement::create(&output).map_err(|error| Error::file(&output, error))?;
            let report = |quality| bar.suspend(|| drop(writeln!(io::stderr(), "{quality}")));
            let model =
                Fit { epochs, seed }.run(&Corpus::read(&pgn, encoding, games)?, &bar, report);
            replace(&output, &model).map_err(|error| Error::file(&output, error))
        }
        HumanStep::Match { games, engine, nodes, positions, from, to } => {
            let CorpusArgs { pgn, games, seed } = games;
            let external = engine.map(|program| Entrant::external(&program, nodes));
            let mut engine = external.unwrap_or_else(|| Entrant::own(seed))?;
            let corpus = Corpus::read(&pgn, encoding, games)?;
            let found =
                measure_agreement(&mut engine, &corpus, from..to, positions.get(), seed, &bar)?;
            bar.finish_and_clear();
            Ok(writeln!(io::stdout(), "{found}")?)
        }
    }
}
