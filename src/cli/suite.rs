//! `jadoube suite`: how many positions of an EPD file the engine solves.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::args::{EncodingArgs, EngineArgs, LimitArgs};
use super::{Error, Result, batch};
use crate::coach::review::pool::Pool;
use crate::coach::suite::{Suite, SuiteLine};
use crate::engine::Limits;
use crate::formats::text::TextLines;

const DEFAULT_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(after_help = "Each position gets one thread and, unless a limit is given, one second.")]
pub struct SuiteArgs {
    /// The test positions, in EPD; - is standard input
    file: PathBuf,
    #[command(flatten)]
    text: EncodingArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: SuiteArgs) -> Result {
    let (input, progress) = batch::open(&args.file)?;
    let lines = TextLines::with_encoding(input, args.text.encoding)
        .map_err(|error| Error::file(&args.file, error))?;
    let limits = args.limits.limits().unwrap_or_else(|| Limits::new().movetime(DEFAULT_TIME));
    let pool = Pool::new(args.engine.engines(args.engine.threads_or_all())?)?;

    let (mut solved, mut tried, mut points, mut most_points, mut bad_lines) = (0, 0, 0, 0, 0);
    let mut suite = Suite::new(lines, limits);
    for item in pool.feed(move |pool| suite.start_next(pool))? {
        match item? {
            SuiteLine::Test { promise, position } => {
                let attempt = promise.wait()?;
                attempt.warnings.iter().for_each(|warning| progress.warn(warning));
                match attempt.miss {
                    Some(miss) => progress.aside(|| writeln!(io::stdout(), "{miss}"))?,
                    None => solved += 1,
                }
                tried += 1;
                points += attempt.points;
                most_points += attempt.most_points;
                progress.advance(position, format!("{solved} of {tried} solved"));
            }
            SuiteLine::BadLine(message) => {
                bad_lines += 1;
                progress.error(format_args!("{}: {message}", args.file.display()));
            }
            SuiteLine::Warning(text) => {
                progress.warn(format_args!("{}: {text}", args.file.display()))
            }
            SuiteLine::Failure(error) => return Err(Error::file(&args.file, error)),
        }
    }
    drop(progress);
    if tried + bad_lines == 0 {
        return Err(Error::file(&args.file, "there are no positions in it"));
    }
    if most_points > 0 {
        writeln!(io::stdout(), "points {points} of {most_points}")?;
    }
    writeln!(io::stdout(), "solved {solved} of {tried}")?;
    if bad_lines > 0 { Err(Error::reported()) } else { Ok(()) }
}
