//! Measuring what a move loses between us and the clock.
//!
//! `Move Overhead` is the most that one move may lose. Keeping that much back for every move to
//! come would waste much of a short game, so the reserve goes by what moves really lose.

use std::sync::Arc;
use std::time::Duration;

use super::Clock;
use crate::search::Control;

/// Clocks are given in whole milliseconds.
const ROUNDING: Duration = Duration::from_millis(2);

/// A running average of the lag.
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
        let last = self.last.replace((plies, clock, Arc::clone(search)));
        let lag =
            last.filter(|&(earlier, ..)| earlier + 2 == plies).and_then(|(_, before, search)| {
                let expected = before
                    .remaining
                    .saturating_add(before.increment)
                    .checked_sub(search.time_taken()?)?;
                // A clock that has gained more than that was given a new period.
                (clock.remaining <= expected.saturating_add(ROUNDING))
                    .then(|| expected.saturating_sub(clock.remaining).min(overhead))
            });
        if let Some(lag) = lag {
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
