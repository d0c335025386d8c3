//! From scores to winning chances, judgements and accuracy. `docs/analysis.md` states the same.

use std::fmt;

use shakmaty::Color;

use crate::engine::Score;
use crate::rules::words::player_name;

/// The slope of the curve that Lichess fitted to games between people. The engine's own
/// win-draw-loss model is far steeper: it would call any error in a lost position harmless.
const SLOPE: f64 = 0.00368;

/// The root-mean-square loss at which accuracy has fallen to 1/e.
const ACCURACY_SCALE: f64 = 30.0;

/// A mate in up to so many moves is one that a player can be asked to see.
const SHORT_MATE: u32 = 5;

/// A score from White's side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evaluation {
    Cp(i32),
    /// This side mates in so many moves; in 0, it has done so.
    Mate(Color, u32),
}

impl Evaluation {
    /// Turns round a score that is for the side to move.
    pub fn new(score: Score, turn: Color) -> Self {
        match score {
            Score::Cp(cp) => Self::Cp(turn.fold_wb(cp, -cp)),
            Score::Mate(moves) => {
                Self::Mate(if moves > 0 { turn } else { !turn }, moves.unsigned_abs())
            }
        }
    }

    /// The winning chance of `side`, from 0 to 100.
    pub fn chance(self, side: Color) -> f64 {
        let white = match self {
            Self::Cp(cp) => 100.0 / (1.0 + (-SLOPE * f64::from(cp)).exp()),
            Self::Mate(winner, _) => winner.fold_wb(100.0, 0.0),
        };
        side.fold_wb(white, 100.0 - white)
    }

    /// The centipawns for `side`, with a mate above all others, and the shortest highest.
    pub fn of(self, side: Color) -> i32 {
        side.fold_wb(1, -1)
            * match self {
                Self::Cp(cp) => cp,
                Self::Mate(winner, moves) => winner.fold_wb(1, -1) * (100_000 - 100 * moves as i32),
            }
    }

    /// In how many moves `side` mates, if that is soon.
    pub fn short_mate_by(self, side: Color) -> Option<u32> {
        let Self::Mate(winner, moves @ ..=SHORT_MATE) = self else { return None };
        (winner == side).then_some(moves)
    }

    /// `White is clearly better`.
    pub fn in_words(self) -> String {
        let leader = player_name(Color::from_white(self.of(Color::White) > 0));
        match self {
            Self::Mate(_, moves) => format!("{leader} mates in {moves}"),
            Self::Cp(-49..50) => "the game is about level".into(),
            Self::Cp(-119..120) => format!("{leader} is slightly better"),
            Self::Cp(-299..300) => format!("{leader} is clearly better"),
            Self::Cp(_) => format!("{leader} is winning"),
        }
    }

    /// The centipawns, unless it is a mate.
    pub fn cp(self) -> Option<i32> {
        if let Self::Cp(cp) = self { Some(cp) } else { None }
    }

    /// The moves to mate, negative if Black gives it.
    pub fn mate(self) -> Option<i64> {
        let Self::Mate(winner, moves) = self else { return None };
        Some(winner.fold_wb(1, -1) * i64::from(moves))
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Cp(0) => f.write_str("0.00"),
            Self::Cp(cp) => write!(f, "{:+.2}", f64::from(cp) / 100.0),
            Self::Mate(_, 0) => f.write_str("checkmate"),
            Self::Mate(winner, moves) => write!(f, "#{}{moves}", winner.fold_wb("", "-")),
        }
    }
}

/// How bad a move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Judgement {
    /// A small loss of winning chance.
    Inaccuracy,
    /// A serious one.
    Mistake,
    /// One that changes the game.
    Blunder,
}

impl Judgement {
    pub(crate) const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// The judgement on losing so many points of winning chance.
    pub(crate) fn of(loss: f64) -> Option<Self> {
        Self::ALL.into_iter().rfind(|it| loss >= it.least_loss())
    }

    pub(crate) fn least_loss(self) -> f64 {
        [5.0, 10.0, 15.0][self as usize]
    }

    /// The word that stands in JSON.
    pub fn name(self) -> &'static str {
        ["inaccuracy", "mistake", "blunder"][self as usize]
    }

    pub(crate) fn plural(self) -> &'static str {
        ["inaccuracies", "mistakes", "blunders"][self as usize]
    }

    /// `1 blunder`, `2 blunders`.
    pub(crate) fn counted(self, count: u64) -> String {
        format!("{count} {}", if count == 1 { self.name() } else { self.plural() })
    }

    /// The name as a sentence.
    pub(crate) fn sentence(self) -> &'static str {
        ["Inaccuracy.", "Mistake.", "Blunder."][self as usize]
    }

    pub(crate) fn nag(self) -> u8 {
        [6, 2, 4][self as usize]
    }
}

/// A side's accuracy from the losses of its moves. Squaring makes one blunder outweigh many slips.
pub fn accuracy(losses: impl Iterator<Item = f64>) -> Option<f64> {
    let (moves, squares) =
        losses.fold((0, 0.0), |(moves, sum), loss| (moves + 1, sum + loss * loss));
    accuracy_of_squares(squares, moves)
}

/// The same, from the sum of the squared losses.
pub fn accuracy_of_squares(squares: f64, moves: u64) -> Option<f64> {
    (moves > 0).then(|| 100.0 * (-(squares / moves as f64).sqrt() / ACCURACY_SCALE).exp())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_are_turned_to_whites_side() {
        let text = |score, turn| Evaluation::new(score, turn).to_string();
        assert_eq!(text(Score::Cp(31), Color::Black), "-0.31");
        assert_eq!(text(Score::Mate(2), Color::Black), "#-2");
        assert_eq!(text(Score::Mate(-2), Color::Black), "#2");
        assert_eq!(Evaluation::new(Score::Mate(0), Color::White).chance(Color::Black), 100.0);
    }

    #[test]
    fn the_formulas_give_the_documented_values() {
        assert_eq!(Evaluation::Cp(100).chance(Color::White).round(), 59.0);
        assert_eq!(Evaluation::Cp(300).chance(Color::Black).round(), 25.0);
        let judged = [4.9, 5.0, 10.0, 15.0].map(|loss| Judgement::of(loss).map(Judgement::name));
        assert_eq!(judged, [None, Some("inaccuracy"), Some("mistake"), Some("blunder")]);
        assert_eq!(accuracy([0.0].into_iter()), Some(100.0));
        assert_eq!(accuracy([3.0, 3.0].into_iter()).map(f64::round), Some(90.0));
        assert_eq!(accuracy([].into_iter()), None);
    }
}
