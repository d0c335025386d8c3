//! From a rating to the way that it plays.

use super::levels::LEVELS;

pub const MIN_ELO: i32 = LEVELS[0].0;
pub const MAX_ELO: i32 = LEVELS[LEVELS.len() - 1].0;
/// The `Skill Level` that means no limit.
pub const FULL_SKILL: i32 = 20;
/// Effort runs from zero to this.
pub const MAX_EFFORT: i32 = 1000;

/// The fields of [`Manner`], at equal steps of effort.
#[rustfmt::skip]
const MANNERS: [[f64; 5]; 6] = [
    // temperature, considered, compared, nodes, trust
    [1.60,  1.5, 2.0,       1.0,   0.05],
    [0.70,  2.0, 3.0,       1.0,   0.20],
    [0.35,  3.0, 4.0,      20.0,   1.00],
    [0.30,  5.0, 5.0,     600.0,   4.00],
    [0.30, 10.0, 4.0,  12_000.0,  16.00],
    [0.30, 40.0, 2.0, 300_000.0, 100.00],
];

/// What a level of effort comes to.
#[derive(Clone, Copy, Debug)]
pub struct Manner {
    /// At 1 the moves come to mind as often as people play them; below, the usual ones more often.
    pub temperature: f64,
    /// How many moves come to mind. The rest are overlooked.
    pub considered: f64,
    /// How many of those, the best by the search, can be played.
    pub compared: f64,
    pub nodes: f64,
    /// What the search's score counts for against a move's appeal: nats for three pawns.
    pub trust: f64,
}

impl Manner {
    pub fn at(effort: i32) -> Self {
        let last = MANNERS.len() - 1;
        let place = f64::from(effort) / f64::from(MAX_EFFORT) * last as f64;
        let below = (place as usize).min(last - 1);
        let (low, high) = (MANNERS[below], MANNERS[below + 1]);
        let [temperature, considered, compared, nodes, trust] =
            std::array::from_fn(|i| low[i] * (high[i] / low[i]).powf(place - below as f64));
        Self { temperature, considered, compared, nodes, trust }
    }
}

/// The rating of a `Skill Level`, in equal steps; `None` at full strength.
pub fn elo_of_skill(skill: i32) -> Option<i32> {
    (skill < FULL_SKILL).then(|| MIN_ELO + (MAX_ELO - MIN_ELO) * skill / FULL_SKILL)
}

/// The effort that plays at a rating.
pub fn effort_at(elo: i32) -> i32 {
    let above = LEVELS.partition_point(|&(rating, _)| rating < elo).clamp(1, LEVELS.len() - 1);
    let ((low_elo, low), (high_elo, high)) = (LEVELS[above - 1], LEVELS[above]);
    low + (high - low) * (elo - low_elo) / (high_elo - low_elo)
}

#[test]
fn effort_rises_with_the_rating_and_passes_through_the_table() {
    let efforts: Vec<_> = (MIN_ELO..=MAX_ELO).step_by(100).map(effort_at).collect();
    assert!(efforts.is_sorted_by(|a, b| a < b), "{efforts:?}");
    for (elo, effort) in LEVELS {
        assert_eq!(effort_at(elo), effort);
        assert!((0..=MAX_EFFORT).contains(&effort));
    }
}
