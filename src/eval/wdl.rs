//! What a score means: the chances of winning, drawing and losing.

use crate::board::Board;

/// A logistic curve of the chance to win against the search's score, fitted to the network's own
/// games. Each pair holds the value with only kings left, then with all the material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WdlModel {
    /// The score at which half of the games are won.
    pub half_won: [u16; 2],
    /// How much score multiplies the odds of winning by e.
    pub spread: [u16; 2],
}

impl WdlModel {
    /// For a network that has not been fitted: the search's scores are shown as they are.
    pub const UNFITTED: Self = Self { half_won: [100; 2], spread: [60; 2] };

    /// The share of the material that is left, from 0 to 1.
    pub fn phase(board: &Board) -> f64 {
        f64::from(board.material_points().min(78)) / 78.0
    }

    /// The chance that `score` wins at this [`phase`](Self::phase).
    pub fn win_chance(&self, score: i32, phase: f64) -> f64 {
        let shortfall = blend(self.half_won, phase) - f64::from(score);
        1.0 / (1.0 + (shortfall / blend(self.spread, phase)).exp())
    }

    /// A score that is no mate, scaled so that 100 wins half of the games.
    pub fn centipawns(&self, score: i32, board: &Board) -> i32 {
        (f64::from(score) * 100.0 / blend(self.half_won, Self::phase(board))).round() as i32
    }

    /// The search's score for so many [`centipawns`](Self::centipawns).
    pub fn score(&self, centipawns: i32, board: &Board) -> i32 {
        (f64::from(centipawns) * blend(self.half_won, Self::phase(board)) / 100.0).round() as i32
    }

    /// Wins, draws and losses in a thousand games.
    pub fn per_mille(&self, score: i32, board: &Board) -> [u32; 3] {
        let phase = Self::phase(board);
        let [wins, losses] =
            [score, -score].map(|score| (1000.0 * self.win_chance(score, phase)).round() as u32);
        let losses = losses.min(1000 - wins);
        [wins, 1000 - wins - losses, losses]
    }
}

fn blend([bare, full]: [u16; 2], phase: f64) -> f64 {
    f64::from(bare) * (1.0 - phase) + f64::from(full) * phase
}
