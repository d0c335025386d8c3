//! Thinking longer when the search is in doubt, and less when the move is clear.

use crate::board::Move;
use crate::search::score::Score;
use crate::search::tunables::Tunables;

/// More iterations of the same than this say nothing new.
const LONGEST_RUN: i32 = 8;
/// A score this near the average counts as unchanged.
const STEADY_MARGIN: Score = 14;

/// What the iterations so far say of how settled the search is.
#[derive(Default)]
pub(super) struct Confidence {
    best: Move,
    score: Option<Score>,
    /// Of the iterations before that one.
    average_score: Option<Score>,
    /// The score of our last move.
    last_score: Option<Score>,
    same_move: i32,
    same_score: i32,
}

impl Confidence {
    pub fn new(last_score: Option<Score>) -> Self {
        Self { last_score, ..Self::default() }
    }

    /// Takes in an iteration.
    pub fn update(&mut self, best: Move, score: Score) {
        let previous = self.score.unwrap_or(score);
        let average = (3 * self.average_score.unwrap_or(previous) + previous) / 4;
        let extend = |run: i32, same| if same { (run + 1).min(LONGEST_RUN) } else { 0 };
        self.same_move = extend(self.same_move, best == self.best);
        self.same_score = extend(self.same_score, (score - average).abs() <= STEADY_MARGIN);
        (self.best, self.score, self.average_score) = (best, Some(score), Some(average));
    }

    /// The score of the last iteration.
    pub fn score(&self) -> Option<Score> {
        self.score
    }

    /// For how many iterations both the move and the score have stood.
    pub fn steadiness(&self) -> i32 {
        self.same_move.min(self.same_score)
    }

    /// What to multiply the soft limit by. The best move has had `node_share` of the nodes, and
    /// the last iteration changed its mind so many times.
    pub fn time_factor(&self, tune: &Tunables, node_share: f64, changes: i32) -> f64 {
        let percent = |value: i32| f64::from(value) / 100.0;
        let rivalry = percent(tune.time_node_share_base())
            - percent(tune.time_node_share_slope()) * node_share;
        let unsettled = tune.time_unstable()
            - tune.time_stability_step() * self.same_move
            - tune.time_steady_score_step() * self.same_score
            + tune.time_best_move_change() * changes.min(4);
        let drop = |from: Option<Score>, weight| {
            from.zip(self.score).map_or(0.0, |(from, to)| percent(from - to) * percent(weight))
        };
        let worry = 1.0
            + drop(self.average_score, tune.time_score_drop())
            + drop(self.last_score, tune.time_drop_since_last_move());
        percent(tune.time_percent())
            * rivalry.max(0.3)
            * percent(unsettled).max(0.3)
            * worry.clamp(0.8, 1.5)
    }
}
