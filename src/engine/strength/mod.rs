//! Playing below full strength.
//!
//! A weak player sees little and misjudges a little. So the search gets few nodes, scores several
//! moves, and one is drawn by lot, the likelier the less it loses. One number, the effort, sets all
//! three, and a measured table gives the effort for a rating. No clock enters into it, so a level
//! plays alike on every machine.

mod levels;
mod pace;

use fastrand::Rng;
use shakmaty::{Chess, Color, Position};

use super::{Line, Score};
pub use levels::LEVELS;
pub use pace::thinking_time;

pub const MIN_ELO: i32 = LEVELS[0].0;
pub const MAX_ELO: i32 = LEVELS[LEVELS.len() - 1].0;
/// The `Skill Level` that means no limit.
pub const FULL_SKILL: i32 = 20;
/// Effort runs from zero to this.
pub const MAX_EFFORT: i32 = 1000;

/// No move is played that is seen to lose more than so many times the blur,
const WORST_IN_BLURS: f64 = 4.0;
/// or more than about a rook.
const WORST_CP: f64 = 500.0;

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

/// How one move is to be chosen.
#[derive(Clone, Copy, Debug)]
pub struct Handicap {
    /// No new iteration starts after this many nodes.
    pub nodes: u64,
    /// How many moves are scored.
    pub candidates: usize,
    /// The loss, in centipawns, that makes a move e times less likely to be played.
    blur: f64,
}

impl Handicap {
    pub fn new(effort: i32, position: &Chess) -> Self {
        let share = f64::from(effort) / f64::from(MAX_EFFORT);
        let between = |weakest: f64, best: f64| weakest * (best / weakest).powf(share);
        let nodes = between(30.0, 300_000.0) as u64;
        if is_won_ending(position) {
            // Blurred play wanders until the game is drawn. Try harder as the 50 moves run out.
            let needed = 10_000 * u64::from(2 + position.halfmoves().min(100));
            return Self { nodes: nodes.max(needed), candidates: 1, blur: 1.0 };
        }
        let candidates = (between(32.0, 1.0).round() as usize).max(2);
        Self { nodes, candidates, blur: between(400.0, 2.0) }
    }

    /// The index of the line to play. A mate that was seen is neither missed nor walked into.
    pub fn choose(&self, lines: &[Line], rng: &mut Rng) -> usize {
        let worth = |line: &Line| match line.score {
            Score::Cp(centipawns) => f64::from(centipawns),
            Score::Mate(moves) => f64::from(moves.signum() * 1000 - moves) * 1000.0,
        };
        let worst = (WORST_IN_BLURS * self.blur).min(WORST_CP);
        let losses = lines.iter().take(self.candidates).map(|line| worth(&lines[0]) - worth(line));
        let odds: Vec<_> = losses
            .take_while(|&loss| loss <= worst)
            .map(|loss| (-loss / self.blur).exp())
            .collect();
        let mut lot = rng.f64() * odds.iter().sum::<f64>();
        let drawn = odds.iter().position(|odds| {
            lot -= odds;
            lot < 0.0
        });
        drawn.unwrap_or(0)
    }
}

/// Whether only technique is left for the side to move: it faces a bare king, or is at least a
/// rook's worth ahead of one that has no more than a minor piece.
pub fn is_won_ending(position: &Chess) -> bool {
    let material = |color: Color| {
        let men = position.board().material_side(color);
        let pieces = [(men.knight, 3), (men.bishop, 3), (men.rook, 5), (men.queen, 9)];
        let pieces: i32 = pieces.into_iter().map(|(count, worth)| i32::from(count) * worth).sum();
        (pieces, pieces + i32::from(men.pawn))
    };
    let ((_, ours), (their_pieces, theirs)) =
        (material(position.turn()), material(!position.turn()));
    theirs == 0 || (their_pieces <= 3 && ours - theirs >= 5)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Bound, Engine, Limits, Wdl};
    use crate::rules::{Ending, Game, Side};

    fn choices(scores: &[Score]) -> Vec<usize> {
        let wdl = Wdl { win: 0, draw: 1000, loss: 0 };
        let line =
            |&score| Line { depth: 1, seldepth: 1, score, bound: Bound::Exact, wdl, pv: vec![] };
        let lines: Vec<_> = scores.iter().map(line).collect();
        let (handicap, mut rng) =
            (Handicap::new(effort_at(MIN_ELO), &Chess::new()), Rng::with_seed(1));
        let mut chosen: Vec<_> = (0..1000).map(|_| handicap.choose(&lines, &mut rng)).collect();
        chosen.sort_unstable();
        chosen.dedup();
        chosen
    }

    #[test]
    fn the_weakest_level_errs_but_gives_no_queen_away() {
        assert_eq!(choices(&[Score::Cp(20), Score::Cp(-80), Score::Cp(-900)]), [0, 1]);
    }

    #[test]
    fn a_mate_in_sight_is_never_blurred() {
        assert_eq!(choices(&[Score::Mate(1), Score::Mate(2), Score::Cp(5000)]), [0]);
        assert_eq!(choices(&[Score::Cp(-5000), Score::Mate(-2), Score::Mate(-1)]), [0]);
        assert_eq!(choices(&[Score::Mate(-2), Score::Mate(-1)]), [0]);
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

    #[test]
    fn a_far_higher_rating_wins() {
        let mut players = [2000, MIN_ELO].map(|elo| {
            let mut engine = Engine::new().unwrap();
            engine.fix_effort(effort_at(elo), 1);
            engine
        });
        let mut game = Game::new();
        while game.outcome().is_none() {
            let outcome = players[game.plies() % 2].search(&game, &Limits::new());
            game.push(outcome.best.unwrap().legal()).unwrap();
        }
        assert_eq!(game.outcome(), Some(Ending::Checkmate(Side::White)), "{}", game.fen());
    }
}
