//! The words after `go`.

use std::time::Duration;

use crate::engine::{Clock, Limits};

/// The words that a number follows.
const LIMITS: [&str; 9] =
    ["depth", "nodes", "mate", "movetime", "wtime", "btime", "winc", "binc", "movestogo"];
const FLAGS: [&str; 3] = ["searchmoves", "infinite", "ponder"];

/// A `go` command. Reading one cannot fail, because every `go` is owed a `bestmove`.
#[derive(Debug, Default, PartialEq)]
pub struct Go {
    /// The limits, but for the clock, which depends on who is to move when the search starts.
    pub limits: Limits,
    /// White's, then Black's.
    times: [Option<Duration>; 2],
    increments: [Duration; 2],
    moves_to_go: u32,
    /// Whether the client meant to limit the search, even if it gave no usable limit.
    limited: bool,
    /// What was wrong with the line.
    pub complaint: Option<String>,
}

impl Go {
    pub fn parse(text: &str) -> Self {
        let mut go = Self::default();
        let mut unknown = None;
        let mut words = text.split_whitespace().peekable();
        let is_value = |word: &&str| !LIMITS.contains(word) && !FLAGS.contains(word);
        while let Some(word) = words.next() {
            let mut values = std::iter::from_fn(|| words.next_if(is_value));
            match word {
                "infinite" => go.limits.infinite = true,
                "ponder" => go.limits.ponder = true,
                // python-chess spells an empty list as the null move.
                "searchmoves" => {
                    go.limits
                        .search_moves
                        .extend(values.filter(|&v| v != "0000").map(String::from));
                }
                _ if LIMITS.contains(&word) => go.set(word, values.next()),
                _ => unknown = unknown.or(Some(word)),
            }
        }
        // An unknown word is skipped, but with nothing else it is most likely a misspelt limit.
        if let Some(word) = unknown.filter(|_| !go.limited && !go.limits.infinite) {
            return Self { limits: go.limits, ..Self::refused(format!("go does not know {word}")) };
        }
        go.limits.infinite |= !go.limited && !go.limits.ponder;
        go
    }

    /// A `go` that could not be read: it is answered at once.
    pub fn refused(complaint: String) -> Self {
        Self { limited: true, complaint: Some(complaint), ..Self::default() }
    }

    fn set(&mut self, keyword: &str, value: Option<&str>) {
        self.limited = true;
        let Some(number) = value.and_then(non_negative) else {
            let found = value.map(|value| format!(", not {value}")).unwrap_or_default();
            self.complaint.get_or_insert(format!("go {keyword} needs a number{found}"));
            return;
        };
        let time = Duration::from_millis(number);
        let count = u32::try_from(number).unwrap_or(u32::MAX);
        // Some clients send zero for each count that is not in use.
        let used = number > 0;
        match keyword {
            "depth" => self.limits.depth = used.then_some(count),
            "nodes" => self.limits.nodes = used.then_some(number),
            "mate" => self.limits.mate = used.then_some(count),
            "movetime" => self.limits.movetime = Some(time),
            "wtime" => self.times[0] = Some(time),
            "btime" => self.times[1] = Some(time),
            "winc" => self.increments[0] = time,
            "binc" => self.increments[1] = time,
            _ => self.moves_to_go = count,
        }
    }

    /// The limits for the side to move.
    pub fn limits_for(self, white: bool) -> Limits {
        let us = usize::from(!white);
        // Given only the opponent's clock, assume that ours is alike rather than think for ever.
        let clock = self.times[us].or(self.times[1 - us]).map(|time| {
            Clock::new(time).increment(self.increments[us]).moves_to_go(self.moves_to_go)
        });
        let limits = Limits { clock, ..self.limits };
        let lost_its_limit = self.limited && !limits.is_bounded() && !limits.infinite;
        if lost_its_limit { limits.depth(1) } else { limits }
    }
}

/// Reads any number, saturating: an overdrawn clock is zero, and a vast one stays vast.
fn non_negative(text: &str) -> Option<u64> {
    let rounded = || text.parse::<f64>().ok().filter(|n| n.is_finite()).map(|n| n as u64);
    text.parse().ok().or_else(rounded)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(milliseconds: u64) -> Duration {
        Duration::from_millis(milliseconds)
    }

    fn for_black(text: &str) -> Limits {
        Go::parse(text).limits_for(false)
    }

    #[test]
    fn limits_combine_in_any_order() {
        let clock = Clock::new(ms(20)).increment(ms(2)).moves_to_go(7);
        assert_eq!(
            for_black("searchmoves e7e5 c7c5 binc 2 nodes 9 wtime 10 btime 20 movestogo 7 ponder"),
            Limits::new().search_moves(["e7e5", "c7c5"]).nodes(9).clock(clock).ponder()
        );
        assert_eq!(for_black("please depth 3 searchmoves 0000"), Limits::new().depth(3));
        assert_eq!(for_black(""), Limits::new().infinite());
    }

    #[test]
    fn numbers_saturate() {
        assert_eq!(for_black("btime -45000 movestogo -1"), Limits::new().clock(Clock::new(ms(0))));
        assert_eq!(for_black("depth 99999999999999999999999"), Limits::new().depth(u32::MAX));
        assert_eq!(for_black("movetime 1500.5 depth 0"), Limits::new().movetime(ms(1500)));
    }

    #[test]
    fn a_lost_limit_never_means_for_ever() {
        for text in ["depth 0", "nodes -1", "winc 5", "wtime 100", "depth", "depth x", "dpeth 9"] {
            assert!(for_black(text).is_bounded(), "{text}");
        }
        assert_eq!(Go::parse("depth x").complaint.unwrap(), "go depth needs a number, not x");
        assert_eq!(for_black("depth movetime 5"), Limits::new().movetime(ms(5)));
    }
}
