//! The steps of `jadoube lab` that make and measure the levels of the strength limit.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressFinish};

use super::{Error, Result, terminal};
use crate::formats::replace;
use crate::formats::text::Encoding;
use crate::lab::calibrate::{self, Entrant, check_estimates, climb_ladder, measure_likeness};
use crate::lab::human::{Corpus, Fit};
use crate::levels::{MAX_ELO, MIN_ELO};

#[derive(clap::Args)]
pub struct CalibrateArgs {
    #[command(flatten)]
    sample: SampleArgs,
    /// Write the tables here instead of printing them: src/levels/calibration.rs
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn calibrate(args: CalibrateArgs, encoding: Option<Encoding>) -> Result {
    let CalibrateArgs { sample: SampleArgs { games, players, nodes }, output } = args;
    output.iter().try_for_each(|output| games.check_output(output))?;
    let corpus = games.read(encoding)?;
    let source = calibrate::calibrate(&corpus, players, nodes.get(), games.seed, &bar())?;
    match output {
        Some(path) => save(&path, source.as_bytes()),
        None => Ok(write!(io::stdout(), "{source}")?),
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
        /// Where to write it: src/levels/model/default.human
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
        /// A UCI engine that measures how much the moves of both lose
        #[arg(long, value_name = "PROGRAM")]
        judge: Option<PathBuf>,
        /// The nodes a move of those two
        #[arg(long, default_value_t = 20_000)]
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
    /// Play each level against the one 200 below it
    Ladder {
        /// The games of each match
        #[arg(long, default_value = "200")]
        games: NonZero<u32>,
        /// The lowest level
        #[arg(long, value_name = "ELO", default_value_t = 400, value_parser = level())]
        from: i32,
        /// The highest level
        #[arg(long, value_name = "ELO", default_value_t = 2400, value_parser = level())]
        to: i32,
        /// Fixes every random choice
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
    /// Measure how near the estimate of a rating comes, from ten held-out games at a time
    Estimate(SampleArgs),
}

fn level() -> impl clap::builder::TypedValueParser<Value = i32> {
    clap::value_parser!(i32).range(i64::from(MIN_ELO)..=i64::from(MAX_ELO))
}

#[derive(clap::Args)]
pub struct SampleArgs {
    #[command(flatten)]
    games: CorpusArgs,
    /// How many sides of held-out games to study, spread evenly over the ratings
    #[arg(long, default_value_t = 480)]
    players: usize,
    /// The nodes with which a move is judged
    #[arg(long, default_value = "3000")]
    nodes: NonZero<u64>,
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

impl CorpusArgs {
    fn read(&self, encoding: Option<Encoding>) -> Result<Corpus> {
        Ok(Corpus::read(&self.pgn, encoding, self.games)?)
    }

    /// A path that cannot be written should not cost a whole fit.
    fn check_output(&self, output: &Path) -> Result {
        if same_file::is_same_file(&self.pgn, output).unwrap_or(false) {
            return Err(Error::usage("the result would replace the games: give -o another name"));
        }
        replace::check(output).map_err(|error| Error::file(output, error))
    }
}

pub fn human(step: HumanStep, encoding: Option<Encoding>) -> Result {
    let report = match step {
        HumanStep::Fit { games, epochs, output } => {
            games.check_output(&output)?;
            let (fit, bar) = (Fit { epochs, seed: games.seed }, bar());
            let report = |quality| bar.suspend(|| drop(writeln!(io::stderr(), "{quality}")));
            return save(&output, &fit.run(&games.read(encoding)?, &bar, report));
        }
        HumanStep::Match { games, engine, judge, nodes, positions, from, to } => {
            let start = |program: PathBuf| Entrant::external(&program, nodes);
            let engine = engine.map_or_else(|| Entrant::own(nodes, games.seed), start)?;
            let (entrants, corpus) =
                ((engine, judge.map(start).transpose()?), games.read(encoding)?);
            measure_likeness(entrants, &corpus, from..to, positions.get(), games.seed, &bar())?
        }
        HumanStep::Ladder { games, from, to, seed } => climb_ladder(from..=to, games.get(), seed)?,
        HumanStep::Estimate(SampleArgs { games, players, nodes }) => {
            check_estimates(&games.read(encoding)?, players, nodes.get(), games.seed, &bar())?
        }
    };
    Ok(write!(io::stdout(), "{report}")?)
}

fn bar() -> ProgressBar {
    terminal::progress_bar(Some(0)).with_finish(ProgressFinish::AndClear)
}

fn save(path: &Path, bytes: &[u8]) -> Result {
    let kept = replace::replace(path, bytes).map_err(|error| Error::file(path, error))?;
    kept.iter().for_each(terminal::note);
    Ok(())
}
