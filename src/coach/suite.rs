//! A test suite: which positions of an EPD file the engine solves.

use std::fmt;
use std::io::Read;

use shakmaty::Move;

use super::review::pool::{Pool, Promise};
use crate::engine::{Engine, Limits, Score};
use crate::formats::epd::{Epd, EpdError, Goal};
use crate::formats::text::{TextError, TextLines};
use crate::rules::words::printable;

/// The tests of an EPD file, which are started one by one.
pub struct Suite<R> {
    lines: TextLines<R>,
    limits: Limits,
    /// Whether there has been a position, so that other text is no title.
    has_begun: bool,
}

/// A line of the file that is neither blank nor a comment.
pub enum SuiteLine {
    /// A test under way, and about where it ends in the file.
    Test {
        promise: Promise<Attempt>,
        position: u64,
    },
    BadLine(String),
    Warning(String),
    Failure(TextError),
}

/// How the engine did in one position.
pub struct Attempt {
    /// `None` if it was solved.
    pub miss: Option<Miss>,
    pub points: u64,
    pub most_points: u64,
    pub warnings: Vec<String>,
}

/// A position that was not solved. It displays as what was played and what was wanted.
pub struct Miss {
    line: u64,
    epd: Epd,
    goal: Goal,
    played: Option<Move>,
    score: Score,
}

impl<R: Read> Suite<R> {
    /// A suite with `limits` for each position.
    pub fn new(lines: TextLines<R>, limits: Limits) -> Self {
        Self { lines, limits, has_begun: false }
    }

    /// Reads up to the next test, and gives it to `pool`.
    pub fn start_next(&mut self, pool: &Pool) -> Option<SuiteLine> {
        loop {
            if let Some(warning) = self.lines.warning.take() {
                return Some(SuiteLine::Warning(warning));
            }
            let line = self.lines.next_line().transpose()?;
            let number = self.lines.number();
            let bad_line = |error: &dyn std::error::Error| {
                SuiteLine::BadLine(format!("line {number}: {error}"))
            };
            let line = match line {
                Ok(line) => line,
                Err(error @ TextError::LineTooLong) => return Some(bad_line(&error)),
                Err(error) => return Some(SuiteLine::Failure(error)),
            };
            let Some(test) = read_test(&line).transpose() else { continue };
            self.has_begun |= test.is_ok() || Epd::mentions_board(&line);
            let (epd, goal) = match test {
                Ok(test) => test,
                Err(error) if self.has_begun => return Some(bad_line(&error)),
                Err(_) => {
                    let title = format!("line {number} is no position, and is ignored");
                    return Some(SuiteLine::Warning(title));
                }
            };
            let mate = goal.mate.and_then(|moves| moves.try_into().ok());
            let limits = Limits { mate, ..self.limits.clone() };
            let promise = pool.submit(move |engine| attempt(engine, &limits, number, epd, goal));
            return Some(SuiteLine::Test { promise, position: self.lines.bytes_read() });
        }
    }
}

fn read_test(line: &str) -> Result<Option<(Epd, Goal)>, EpdError> {
    Epd::parse(line)?.map(|epd| epd.goal().map(|goal| (epd, goal))).transpose()
}

fn attempt(engine: &mut Engine, limits: &Limits, line: u64, epd: Epd, goal: Goal) -> Attempt {
    let outcome = engine.search(&epd.game, limits);
    let (played, score) = (outcome.best.map(|best| best.legal()), outcome.score());
    let points = points_for(&goal, played);
    let most_points = goal.points.iter().map(|&(_, points)| points.into()).max().unwrap_or(0);
    let is_solved = meets(&goal, played, score) && (!goal.best.is_empty() || points == most_points);
    let miss = (!is_solved).then_some(Miss { line, epd, goal, played, score });
    Attempt { miss, points, most_points, warnings: outcome.warnings }
}

impl fmt::Display for Miss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, epd, goal, played, score } = self;
        let id =
            epd.operands("id").next().map_or(String::new(), |id| format!(" ({})", printable(id)));
        let played = played.map_or("no move".to_owned(), |played| epd.game.san(played));
        let score = match *score {
            Score::Cp(cp) => format!("{:+.2}", f64::from(cp) / 100.0),
            Score::Mate(moves) => format!("#{moves}"),
        };
        write!(f, "line {line}{id}: played {played} ({score}), wanted {}", wanted(epd, goal))
    }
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
