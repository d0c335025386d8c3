//! What ends a search, and the clock.

use std::sync::Arc;
use std::time::Duration;

use crate::rules::Move;
use crate::search::Control;

/// The limits of one search. They combine: the first one reached ends it.
///
/// ```
/// use std::time::Duration;
/// let limits = jadoube::Limits::new().depth(20).movetime(Duration::from_secs(1));
/// assert!(limits.is_bounded());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The depth to reach, in plies.
    pub depth: Option<u32>,
    /// The nodes to search.
    pub nodes: Option<u64>,
    /// The time within which the answer is due.
    pub movetime: Option<Duration>,
    /// End on finding a mate in at most this many moves.
    pub mate: Option<u32>,
    /// The clock of the side to move.
    pub clock: Option<Clock>,
    /// The moves to choose among, in UCI notation. Empty means all.
    pub search_moves: Vec<String>,
    /// More moves to choose among, for a caller that has them as moves.
    pub root_moves: Vec<Move>,
    /// Hold the answer until the search is stopped.
    pub infinite: bool,
    /// Think on the opponent's time: hold the answer, and leave the clock standing, until the
    /// search is stopped or hears of a ponder hit.
    pub ponder: bool,
}

impl Limits {
    /// No limit at all: such a search runs until it is stopped.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends the search at a depth, in plies.
    #[must_use]
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Ends the search after a number of nodes.
    #[must_use]
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Answers within a time.
    #[must_use]
    pub fn movetime(self, time: Duration) -> Self {
        Self { movetime: Some(time), ..self }
    }

    /// Ends the search on finding a mate in at most `moves`.
    #[must_use]
    pub fn mate(self, moves: u32) -> Self {
        Self { mate: Some(moves), ..self }
    }

    /// Lets the engine take a share of its clock.
    #[must_use]
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Chooses only among these moves, in UCI notation.
    #[must_use]
    pub fn search_moves(self, moves: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { search_moves: moves.into_iter().map(Into::into).collect(), ..self }
    }

    /// Chooses only among these moves.
    #[must_use]
    pub fn root_moves(self, moves: impl IntoIterator<Item = Move>) -> Self {
        Self { root_moves: moves.into_iter().collect(), ..self }
    }

    /// Holds the answer until the search is stopped.
    #[must_use]
    pub fn infinite(self) -> Self {
        Self { infinite: true, ..self }
    }

    /// Thinks on the opponent's time.
    #[must_use]
    pub fn ponder(self) -> Self {
        Self { ponder: true, ..self }
    }

    /// Whether the search ends by itself, once it is not pondering.
    pub fn is_bounded(&self) -> bool {
        let counted = self.depth.is_some() || self.nodes.is_some() || self.mate.is_some();
        !self.infinite && (counted || self.movetime.is_some() || self.clock.is_some())
    }
}

/// One player's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// The time added after each move.
    pub increment: Duration,
    /// The moves until more time is added; `None` in sudden death.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock with no increment, for the rest of the game.
    pub fn new(remaining: Duration) -> Self {
        Self { remaining, increment: Duration::ZERO, moves_to_go: None }
    }

    /// Adds time after each move.
    #[must_use]
    pub fn increment(self, increment: Duration) -> Self {
        Self { increment, ..self }
    }

    /// Says that the time must last only for `moves`. Zero means sudden death.
    #[must_use]
    pub fn moves_to_go(self, moves: u32) -> Self {
        Self { moves_to_go: (moves > 0).then_some(moves), ..self }
    }
}

/// Measures what a move loses between us and the clock. Keeping all of `Move Overhead` back for
/// every move to come would waste much of a short game, so the reserve goes by what is really lost.
#[derive(Default)]
pub(super) struct LagMeter {
    average: Option<Duration>,
    /// Our last move on a clock: the game's plies then, the clock, and its search.
    last: Option<(usize, Clock, Arc<Control>)>,
}

impl LagMeter {
    /// Takes in the `clock` of a new search, after so many `plies` of the game, and gives the
    /// usual lag. It is never above `overhead`, and is that until it has been measured.
    pub fn measure(
        &mut self,
        plies: usize,
        clock: Clock,
        search: &Arc<Control>,
        overhead: Duration,
    ) -> Duration {
        /// Clocks are given in whole milliseconds.
        const ROUNDING: Duration = Duration::from_millis(2);
        if let Some((earlier, before, last)) = self.last.replace((plies, clock, Arc::clone(search)))
            && earlier + 2 == plies
            && let Some(taken) = last.time_taken()
            && let Some(due) = before.remaining.saturating_add(before.increment).checked_sub(taken)
            // A clock that has gained more than that was given a new period.
            && clock.remaining <= due.saturating_add(ROUNDING)
        {
            let lag = due.saturating_sub(clock.remaining).min(overhead);
            self.average = Some(self.average.map_or(lag, |average| (average * 3 + lag) / 4));
        }
        self.average.map_or(overhead, |average| average.min(overhead))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lags, in tens of milliseconds, after instant moves with these plies and clocks.
    fn lags<const N: usize>(moves: [(usize, u64); N]) -> [u128; N] {
        let mut meter = LagMeter::default();
        moves.map(|(plies, millis)| {
            // A search that begins in the future has taken no time.
            let start = std::time::Instant::now() + Duration::from_secs(3600);
            let search = Arc::new(Control::started_at(start, 1, false));
            search.stop();
            let (remaining, increment) =
                (Duration::from_millis(millis), Duration::from_millis(100));
            let clock = Clock { remaining, increment, moves_to_go: None };
            meter.measure(plies, clock, &search, Duration::from_millis(300)).as_millis() / 10
        })
    }

    #[test]
    fn the_lag_is_what_the_clock_lost_beyond_our_thinking() {
        assert_eq!(lags([(0, 9000), (2, 9020), (4, 9120), (6, 5000)]), [30, 8, 6, 12]);
    }

    #[test]
    fn another_game_or_a_new_period_is_no_measurement() {
        assert_eq!(lags([(0, 9000), (2, 9020), (1, 500), (3, 60_000)]), [30, 8, 8, 8]);
    }
}
