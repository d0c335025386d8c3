//! What one move leads to: how good it is, why, and what would have been better.

use std::fmt;

use shakmaty::{Color, Move, Position};

use super::analyst::{Analyst, Opinion};
use super::cause::Cause;
use super::judge::{Evaluation, Judgement};
use super::purpose::{Purpose, spell};
use super::verdict::Verdict;
use crate::engine::Limits;
use crate::formats::pgn::move_number;
use crate::rules::words::list;
use crate::rules::{Game, MoveError};

/// How many plies of the engine's line are shown where there are no words for it.
const LINE_PLIES: usize = 4;
/// A move that costs less winning chance than this is as good as the best.
const NEGLIGIBLE: f64 = 2.0;
/// With less winning chance than this, no move is called good.
const LOST: f64 = 15.0;

/// The engine's word on one move. It displays as sentences that start with the move, and with
/// `{:#}` with its number too.
pub struct Appraisal {
    pub mover: Color,
    number: String,
    san: String,
    /// The winning chance that it costs, from 0 to 100; `None` for the engine's own choice.
    loss: Option<f64>,
    cause: Option<Cause>,
    /// For a judged move, what the best reply does.
    reply: Option<String>,
    purposes: Vec<Purpose>,
    /// The engine's own choice and its purposes, if the difference matters.
    better: Option<(String, Vec<Purpose>)>,
    after: Evaluation,
    /// The play expected to follow.
    sequel: String,
}

impl Appraisal {
    /// Searches the positions after and before the legal move `m`. In that order the transposition
    /// table brings hindsight.
    pub fn search(
        analyst: &mut Analyst,
        game: &Game,
        m: Move,
        limits: &Limits,
    ) -> Result<Self, MoveError> {
        let mut next = game.as_at(game.plies());
        next.push(m)?;
        let after = analyst.opinion(&next, limits);
        let before = analyst.opinion(game, limits);
        let verdict = Verdict::search(analyst, game, m, [&before, &after], limits);
        Ok(Self::of(game, m, &before, &after, verdict))
    }

    /// The first move of `opinion`'s line, if there is a legal move.
    pub fn of_best(game: &Game, opinion: &Opinion) -> Option<Self> {
        let (best, after) = split(game, opinion)?;
        Some(Self::of(game, best, opinion, &after, Verdict::default()))
    }

    fn of(game: &Game, m: Move, before: &Opinion, after: &Opinion, verdict: Verdict) -> Self {
        let (position, mover) = (game.position(), game.position().turn());
        let other = split(game, before).filter(|&(best, _)| best != m);
        let loss = other.is_some().then_some(verdict.loss);
        let is_slow = match (before.evaluation, after.evaluation) {
            (Evaluation::Mate(winner, moves @ ..=2), Evaluation::Mate(_, left)) => {
                winner == mover && left >= moves
            }
            _ => false,
        };
        let other = other.filter(|_| verdict.judgement().is_some() || is_slow);
        let mut next = position.clone();
        next.play_unchecked(m);
        Self {
            mover,
            number: move_number(position),
            san: game.san(m),
            loss,
            reply: verdict.reply(game, m),
            cause: verdict.cause,
            purposes: Purpose::find(game, m, after),
            better: other.map(|(best, after)| (game.san(best), Purpose::find(game, best, &after))),
            after: after.evaluation,
            sequel: spell(&next, &after.line[..after.line.len().min(LINE_PLIES)]),
        }
    }

    fn judgement(&self) -> Option<Judgement> {
        self.loss.and_then(Judgement::of)
    }

    pub fn is_blunder(&self) -> bool {
        self.judgement() == Some(Judgement::Blunder)
    }

    /// The move as something to play: "Nf3, which develops the knight."
    pub fn as_advice(&self) -> String {
        match &self.purposes[..] {
            [] => format!("{}. {}", self.san, self.outlook()),
            purposes => recommend(&self.san, purposes),
        }
    }

    /// How good the move is and why, which leaves the learner to find a better one.
    pub fn without_remedy(&self) -> String {
        let is_mated = matches!(self.after, Evaluation::Mate(winner, _) if winner != self.mover);
        let grade = match (self.judgement(), self.loss) {
            (Some(Judgement::Inaccuracy), _) => "is an inaccuracy".into(),
            (Some(judgement), _) => format!("is a {}", judgement.name()),
            _ if self.better.is_some() => "is not the best move".into(),
            _ if is_mated => "cannot save the game".into(),
            (None, None) => "is the best move".to_owned(),
            _ if self.after.chance(self.mover) < LOST => "changes little".into(),
            (None, Some(..NEGLIGIBLE)) => "is a good move".into(),
            _ => "is playable".into(),
        };
        let is_over = self.sequel.is_empty();
        let why = match (&self.cause, &self.reply) {
            (Some(cause), _) => format!("It {cause}."),
            (None, Some(reply)) => format!("{reply} Then {}.", self.after.in_words()),
            _ if self.purposes.is_empty() || (is_mated && !is_over) => self.outlook(),
            _ => format!("It {}.", list(&self.purposes, "and")),
        };
        format!("{} {grade}. {why}", self.san)
    }

    /// What to expect, for want of a reason that has a name.
    fn outlook(&self) -> String {
        let state = self.after.in_words();
        match (&*self.sequel, self.after) {
            ("", _) => format!("Then {state}."),
            (sequel, Evaluation::Cp(_)) => format!("After {sequel}, {state}."),
            (sequel, _) if sequel.ends_with('#') => format!("{state}: {sequel}."),
            (sequel, _) => format!("{state}: {sequel} and so on."),
        }
    }
}

impl fmt::Display for Appraisal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() {
            write!(f, "{} ", self.number)?;
        }
        f.write_str(&self.without_remedy())?;
        let Some((san, purposes)) = &self.better else { return Ok(()) };
        write!(f, "\nBetter is {}", recommend(san, purposes))
    }
}

fn recommend(san: &str, purposes: &[Purpose]) -> String {
    match purposes {
        [] => format!("{san}."),
        _ => format!("{san}, which {}.", list(purposes, "and")),
    }
}

/// The first move of `opinion`'s line, and the same opinion from the position after it.
fn split(game: &Game, opinion: &Opinion) -> Option<(Move, Opinion)> {
    let (&first, rest) = opinion.line.split_first()?;
    let evaluation = match opinion.evaluation {
        Evaluation::Mate(winner, moves) if winner == game.position().turn() => {
            Evaluation::Mate(winner, moves.saturating_sub(1))
        }
        other => other,
    };
    Some((first, Opinion { evaluation, line: rest.to_vec() }))
}
