//! How long to think.

use std::time::Duration;

use crate::search::tunables::Tunables;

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
    pub fn new(
        tune: &Tunables,
        clock: Option<GameClock>,
        movetime: Option<Duration>,
        overhead: Duration,
    ) -> Self {
        let overhead = overhead.min(LONGEST);
        let (soft, hard) = clock.map(|clock| clock.allot(tune, overhead)).unzip();
        let deadline = movetime.map(|time| time.saturating_sub(overhead));
        Self { soft, hard: hard.into_iter().chain(deadline).min() }
    }
}

impl GameClock {
    /// The soft limit, and the hard one.
    fn allot(self, tune: &Tunables, overhead: Duration) -> (Duration, Duration) {
        let (increment, cost) = (self.increment.min(LONGEST), self.lag.min(LONGEST) + LEAST_MOVE);
        let (income, deficit) = (increment.saturating_sub(cost), cost.saturating_sub(increment));
        let available = self.available(tune, overhead, income);
        let (moves, paid_ahead) = self.horizon(tune, income);
        // Inside what is kept back, a sliver is still far better than no thought at all.
        let pool = available
            .saturating_sub(deficit * paid_ahead + overhead)
            .max(percent(available, tune.clock_sliver_percent()));
        let to_come = percent(income * (moves - 1), tune.clock_increment_percent());
        let soft =
            ((pool + to_come) / moves).min(percent(available, tune.clock_soft_max_percent()));
        let hard = soft * tune.clock_hard_factor() as u32;
        (soft, hard.min(percent(available, tune.clock_hard_max_percent())))
    }

    /// What this move may draw on. A game that lives on its `income` would run the clock down until
    /// one stall loses it, so a reserve stays untouched. Half of the income refills that.
    fn available(self, tune: &Tunables, overhead: Duration, income: Duration) -> Duration {
        let usable = self.remaining.min(LONGEST).saturating_sub(overhead);
        if income.is_zero() {
            return usable;
        }
        let reserve = Duration::from_millis(tune.clock_reserve_ms() as u64);
        usable.saturating_sub(reserve).max(usable.min(income / 2))
    }

    /// The moves that the clock is spread over, and those whose cost is kept back in case the
    /// increment does not cover it. With an `income`, a long game can live on that.
    fn horizon(self, tune: &Tunables, income: Duration) -> (u32, u32) {
        let (early, paid_ahead) = (tune.clock_horizon() as u32, tune.clock_paid_ahead() as u32);
        match self.moves_to_go {
            Some(moves @ 1..) => {
                (moves.min(tune.clock_period_horizon() as u32) + 1, moves.min(paid_ahead))
            }
            _ if income.is_zero() => (early, paid_ahead),
            _ => {
                let passed = self.move_number / tune.clock_horizon_pace() as u32;
                (early.saturating_sub(passed).max(tune.clock_late_horizon() as u32), 0)
            }
        }
    }
}

fn percent(time: Duration, percent: i32) -> Duration {
    time * percent as u32 / 100
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits(remaining: u64, increment: u64, moves_to_go: Option<u32>) -> (u128, u128) {
        let [remaining, increment, overhead] =
            [remaining, increment, 10].map(Duration::from_millis);
        let clock = GameClock { remaining, increment, moves_to_go, move_number: 1, lag: overhead };
        let limits = TimeLimits::new(&Tunables::DEFAULT, Some(clock), None, overhead);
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
            let (soft, hard) = clock.allot(&Tunables::DEFAULT, overhead);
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

    /// What is left after each move of a game in which every search runs to its hard limit.
    fn clock_after_each_move(millis: [u64; 2]) -> impl Iterator<Item = u128> {
        let [mut remaining, increment] = millis.map(Duration::from_millis);
        (1..300).map(move |move_number| {
            let lag = Duration::from_millis(1);
            let clock = GameClock { remaining, increment, moves_to_go: None, move_number, lag };
            let left = remaining - clock.allot(&Tunables::DEFAULT, 10 * lag).1 - lag;
            remaining = left + increment;
            left.as_millis()
        })
    }

    #[test]
    fn an_increment_keeps_a_reserve_and_refills_it_after_a_stall() {
        for clock in [[1_000, 10], [3_000, 30], [10_000, 100], [60_000, 1_000]] {
            assert!(clock_after_each_move(clock).all(|left| left >= 50), "{clock:?}");
        }
        assert!(clock_after_each_move([15, 10]).skip(8).all(|left| left >= 50));
    }

    #[test]
    fn the_increment_counts_beside_moves_to_go() {
        assert!(limits(60_000, 10_000, Some(500)).0 > 5_000);
    }

    #[test]
    fn a_deadline_leaves_the_overhead() {
        let limits = TimeLimits::new(
            &Tunables::DEFAULT,
            None,
            Some(Duration::from_millis(100)),
            Duration::from_millis(30),
        );
        assert_eq!(limits, TimeLimits { soft: None, hard: Some(Duration::from_millis(70)) });
    }
}
