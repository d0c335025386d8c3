//! The chess clock.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, Instant};

use shakmaty::{ByColor, Color};

use crate::formats::pgn;

/// The longest time, and the longest increment.
const LONGEST: Duration = Duration::from_secs(1000 * 3600);

/// Each side's time for the game, and what is added after each move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    pub base: Duration,
    pub increment: Duration,
}

impl TimeControl {
    /// Reads PGN's `TimeControl` tag, if it gives one period.
    pub fn from_tag(tag: &str) -> Option<Self> {
        let (base, increment) = tag.split_once('+').unwrap_or((tag, "0"));
        format!("{}+{increment}", base.parse::<f64>().ok()? / 60.0).parse().ok()
    }

    /// What the opponent gains for an illegal move: two minutes, or one in rapid and blitz.
    fn compensation(self) -> Duration {
        let is_rapid = self.base + 60 * self.increment < Duration::from_secs(3600);
        Duration::from_secs(if is_rapid { 60 } else { 120 })
    }
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (minutes, seconds) = text.split_once(['+', '|']).unwrap_or((text, "0"));
        let time = |number: &str, unit: f64| {
            let number: f64 = number.trim().replace(',', ".").parse().ok()?;
            Duration::try_from_secs_f64((number * unit * 1000.0).round() / 1000.0).ok()
        };
        let (Some(base), Some(increment)) = (time(minutes, 60.0), time(seconds, 1.0)) else {
            return Err("write minutes and an increment in seconds, like 5+3, 10 or 0.5+0");
        };
        // At 0+2 the first increment is all there is.
        let base = if base.is_zero() { increment } else { base };
        if base.is_zero() || base.max(increment) > LONGEST {
            return Err("the time must be more than zero, and at most 1000 hours");
        }
        Ok(Self { base, increment })
    }
}

impl fmt::Display for TimeControl {
    /// As PGN's `TimeControl` tag, in seconds.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.base.as_secs_f64(), self.increment.as_secs_f64())
    }
}

/// Both clocks. That of the side to move has been running since `started`.
pub struct Clocks {
    pub control: TimeControl,
    left: ByColor<Duration>,
    started: Instant,
    /// `left` before each move, for taking moves back.
    earlier: Vec<ByColor<Duration>>,
}

impl Clocks {
    pub fn new(control: TimeControl) -> Self {
        let left = ByColor::new_with(|_| control.base);
        Self { control, left, started: Instant::now(), earlier: Vec::new() }
    }

    /// Starts a turn. Time since the last move, spent on saving and drawing, is nobody's.
    pub fn start(&mut self) {
        self.started = Instant::now();
    }

    /// The time of a side that is not to move, or of the mover when the turn began.
    pub fn left(&self, color: Color) -> Duration {
        self.left[color]
    }

    /// When the flag of the side to move falls.
    pub fn deadline(&self, mover: Color) -> Instant {
        self.started + self.left[mover]
    }

    /// The time that the side to move has now.
    pub fn running(&self, mover: Color) -> Duration {
        self.left[mover].saturating_sub(self.started.elapsed())
    }

    /// Ends the mover's turn, and returns the time then on that clock.
    pub fn press(&mut self, mover: Color) -> Duration {
        self.earlier.push(self.left);
        self.left[mover] = self.running(mover) + self.control.increment;
        self.start();
        self.left[mover]
    }

    /// Counts a move of an earlier sitting, after which the mover's clock showed `time`, if known.
    pub fn restore(&mut self, mover: Color, time: Option<Duration>) {
        self.earlier.push(self.left);
        self.left[mover] = time.unwrap_or(self.left[mover]);
    }

    /// Gives `color` the time due for the other side's illegal move, and returns it.
    pub fn compensate(&mut self, color: Color) -> Duration {
        self.left[color] += self.control.compensation();
        self.control.compensation()
    }

    /// Puts both clocks back to where they were before the last move.
    pub fn undo(&mut self) {
        self.left = self.earlier.pop().unwrap_or(self.left);
    }
}

/// The PGN comment for a clock that shows `time`.
pub fn comment(time: Duration) -> String {
    format!("[%clk {}]", in_full(time))
}

/// The time in a PGN comment. Fractions of a second are cut off, so `0:00:00` is read as half of one.
pub fn in_comment(comment: &str) -> Option<Duration> {
    Some(pgn::clock(comment)?.clamp(Duration::from_millis(500), LONGEST))
}

/// `h:mm:ss`.
fn in_full(time: Duration) -> String {
    let seconds = time.as_secs();
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// As a clock shows it: to the nearest second, and in tenths for the last ten.
pub fn face(time: Duration) -> String {
    let rounded = time + Duration::from_millis(500);
    match rounded.as_secs() {
        _ if time.as_secs() < 10 => format!("0:0{}.{}", time.as_secs(), time.subsec_millis() / 100),
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        _ => in_full(rounded),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn control(text: &str) -> TimeControl {
        text.parse().unwrap()
    }

    #[test]
    fn a_time_control_is_minutes_and_seconds() {
        for (text, tag) in
            [("5+3", "300+3"), ("10", "600+0"), ("0,5 | 0.1", "30+0.1"), ("0+2", "2+2")]
        {
            assert_eq!(control(text).to_string(), tag);
            assert_eq!(TimeControl::from_tag(tag), Some(control(text)));
        }
        for text in ["", "0", "-1+2", "5+", "5+3+1", "nan", "inf", "1e12", "five"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }

    #[test]
    fn an_illegal_move_costs_one_minute_in_games_under_an_hour() {
        for (text, seconds) in [("5+3", 60), ("45+14", 60), ("45+15", 120), ("60", 120)] {
            assert_eq!(control(text).compensation().as_secs(), seconds, "{text}");
        }
    }

    #[test]
    fn a_move_gains_the_increment_and_undo_returns_it() {
        let mut clocks = Clocks::new(control("60+3600"));
        assert!(clocks.press(Color::White) > clocks.left(Color::Black));
        clocks.undo();
        assert_eq!(clocks.left(Color::White), clocks.left(Color::Black));
    }

    #[test]
    fn a_recorded_time_reads_back() {
        let time = Duration::from_secs(3725);
        assert_eq!(in_comment(&format!("[%eval 0.1] {} Good.", comment(time))), Some(time));
        assert_eq!(["[%clk -]", "[%clk nan]", "[%clk 1", "5:00"].map(in_comment), [None; 4]);
    }

    #[test]
    fn times_are_shown_as_on_a_clock() {
        let faces = [9_870, 64_900, 5_400_000].map(|ms| face(Duration::from_millis(ms)));
        assert_eq!(faces, ["0:09.8", "1:05", "1:30:00"]);
    }
}
