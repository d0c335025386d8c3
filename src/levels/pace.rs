//! `Human Pace`: how long a person would take over a move.

use std::time::Duration;

use fastrand::Rng;

/// The moves that the clock is spread over, unless the time control comes sooner.
const HORIZON: u32 = 32;
/// Seconds that the pace leaves on the clock, beside the overhead of the moves to come.
const RESERVE: f64 = 5.0;
/// The most that one move takes of what is left above the reserve.
const LARGEST_SHARE: f64 = 0.12;
/// Seconds for a usual move, however long the clock.
const LONGEST_USUAL: f64 = 60.0;
/// The first moves are known by heart: the pace slows until this one.
const OUT_OF_THE_OPENING: u32 = 10;

/// The mover's clock.
#[derive(Clone, Copy)]
pub struct TimeLeft {
    pub remaining: Duration,
    pub increment: Duration,
    pub moves_to_go: Option<u32>,
}

/// The time from `go` to the answer. `hardness` is the entropy of the choice, in nats: 0 for an
/// only move, about 2 in a quiet middlegame. With no clock and no deadline there is no time to use.
pub fn thinking_time(
    clock: Option<TimeLeft>,
    movetime: Option<Duration>,
    overhead: Duration,
    move_number: u32,
    hardness: f64,
    rng: &mut Rng,
) -> Duration {
    let on_clock = clock.map(|clock| allowance(clock, overhead));
    let deadline = movetime.map(|time| time.saturating_sub(overhead).as_secs_f64());
    let by_deadline = deadline.map(|seconds| (0.6 * seconds, 0.95 * seconds));
    let tighter = |a: (f64, f64), b: (f64, f64)| (a.0.min(b.0), a.1.min(b.1));
    let (usual, most) = on_clock.into_iter().chain(by_deadline).reduce(tighter).unwrap_or_default();

    let opening = f64::from(move_number.min(OUT_OF_THE_OPENING)) / f64::from(OUT_OF_THE_OPENING);
    // From half to double, and mostly near 1.
    let whim = (rng.f64() - rng.f64()).exp2();
    let wanted = usual.min(LONGEST_USUAL) * opening * (0.12 + 0.5 * hardness) * whim;
    Duration::from_secs_f64(wanted.min(most))
}

/// The usual and the longest time for a move, in seconds.
fn allowance(clock: TimeLeft, overhead: Duration) -> (f64, f64) {
    let moves = f64::from(clock.moves_to_go.map_or(HORIZON, |moves| moves.min(HORIZON) + 1));
    let spare = (clock.remaining.as_secs_f64() - RESERVE - moves * overhead.as_secs_f64()).max(0.0);
    (spare / moves + 0.8 * clock.increment.as_secs_f64(), LARGEST_SHARE * spare)
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(10);

    fn clock(remaining: Duration, increment: Duration) -> Option<TimeLeft> {
        Some(TimeLeft { remaining, increment, moves_to_go: None })
    }

    /// What a simulated clock shows after each of 200 moves, before its increment.
    fn readings(seconds: u64, increment: u64, hardness: f64) -> Vec<f64> {
        let [mut left, increment] = [seconds, increment].map(Duration::from_secs);
        let mut rng = Rng::with_seed(1);
        let mut play = |number| {
            let shown = left
                - thinking_time(clock(left, increment), None, OVERHEAD, number, hardness, &mut rng)
                - OVERHEAD;
            left = shown + increment;
            shown.as_secs_f64()
        };
        (1..=200).map(&mut play).collect()
    }

    #[test]
    fn even_a_long_game_of_hard_choices_stays_far_from_the_flag() {
        for (seconds, increment) in [(15, 0), (60, 0), (60, 30), (180, 2), (600, 0), (5400, 30)] {
            let least = readings(seconds, increment, 4.0).into_iter().fold(f64::MAX, f64::min);
            assert!(least > 3.0, "{seconds}+{increment} fell to {least}");
        }
    }

    #[test]
    fn forty_ordinary_moves_use_much_of_the_clock() {
        let left = readings(300, 0, 1.6)[39];
        assert!((60.0..180.0).contains(&left), "{left}");
    }

    #[test]
    fn a_deadline_is_kept_and_no_time_means_no_wait() {
        let time = |clock, movetime| {
            thinking_time(clock, movetime, OVERHEAD, 20, 5.0, &mut Rng::with_seed(1))
        };
        let (second, long_clock) = (Duration::from_secs(1), clock(Duration::MAX, Duration::MAX));
        assert!((second / 2..second - OVERHEAD).contains(&time(long_clock, Some(second))));
        assert!(time(long_clock, None) < 600 * second);
        assert_eq!(time(None, None), Duration::ZERO);
        assert_eq!(time(clock(second, second), None), Duration::ZERO);
    }
}
