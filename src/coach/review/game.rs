//! A game with the engine's opinion of each position, and what follows from that for each move.

use std::sync::Arc;

use shakmaty::{Chess, Color, Move, Position};

use crate::coach::analyst::Opinion;
use crate::coach::judge::{self, Evaluation, Judgement};
use crate::formats::pgn::{self, GameResult, MoveNode, PgnGame, Variation};
use crate::rules::Game;

/// How much of the engine's line is shown. Its far end is little more than a guess.
const LINE_PLIES: usize = 8;

/// A game and the engine's opinion of each of its positions.
pub struct Review {
    pub number: u64,
    pub record: PgnGame,
    /// What the engine warned of while it searched.
    pub warnings: Vec<String>,
    game: Arc<Game>,
    opinions: Vec<Opinion>,
}

/// One move of a review.
pub struct ReviewedMove<'a> {
    pub node: &'a MoveNode,
    /// The position in which it was played.
    pub position: &'a Chess,
    pub before: Evaluation,
    pub after: Evaluation,
    /// What the engine would have played, and how it expected the game to go on.
    pub best_line: Vec<MoveNode>,
    /// The mover's loss of winning chance, from 0 to 100.
    pub loss: f64,
    pub judgement: Option<Judgement>,
}

impl Review {
    /// `opinions` are those of the positions of `game`, which is the record's main line.
    pub(super) fn new(
        number: u64,
        record: PgnGame,
        game: Arc<Game>,
        mut opinions: Vec<Opinion>,
        warnings: Vec<String>,
    ) -> Self {
        let is_claimed = record.result == GameResult::Draw && game.claimable_draw().is_some();
        // The engine would play on from a draw by rule, and give the score for that.
        if game.outcome().map_or(is_claimed, |ending| ending.winner().is_none()) {
            opinions[game.plies()].evaluation = Evaluation::Cp(0);
        }
        Self { number, record, warnings, game, opinions }
    }

    /// The evaluation of the first position.
    pub fn first_evaluation(&self) -> Evaluation {
        self.opinions[0].evaluation
    }

    /// The moves of the main line.
    pub fn moves(&self) -> impl Iterator<Item = ReviewedMove<'_>> {
        let moves = self.record.line.moves.iter().zip(self.game.positions());
        moves.zip(self.opinions.array_windows()).map(|((node, position), [before, after])| {
            let (best_line, before, after) =
                (spell(position, &before.line), before.evaluation, after.evaluation);
            // If the score drops after the engine's own choice, the earlier score was at fault.
            let is_other = node.played.is_some()
                && best_line.first().is_some_and(|best| best.played != node.played);
            let drop = before.chance(position.turn()) - after.chance(position.turn());
            let loss = if is_other { drop.max(0.0) } else { 0.0 };
            ReviewedMove {
                node,
                position,
                before,
                after,
                best_line,
                loss,
                judgement: Judgement::of(loss),
            }
        })
    }

    fn moves_of(&self, side: Color) -> impl Iterator<Item = ReviewedMove<'_>> {
        self.moves().filter(move |it| it.position.turn() == side && it.node.played.is_some())
    }

    /// `None` for a side that made no move.
    pub fn accuracy(&self, side: Color) -> Option<f64> {
        judge::accuracy(self.moves_of(side).map(|it| it.loss))
    }

    /// The accuracy as people read it.
    pub fn accuracy_text(&self, side: Color) -> String {
        self.accuracy(side).map_or("-".to_owned(), |accuracy| format!("{accuracy:.0}%"))
    }

    /// How many moves of `side` got this judgement.
    pub fn count(&self, side: Color, judgement: Judgement) -> usize {
        self.moves_of(side).filter(|it| it.judgement == Some(judgement)).count()
    }

    fn known_tag(&self, name: &str) -> Option<&str> {
        self.record.tag(name).filter(|value| value.contains(|c| !"?.- ".contains(c)))
    }

    /// A player's name, or else the colour.
    pub fn player(&self, side: Color) -> &str {
        let colour = side.fold_wb("White", "Black");
        self.known_tag(colour).unwrap_or(colour)
    }

    /// Where and when the game was played, as far as the tags say.
    pub fn occasion(&self) -> String {
        let date = self.known_tag("Date").map(|date| date.trim_end_matches(['?', '.']));
        let parts = [self.known_tag("Event"), self.known_tag("Site"), date];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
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

    /// The engine's line as a variation.
    pub fn variation(&self) -> Variation {
        Variation { moves: self.best_line.clone(), ..Variation::default() }
    }
}

/// The start of `line`, as nodes.
fn spell(position: &Chess, line: &[Move]) -> Vec<MoveNode> {
    let play = |position: &mut Chess, &mv| {
        let node = MoveNode::new(position, mv);
        position.play_unchecked(mv);
        Some(node)
    };
    line.iter().take(LINE_PLIES).scan(position.clone(), play).collect()
}
