//! Doubting a lead that goes nowhere.
//!
//! The fifty-move rule is what draws a fortress, and it lies far beyond the horizon. But when
//! iteration after iteration finds no better score and no line that makes progress, the reported
//! score sinks. The tree keeps the true one, so the leader goes on trying.

use shakmaty::{Color, Role};

use crate::board::{Board, Move};
use crate::cpu::SCALAR;
use crate::eval::mop_up_score;
use crate::search::job::PvLine;
use crate::search::score::{Score, is_decisive};

/// A shorter line may be a manoeuvre.
const IDLE_PLIES: usize = 16;
/// What is left of the score after each further iteration that stalls.
const KEPT_PERCENT: Score = 84;

/// How far the score is still believed.
pub struct FortressWatch {
    belief_percent: Score,
    /// The lead when there was last any progress.
    lead: Score,
}

impl FortressWatch {
    pub fn new() -> Self {
        Self { belief_percent: 100, lead: 0 }
    }

    /// Takes in the best line of an iteration.
    pub fn update(&mut self, root: &Board, best: &PvLine) {
        let leader = if best.score > 0 { root.turn() } else { !root.turn() };
        let lead = best.score.abs();
        let growing = lead > self.lead + self.lead / 8;
        // Mop-up endings are known to be won, however long they take.
        if growing || mop_up_score(root).is_some() || makes_progress(root, &best.pv, leader) {
            *self = Self { belief_percent: 100, lead };
        } else if best.pv.len() >= IDLE_PLIES {
            self.belief_percent = self.belief_percent * KEPT_PERCENT / 100;
        }
    }

    /// Lowers the best line's lead, and with it that of any worse line.
    pub fn discount(&self, lines: &mut [PvLine]) {
        let doubt = |score: Score| score * (100 - self.belief_percent) / 100;
        let best = lines.first().map_or(0, |line| line.score);
        for line in lines.iter_mut().filter(|line| !is_decisive(line.score)) {
            // A defender's worse moves stay as much worse as they are.
            line.score -= doubt(if best < 0 { best } else { line.score.max(0) });
        }
    }
}

/// Whether the leader moves a pawn or captures in the line.
fn makes_progress(root: &Board, pv: &[Move], leader: Color) -> bool {
    let mut board = *root;
    pv.iter().any(|&mv| {
        let progress =
            board.turn() == leader && (mv.is_capture() || board.mover(mv).role() == Role::Pawn);
        board = board.play(SCALAR, mv);
        progress
    })
}
