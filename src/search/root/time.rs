//! How long to think.

use std::time::Duration;

use crate::board::Move;
use crate::search::score::Score;
use crate::search::tunables::Tunables;

/// The moves that the clock is spread over, unless the time control comes sooner.
const HORIZON: u32 = 26;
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
    /// The limits for a clock, a deadline, or both. Each move loses `overhead` on its way.
    pub fn new(clock: Option<GameClock>, movetime: Option<Duration>, overhead: Duration) -> Self {
        let overhead = overhead.min(LONGEST);
        let (soft, hard) = clock.map(|clock| clock.allot(overhead)).unzip();
        let deadline = movetime.map(|time| time.saturating_sub(overhead));
        Self { soft, hard: hard.into_iter().chain(deadline).min() }
    }
}

impl GameClock {
    fn allot(self, overhead: Duration) -> (Duration, Duration) {
        let available = self.remaining.min(LONGEST).saturating_sub(overhead);
        let moves = match self.moves_to_go {
            Some(moves @ 1..) => moves.min(HORIZON + 10) + 1,
            _ => HORIZON,
        };
        let income = self.increment.min(LONGEST) * (moves - 1) * 3 / 4;
        // Later moves pay the overhead too, but it must not starve this one.
        let pool = (available + income).saturating_sub(overhead * moves).max(available / 4);
        let hard = (pool / moves * 5).min(available * 3 / 5);
        ((pool / moves).min(available * 2 / 5), hard)
    }
}

/// Stretches the soft limit when the search is in doubt, and shrinks it when the move is clear.
#[derive(Default)]
pub(super) struct Confidence {
    best: Move,
    stable_iterations: i32,
    average_score: Option<Score>,
}

impl Confidence {
    /// Takes in an iteration, whose best move had `node_share` of the nodes, and gives the factor.
    pub fn update(&mut self, tune: &Tunables, best: Move, score: Score, node_share: f64) -> f64 {
        self.stable_iterations = if best == self.best { self.stable_iterations + 1 } else { 0 };
        self.best = best;
        let average = self.average_score.unwrap_or(score);
        self.average_score = Some((3 * average + score) / 4);

        let percent = |value: i32| f64::from(value) / 100.0;
        let rivalry = percent(tune.time_node_share_base())
            - percent(tune.time_node_share_slope()) * node_share;
        let settled = tune.time_stability_step() * self.stable_iterations.min(9);
        let drop = percent(average - score) * percent(tune.time_score_drop());
        rivalry.max(0.3) * percent(tune.time_unstable() - settled) * (1.0 + drop).clamp(0.85, 1.4)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits(remaining: u64, increment: u64, moves_to_go: Option<u32>) -> (u128, u128) {
        let [remaining, increment, overhead] =
            [remaining, increment, 10].map(Duration::from_millis);
        let clock = GameClock { remaining, increment, moves_to_go };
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
