//! How long to think.

use std::time::Duration;

/// The moves that the clock is spread over at first, unless the time control comes sooner.
const HORIZON: u32 = 30;
/// The same late in a game whose increment can keep it going.
const LATE_HORIZON: u32 = 17;
/// The moves whose cost is kept back when the increment does not cover it.
const RESERVE_MOVES: u32 = 110;
/// What even an instant move takes, besides the lag.
const LEAST_MOVE: Duration = Duration::from_millis(1);
/// Keeps the arithmetic far from overflowing.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

/// The mover's clock.
#[derive(Clone, Copy, Debug)]
pub struct GameClock {
    /// What is left.
    pub remaining: Duration,
    /// What is added after each move.
    pub increment: Duration,
    /// The moves until more time is given; `None` or 0 if it never is.
    pub moves_to_go: Option<u32>,
    /// The number of the move to be played, from 1.
    pub move_number: u32,
    /// What a move usually loses on its way to the clock.
    pub lag: Duration,
}

/// The time for one move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimeLimits {
    /// Start no iteration after this, give or take what the search has found.
    pub soft: Option<Duration>,
    /// Stop at once.
    pub hard: Option<Duration>,
}

impl TimeLimits {
    /// The limits for a clock, a deadline, or both. A move may lose `overhead` on its way.
    pub fn new(clock: Option<GameClock>, movetime: Option<Duration>, overhead: Duration) -> Self {
        let overhead = overhead.min(LONGEST);
        let (soft, hard) = clock.map(|clock| clock.allot(overhead)).unzip();
        let deadline = movetime.map(|time| time.saturating_sub(overhead));
        Self { soft, hard: hard.into_iter().chain(deadline).min() }
    }
}

impl GameClock {
    /// The soft limit, and the hard one.
    fn allot(self, overhead: Duration) -> (Duration, Duration) {
        let available = self.remaining.min(LONGEST).saturating_sub(overhead);
        let (increment, cost) = (self.increment.min(LONGEST), self.lag.min(LONGEST) + LEAST_MOVE);
        let (income, deficit) = (increment.saturating_sub(cost), cost.saturating_sub(increment));
        let (moves, reserve_moves) = match self.moves_to_go {
            Some(moves @ 1..) => (moves.min(HORIZON + 6) + 1, moves.min(RESERVE_MOVES)),
            _ if income.is_zero() => (HORIZON, RESERVE_MOVES),
            _ => (HORIZON.saturating_sub(self.move_number / 3).max(LATE_HORIZON), 0),
        };
        // Inside the reserve, a sliver is still far better than no thought at all.
        let pool = available.saturating_sub(deficit * reserve_moves + overhead).max(available / 10);
        let soft = ((pool + income * (moves - 1) * 3 / 4) / moves).min(available * 2 / 5);
        (soft, (soft * 8).min(available * 7 / 10))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits(remaining: u64, increment: u64, moves_to_go: Option<u32>) -> (u128, u128) {
        let [remaining, increment, overhead] =
            [remaining, increment, 10].map(Duration::from_millis);
        let clock = GameClock { remaining, increment, moves_to_go, move_number: 1, lag: overhead };
        let limits = TimeLimits::new(Some(clock), None, overhead);
        (limits.soft.unwrap().as_millis(), limits.hard.unwrap().as_millis())
    }

    #[test]
    fn no_clock_is_ever_overdrawn() {
        for remaining in [0, 1, 11, 400, 60_000, u64::MAX] {
            for increment in [0, 10, 20_000, u64::MAX] {
                for moves_to_go in [None, Some(0), Some(1), Some(40), Some(u32::MAX)] {
                    let (soft, hard) = limits(remaining, increment, moves_to_go);
                    assert!(soft <= hard && hard <= u128::from(remaining.saturating_sub(10)));
                }
            }
        }
    }

    /// The move on which the flag falls, if every search runs half over its soft limit.
    fn flag_fall(millis: [u64; 3]) -> u32 {
        let [mut remaining, overhead, lag] = millis.map(Duration::from_millis);
        let falls = |&move_number: &u32| {
            let clock = GameClock {
                remaining,
                increment: Duration::ZERO,
                moves_to_go: None,
                move_number,
                lag,
            };
            let (soft, hard) = clock.allot(overhead);
            remaining = remaining.saturating_sub((soft * 3 / 2).min(hard) + lag + LEAST_MOVE / 4);
            remaining.is_zero()
        };
        (1..).find(falls).unwrap()
    }

    #[test]
    fn a_clock_without_increment_lasts_a_long_game() {
        assert!(flag_fall([15_000, 100, 50]) > 130);
        assert!(flag_fall([3_000, 10, 0]) > 250);
    }

    #[test]
    fn the_increment_counts_beside_moves_to_go() {
        assert!(limits(60_000, 10_000, Some(500)).0 > 5_000);
    }

    #[test]
    fn a_deadline_leaves_the_overhead() {
        let limits =
            TimeLimits::new(None, Some(Duration::from_millis(100)), Duration::from_millis(30));
        assert_eq!(limits, TimeLimits { soft: None, hard: Some(Duration::from_millis(70)) });
    }
}
