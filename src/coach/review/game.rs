//! A game with the engine's opinion of each position, and what follows from that for each move.

use std::sync::Arc;
use std::time::Duration;

use shakmaty::{Chess, Color, Move, Position};

use super::about;
use super::puzzle::Puzzle;
use crate::coach::analyst::Opinion;
use crate::coach::cause::Cause;
use crate::coach::judge::{self, Evaluation, Judgement};
use crate::coach::verdict::Verdict;
use crate::formats::pgn::{self, MoveNode, PgnGame, Variation};
use crate::rules::Game;

/// How much of the engine's line is shown, unless a cause needs more. Its far end is little more
/// than a guess.
const LINE_PLIES: usize = 8;

/// A game and the engine's opinion of each of its positions.
pub struct Review {
    /// Its number in the input, from 1.
    pub number: u64,
    /// The game as it was read.
    pub record: PgnGame,
    /// The side of the player under study, if there is one.
    pub student: Option<Color>,
    /// What the engine warned of while it searched.
    pub warnings: Vec<String>,
    pub(super) puzzles: Vec<Puzzle>,
    pub(super) game: Arc<Game>,
    /// For each position, the opinion of it and the verdict on the move played there.
    findings: Vec<(Opinion, Verdict)>,
}

/// One move of a review.
pub struct ReviewedMove<'a> {
    /// The move as it was read.
    pub node: &'a MoveNode,
    /// The position in which it was played.
    pub position: &'a Chess,
    /// The position after it.
    pub reached: &'a Chess,
    /// The score before it.
    pub before: Evaluation,
    /// The score after it.
    pub after: Evaluation,
    /// What the engine would have played, and how it expected the game to go on.
    pub best_line: Vec<MoveNode>,
    /// The mover's loss of winning chance, from 0 to 100.
    pub loss: f64,
    /// How bad it is, if at all.
    pub judgement: Option<Judgement>,
    /// For a judged move, the best play after it.
    pub refutation: Vec<MoveNode>,
    /// For a judged move, what is wrong with it, where the lines prove that.
    pub cause: Option<Cause>,
    /// The mover's time after it, from `[%clk]`.
    pub clock: Option<Duration>,
    explanation: Option<String>,
}

impl Review {
    /// `findings` has an entry for each position of `game`, which is the record's main line.
    pub(super) fn new(
        record: PgnGame,
        game: Arc<Game>,
        findings: Vec<(Opinion, Verdict)>,
        warnings: Vec<String>,
    ) -> Self {
        Self { number: 1, record, student: None, warnings, puzzles: Vec::new(), game, findings }
    }

    /// The verdict on the move at `ply`.
    pub(super) fn verdict(&self, ply: usize) -> &Verdict {
        &self.findings[ply].1
    }

    /// The opinion of the position after so many plies.
    pub(super) fn opinion(&self, ply: usize) -> &Opinion {
        &self.findings[ply].0
    }

    /// The moves of the main line.
    pub fn moves(&self) -> impl Iterator<Item = ReviewedMove<'_>> {
        (0..self.game.plies()).map(|ply| self.move_at(ply))
    }

    pub(super) fn move_at(&self, ply: usize) -> ReviewedMove<'_> {
        let (node, verdict) = (&self.record.line.moves[ply], self.verdict(ply));
        let [position, reached] = [ply, ply + 1].map(|ply| &self.game.positions()[ply]);
        let plies = |is_best_line: bool| {
            let proved = verdict.cause.as_ref().filter(|it| it.kind.is_miss() == is_best_line);
            proved.map_or(0, |cause| cause.line.len()).max(LINE_PLIES)
        };
        let judged = verdict.judgement().and(node.played);
        ReviewedMove {
            node,
            position,
            reached,
            before: self.opinion(ply).evaluation,
            after: self.opinion(ply + 1).evaluation,
            best_line: spell(position, &verdict.best_line, plies(true)),
            loss: verdict.loss,
            judgement: verdict.judgement(),
            refutation: spell(reached, &verdict.refutation, plies(false)),
            cause: verdict.cause.clone(),
            clock: about::clock(node),
            explanation: judged
                .and_then(|played| verdict.explanation(&self.game.as_at(ply), played)),
        }
    }

    fn losses(&self, side: Color) -> impl Iterator<Item = f64> {
        let is_theirs = move |&ply: &usize| {
            self.game.positions()[ply].turn() == side && self.game.moves()[ply].is_some()
        };
        (0..self.game.plies()).filter(is_theirs).map(|ply| self.verdict(ply).loss)
    }

    /// `None` for a side that made no move.
    pub fn accuracy(&self, side: Color) -> Option<f64> {
        judge::accuracy(self.losses(side))
    }

    /// The accuracy as people read it.
    pub fn accuracy_text(&self, side: Color) -> String {
        self.accuracy(side).map_or("-".to_owned(), |accuracy| format!("{accuracy:.0}%"))
    }

    /// How many moves of `side` got this judgement.
    pub fn count(&self, side: Color, judgement: Judgement) -> usize {
        self.losses(side).filter(|&loss| Judgement::of(loss) == Some(judgement)).count()
    }

    /// The plies of the mistakes and blunders, and only the student's if there is one.
    pub(super) fn mistakes(&self) -> impl Iterator<Item = usize> {
        (0..self.game.plies()).filter(|&ply| {
            self.verdict(ply).judgement() >= Some(Judgement::Mistake)
                && self.student.is_none_or(|side| side == self.game.positions()[ply].turn())
        })
    }
}

impl ReviewedMove<'_> {
    /// The sign of the judgement, such as `?!`.
    pub fn sign(&self) -> &'static str {
        self.judgement.and_then(|judgement| pgn::sign(judgement.nag())).unwrap_or_default()
    }

    /// The move with its number and sign: `12... Nf6??`.
    pub fn name(&self) -> String {
        format!("{} {}{}", pgn::move_number(self.position), self.node.san, self.sign())
    }

    /// The judgement in words, for a move that has one: `Blunder. Nf3 was best.`
    pub fn sentence(&self) -> Option<String> {
        Some(format!("{} {} was best.", self.judgement?.sentence(), self.best_line.first()?.san))
    }

    /// The cause or the best reply, in sentences: `Nf6 allows mate in 1: Qxf7#.`
    pub fn explanation(&self) -> Option<String> {
        self.explanation.clone()
    }

    /// The engine's line as a variation.
    pub fn variation(&self) -> Variation {
        Variation { moves: self.best_line.clone(), ..Variation::default() }
    }
}

/// The first `plies` of `line`, as nodes.
pub(super) fn spell(position: &Chess, line: &[Move], plies: usize) -> Vec<MoveNode> {
    let play = |position: &mut Chess, &mv| {
        let node = MoveNode::new(position, mv);
        position.play_unchecked(mv);
        Some(node)
    };
    line.iter().take(plies).scan(position.clone(), play).collect()
}
