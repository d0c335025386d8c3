//! Events to text, at a pace that slow clients can read.

use std::fmt;
use std::time::{Duration, Instant};

use super::output::Output;
use crate::engine::{Bound, Info, Limits, Outcome, Score};
use crate::rules::Move;

/// Some GUIs need milliseconds for each line, and some hang on a burst of them.
const PAUSE: Duration = Duration::from_millis(100);
/// Off the clock, so many lines are printed as they come: every depth of an ordinary search.
const FREE_LINES: usize = 64;

/// Prints one search. A report that comes too soon waits, and a newer one takes its place.
pub struct Reporter {
    free_lines: usize,
    next_turn: Instant,
    waiting: Option<Info>,
    /// The last report printed.
    shown: Option<Info>,
    /// Clients throw away what they are told while pondering.
    pub ponders: bool,
}

impl Reporter {
    pub fn new(limits: &Limits) -> Self {
        Self {
            free_lines: if limits.clock.is_some() { 0 } else { FREE_LINES },
            next_turn: Instant::now() + PAUSE,
            waiting: None,
            shown: None,
            ponders: limits.ponder,
        }
    }

    pub fn offer(&mut self, info: Info, output: &mut Output) {
        if self.repeats(&info) {
            return;
        }
        let free = info.lines.len() <= self.free_lines;
        self.free_lines = self.free_lines.saturating_sub(info.lines.len());
        self.waiting = Some(info);
        if free || Instant::now() >= self.next_turn {
            self.flush(output);
        }
    }

    /// Prints the move being searched, if it is the turn for a line.
    pub fn trying(&mut self, depth: u32, mv: Move, number: usize, output: &mut Output) {
        let now = Instant::now();
        if self.waiting.is_none() && now >= self.next_turn && !output.client.is_backed_up() {
            (self.next_turn, self.shown) = (now + PAUSE, None);
            output.say(format_args!("info depth {depth} currmove {mv} currmovenumber {number}"));
        }
    }

    /// When to call [`Self::flush`], if a report is waiting.
    pub fn due(&self) -> Option<Instant> {
        self.waiting.as_ref().map(|_| self.next_turn)
    }

    /// Prints the report that is waiting, unless the client has yet to read the earlier ones.
    pub fn flush(&mut self, output: &mut Output) {
        self.next_turn = Instant::now() + PAUSE;
        if let Some(info) = self.waiting.take_if(|_| !output.client.is_backed_up()) {
            print(&info, output);
            self.shown = Some(info);
        }
    }

    fn repeats(&self, info: &Info) -> bool {
        self.shown.as_ref().is_some_and(|it| it.nodes == info.nodes && it.lines == info.lines)
    }

    /// Prints the final lines, unless they are just what was printed last, and then the move.
    pub fn finish(&self, outcome: &Outcome, output: &mut Output) {
        if self.ponders || !self.repeats(&outcome.info) {
            print(&outcome.info, output);
        }
        match (outcome.best, outcome.ponder) {
            (Some(best), Some(reply)) => output.say(format_args!("bestmove {best} ponder {reply}")),
            (Some(best), None) => output.say(format_args!("bestmove {best}")),
            (None, _) => output.say(NO_MOVE),
        }
    }
}

pub const NO_MOVE: &str = "bestmove 0000";

fn print(info: &Info, output: &mut Output) {
    let show_wdl = output.show_wdl;
    for index in 0..info.lines.len() {
        output.say(fmt::from_fn(|f| write_line(f, info, index, show_wdl)));
    }
}

fn write_line(f: &mut fmt::Formatter, info: &Info, index: usize, show_wdl: bool) -> fmt::Result {
    let (line, rank) = (&info.lines[index], index + 1);
    let score = match line.score {
        Score::Cp(centipawns) => format!("cp {centipawns}"),
        Score::Mate(moves) => format!("mate {moves}"),
    };
    if line.pv.is_empty() {
        return write!(f, "info depth 0 score {score}");
    }
    write!(f, "info depth {} seldepth {} multipv {rank} score {score}", line.depth, line.seldepth)?;
    f.write_str(match line.bound {
        Bound::Exact => "",
        Bound::Lower => " lowerbound",
        Bound::Upper => " upperbound",
    })?;
    if show_wdl {
        write!(f, " wdl {} {} {}", line.wdl.win, line.wdl.draw, line.wdl.loss)?;
    }
    write!(f, " nodes {} nps {} hashfull {}", info.nodes, info.nps(), info.hashfull)?;
    write!(f, " tbhits {} time {} pv", info.tbhits, info.time.as_millis())?;
    line.pv.iter().try_for_each(|mv| write!(f, " {mv}"))
}
