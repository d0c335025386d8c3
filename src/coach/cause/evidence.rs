//! The two lines from which a cause is read, and the cause itself.

use std::fmt;

use shakmaty::{Color, Move, Position, Role};

use super::kind::CauseKind;
use super::material::{Continuation, value};
use crate::coach::analyst::Opinion;
use crate::coach::judge::Evaluation;
use crate::rules::Game;

/// A deficit, in centipawns, at which no one piece matters to the score.
const HOPELESS: i32 = 1200;

/// Why a move is bad. It displays as what the move does: `allows mate in 2: Qg5+ Kh8 Qg7#`.
#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    /// The type of error.
    pub kind: CauseKind,
    /// What the move does: `allows mate in 2`.
    pub claim: String,
    /// The moves that prove it: the start of the refutation or, for a miss, of the best line.
    pub line: Vec<Move>,
    san: String,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colon = if self.san.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{}", self.claim, self.san)
    }
}

/// The best line, and the line of the move played. Both start at the same position.
pub struct Evidence {
    pub(super) mover: Color,
    pub best: Continuation,
    pub played: Continuation,
    pub before: Evaluation,
    pub after: Evaluation,
    /// Whether the material that one of the lines wins could be kept, or goes in both.
    pub(super) is_disproved: bool,
    /// Whether the refutation was threatened before the move.
    pub(super) was_threatened: bool,
}

impl Evidence {
    /// `before` is the opinion of the game's position, and `after` of the one after `played`.
    pub fn new(game: &Game, played: Move, before: &Opinion, after: &Opinion) -> Self {
        let mut best = Continuation::new(game, &before.line);
        let mut line = Continuation::new(game, &[&[played], &after.line[..]].concat());
        // A side that is so far ahead gives pieces back at will, so only the exchange counts.
        let is_hopeless = before.evaluation.of(game.position().turn()) < -HOPELESS;
        let takes = after.line.first().is_some_and(|reply| reply.is_capture());
        if is_hopeless && takes && after.evaluation.mate().is_none() {
            [best, line] = [best, line].map(|it| it.branch(it.end_of_exchange(), &[]));
        }
        // A safe capture is not counted if the best move takes as much, or if a pawn costs a piece.
        let (taken, opponent) = (played.capture().map(value), !game.position().turn());
        if taken.is_some() && !line.is_recapture(1) {
            best.counted_from = usize::from(taken == best.moves[0].capture().map(value));
            line.counted_from = 1;
            let costs_a_piece = line
                .gain(opponent)
                .is_some_and(|it| !line.spoils(opponent, it.plies).is_only_pawns());
            line.counted_from =
                best.counted_from.max(usize::from(taken == Some(1) && costs_a_piece));
        }
        let (mover, before, after) = (game.position().turn(), before.evaluation, after.evaluation);
        let (is_disproved, was_threatened) = (false, false);
        Self { mover, best, played: line, before, after, is_disproved, was_threatened }
    }

    /// How far the mover's score falls, in centipawns.
    pub(super) fn fall(&self) -> i32 {
        self.before.of(self.mover) - self.after.of(self.mover)
    }

    /// Whether the lines soon differ by a piece, so that nothing mild can be the reason.
    pub(super) fn costs_a_piece(&self) -> bool {
        const PLIES: usize = 10;
        self.best.kept(self.mover, PLIES) - self.played.kept(self.mover, PLIES)
            >= value(Role::Knight)
    }

    /// The line that favours `side`.
    pub(super) fn line_for(&self, side: Color) -> &Continuation {
        if side == self.mover { &self.best } else { &self.played }
    }

    /// The score for `side` in that line.
    pub(super) fn prospects(&self, side: Color) -> i32 {
        if side == self.mover { self.before } else { self.after }.of(side)
    }

    /// A cause that is shown by the first `plies` of the line for `side`. Of each pair of kinds and
    /// verbs, the first is for what the move allows, and the second for what it misses.
    pub(super) fn say(
        &self,
        side: Color,
        ways: [(CauseKind, &str); 2],
        what: &str,
        plies: usize,
    ) -> Cause {
        let (kind, verb) = ways[usize::from(side == self.mover)];
        self.claim(kind, format!("{verb} {what}"), plies)
    }

    pub(super) fn claim(&self, kind: CauseKind, claim: String, plies: usize) -> Cause {
        let (line, first) = if kind.is_miss() { (&self.best, 0) } else { (&self.played, 1) };
        Cause {
            kind,
            claim,
            line: line.moves[first..plies].to_vec(),
            san: line.spell(first..plies),
        }
    }
}
