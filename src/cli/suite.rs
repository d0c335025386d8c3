//! `jadoube suite`: how many positions of an EPD file the engine solves.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use shakmaty::Move;

use super::args::{EncodingArgs, EngineArgs, LimitArgs};
use super::batch::{self, printable};
use super::{Error, Result};
use crate::coach::review::pool::{Pool, Promise};
use crate::engine::{Engine, Limits, Score};
use crate::formats::epd::{Epd, EpdError, Goal};
use crate::formats::text::{TextError, TextLines};

const DEFAULT_TIME: Duration = Duration::from_secs(1);

/// The arguments of `suite`.
#[derive(clap::Args)]
#[command(after_help = "Each position gets one thread and, unless a limit is given, one second.")]
pub struct Args {
    /// The test positions, in EPD; - is standard input
    file: PathBuf,
    #[command(flatten)]
    text: EncodingArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

/// How the engine did in one position.
struct Attempt {
    /// What went wrong, if it was not solved.
    miss: Option<String>,
    points: u64,
    most_points: u64,
    warnings: Vec<String>,
}

enum Item {
    Test {
        promise: Promise<Attempt>,
        position: u64,
    },
    BadLine(String),
    /// The number of a line of text above the first position.
    Title(u64),
    Failure(TextError),
}

/// Runs the command.
pub fn run(args: Args) -> Result {
    let (input, progress) = batch::open(&args.file)?;
    let mut lines = TextLines::with_encoding(input, args.text.encoding)
        .map_err(|error| Error::file(&args.file, error))?;
    let limits = args.limits.limits().unwrap_or_else(|| Limits::new().movetime(DEFAULT_TIME));
    let pool = Pool::new(args.engine.engines(args.engine.threads_or_all())?)?;

    let (mut solved, mut tried, mut points, mut most_points, mut bad_lines) = (0, 0, 0, 0, 0);
    let mut has_begun = false;
    for item in pool.feed(move |pool| next_item(&mut lines, &mut has_begun, pool, &limits))? {
        match item? {
            Item::Test { promise, position } => {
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
            Item::BadLine(message) => {
                bad_lines += 1;
                progress.error(format_args!("{}: {message}", args.file.display()));
            }
            Item::Title(number) => {
                let file = args.file.display();
                progress.warn(format_args!("{file}: line {number} is no position, and is ignored"));
            }
            Item::Failure(error) => return Err(Error::file(&args.file, error)),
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

/// Reads up to the next test, and starts it.
fn next_item(
    lines: &mut TextLines<impl Read>,
    has_begun: &mut bool,
    pool: &Pool,
    limits: &Limits,
) -> Option<Item> {
    loop {
        let line = lines.next_line().transpose()?;
        let number = lines.number();
        let bad_line =
            |error: &dyn std::error::Error| Item::BadLine(format!("line {number}: {error}"));
        let line = match line {
            Ok(line) => line,
            Err(error @ TextError::LineTooLong) => return Some(bad_line(&error)),
            Err(error) => return Some(Item::Failure(error)),
        };
        let Some(test) = read_test(&line).transpose() else { continue };
        *has_begun |= test.is_ok() || Epd::mentions_board(&line);
        let (epd, goal) = match test {
            Ok(test) => test,
            Err(error) if *has_begun => return Some(bad_line(&error)),
            Err(_) => return Some(Item::Title(number)),
        };
        let mate = goal.mate.and_then(|moves| moves.try_into().ok());
        let limits = Limits { mate, ..limits.clone() };
        let promise = pool.submit(move |engine| attempt(engine, &limits, number, &epd, &goal));
        return Some(Item::Test { promise, position: lines.bytes_read() });
    }
}

fn read_test(line: &str) -> std::result::Result<Option<(Epd, Goal)>, EpdError> {
    Epd::parse(line)?.map(|epd| epd.goal().map(|goal| (epd, goal))).transpose()
}

fn attempt(engine: &mut Engine, limits: &Limits, line: u64, epd: &Epd, goal: &Goal) -> Attempt {
    let outcome = engine.search(&epd.game, limits);
    let (played, score) = (outcome.best.map(|best| best.legal()), outcome.score());
    let points = points_for(goal, played);
    let most_points = goal.points.iter().map(|&(_, points)| points.into()).max().unwrap_or(0);
    let is_solved = meets(goal, played, score) && (!goal.best.is_empty() || points == most_points);
    let miss = (!is_solved).then(|| {
        let id =
            epd.operands("id").next().map_or(String::new(), |id| format!(" ({})", printable(id)));
        let played = played.map_or("no move".to_owned(), |played| epd.game.san(played));
        let score = match score {
            Score::Cp(cp) => format!("{:+.2}", f64::from(cp) / 100.0),
            Score::Mate(moves) => format!("#{moves}"),
        };
        format!("line {line}{id}: played {played} ({score}), wanted {}", wanted(epd, goal))
    });
    Attempt { miss, points, most_points, warnings: outcome.warnings }
}

fn points_for(goal: &Goal, played: Option<Move>) -> u64 {
    let credited = goal.points.iter().find(|&&(credited, _)| Some(credited) == played);
    credited.map_or(0, |&(_, points)| points.into())
}

fn meets(goal: &Goal, played: Option<Move>, score: Score) -> bool {
    let is_among = |moves: &[Move]| played.is_some_and(|played| moves.contains(&played));
    let mate_is_seen = goal.mate.is_none_or(|wanted| {
        matches!(score, Score::Mate(found) if (found > 0) == (wanted > 0) && found.unsigned_abs() <= wanted.unsigned_abs())
    });
    (goal.best.is_empty() || is_among(&goal.best)) && !is_among(&goal.avoid) && mate_is_seen
}

fn wanted(epd: &Epd, goal: &Goal) -> String {
    let list =
        |moves: &[Move]| moves.iter().map(|&m| epd.game.san(m)).collect::<Vec<_>>().join(" or ");
    let top = goal.points.iter().max_by_key(|&&(_, points)| points).map(|&(top, _)| top);
    let best = if goal.best.is_empty() { top.as_slice() } else { &goal.best };
    let parts = [
        (!best.is_empty()).then(|| list(best)),
        (!goal.avoid.is_empty()).then(|| format!("anything but {}", list(&goal.avoid))),
        goal.mate.map(|moves| format!("#{moves}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
