//! Searching every position of a game, and what follows from that for each move.

use std::ops::Range;
use std::sync::Arc;

use shakmaty::{Chess, Color, Move, Position};

use super::judge::{self, Evaluation, Judgement};
use super::scale::Scale;
use crate::cli::Result;
use crate::cli::batch::{Pool, Promise};
use crate::engine::{Engine, Limits, Score};
use crate::formats::pgn::{self, GameResult, Line, Node, Record};
use crate::rules::Game;

/// A game is cut into stretches of this many positions, so that one game can use many threads.
const STRETCH: usize = 12;

/// How much of the engine's line is shown. Its far end is little more than a guess.
const LINE_PLIES: usize = 8;

/// What the engine thinks of one position.
struct Opinion {
    evaluation: Evaluation,
    /// Empty if there is no legal move.
    line: Vec<Node>,
}

/// The opinions of one stretch, and the engine's warnings.
type Stretch = (Vec<Opinion>, Vec<String>);

/// A game whose positions are being searched.
pub struct Pending {
    number: u64,
    record: Box<Record>,
    game: Arc<Game>,
    stretches: Vec<Promise<Stretch>>,
}

impl Pending {
    /// Hands the positions of the main line to `pool`.
    pub fn start(number: u64, record: Record, pool: &Pool, limits: &Limits, scale: Scale) -> Self {
        let mut game = record.start.clone();
        for node in &record.line.moves {
            node.play(&mut game).expect("the reader has played these moves");
        }
        let (positions, game) = (game.plies() + 1, Arc::new(game));
        let submit = |first: usize| {
            let (game, limits) = (Arc::clone(&game), limits.clone());
            let plies = first..positions.min(first + STRETCH);
            pool.submit(move |engine| search_stretch(engine, &game, plies, &limits, scale))
        };
        let stretches = (0..positions).step_by(STRETCH).map(submit).collect();
        Self { number, record: Box::new(record), game, stretches }
    }

    pub fn number(&self) -> u64 {
        self.number
    }

    /// Waits for the searches, telling `advance` what share of them is done.
    pub fn finish(mut self, advance: impl Fn(f64), warn: impl Fn(String)) -> Result<Review> {
        let mut opinions = Vec::new();
        for stretch in std::mem::take(&mut self.stretches) {
            advance(opinions.len() as f64 / self.game.positions().len() as f64);
            let (more, warnings) = stretch.wait()?;
            opinions.extend(more);
            warnings.into_iter().for_each(&warn);
        }
        if self.ends_in_a_draw_by_rule()
            && let Some(last) = opinions.last_mut()
        {
            last.evaluation = Evaluation::new(Score::Cp(0), Color::White);
        }
        Ok(Review { number: self.number, record: *self.record, game: self.game, opinions })
    }

    /// The engine would play on from such a position, and give the score for that.
    fn ends_in_a_draw_by_rule(&self) -> bool {
        let claimed =
            self.record.result == GameResult::Draw && self.game.claimable_draw().is_some();
        self.game.outcome().map_or(claimed, |ending| ending.winner().is_none())
    }
}

/// Searches from the last position to the first, so that the hash table brings hindsight.
fn search_stretch(
    engine: &mut Engine,
    whole: &Game,
    plies: Range<usize>,
    limits: &Limits,
    scale: Scale,
) -> Stretch {
    let (mut opinions, mut warnings) = (Vec::new(), Vec::new());
    for ply in plies.rev() {
        let mut game = whole.as_at(ply);
        let mut outcome = engine.search(&game, limits);
        let score = scale.in_pawns(outcome.score(), game.position());
        let evaluation = Evaluation::new(score, game.position().turn());
        let pv = outcome.info.lines.iter().take(1).flat_map(|line| &line.pv);
        opinions.push(Opinion { evaluation, line: spell(&mut game, pv.map(|mv| mv.legal())) });
        warnings.append(&mut outcome.warnings);
    }
    opinions.reverse();
    (opinions, warnings)
}

/// Plays the start of `line` on `game`, and returns it as nodes.
fn spell(game: &mut Game, line: impl Iterator<Item = Move>) -> Vec<Node> {
    let play = |mv| {
        let node = Node::new(game.position(), mv);
        game.push(mv).ok().map(|()| node)
    };
    line.take(LINE_PLIES).map_while(play).collect()
}

/// A game and the engine's opinion of each of its positions.
pub struct Review {
    pub number: u64,
    pub record: Record,
    game: Arc<Game>,
    opinions: Vec<Opinion>,
}

/// One move of a review.
pub struct Verdict<'a> {
    pub node: &'a Node,
    /// The position in which it was played.
    pub position: &'a Chess,
    pub before: Evaluation,
    pub after: Evaluation,
    /// What the engine would have played, and how it expected the game to go on.
    pub best_line: &'a [Node],
    /// The mover's loss of winning chance, from 0 to 100.
    pub loss: f64,
    pub judgement: Option<Judgement>,
}

impl Review {
    /// The evaluation of the first position.
    pub fn first_evaluation(&self) -> Evaluation {
        self.opinions[0].evaluation
    }

    /// The moves of the main line.
    pub fn verdicts(&self) -> impl Iterator<Item = Verdict<'_>> {
        let moves = self.record.line.moves.iter().zip(self.game.positions());
        moves.zip(self.opinions.array_windows()).map(|((node, position), [before, after])| {
            let (best_line, before, after) =
                (&before.line[..], before.evaluation, after.evaluation);
            // If the score drops after the engine's own choice, the earlier score was at fault.
            let is_other = node.played.is_some()
                && best_line.first().is_some_and(|best| best.played != node.played);
            let drop = before.chance(position.turn()) - after.chance(position.turn());
            let loss = if is_other { drop.max(0.0) } else { 0.0 };
            Verdict {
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

    fn verdicts_of(&self, side: Color) -> impl Iterator<Item = Verdict<'_>> {
        self.verdicts()
            .filter(move |verdict| verdict.position.turn() == side && verdict.node.played.is_some())
    }

    /// `None` for a side that made no move.
    pub fn accuracy(&self, side: Color) -> Option<f64> {
        judge::accuracy(self.verdicts_of(side).map(|verdict| verdict.loss))
    }

    /// The accuracy as people read it.
    pub fn accuracy_text(&self, side: Color) -> String {
        self.accuracy(side).map_or("-".to_owned(), |accuracy| format!("{accuracy:.0}%"))
    }

    /// How many moves of `side` got this judgement.
    pub fn count(&self, side: Color, judgement: Judgement) -> usize {
        self.verdicts_of(side).filter(|verdict| verdict.judgement == Some(judgement)).count()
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

impl Verdict<'_> {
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
    pub fn variation(&self) -> Line {
        Line { moves: self.best_line.to_vec(), ..Line::default() }
    }
}
