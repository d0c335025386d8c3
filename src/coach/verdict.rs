//! The judge of one move, for the review, its exercises, the coach and `explain` alike.

use shakmaty::{Move, Position};

use super::analyst::{Analyst, Opinion, ahead};
use super::bitbase::{keeps_result, winner};
use super::cause::{Cause, CauseKind, Evidence};
use super::judge::Judgement;
use super::purpose::Purpose;
use crate::engine::Limits;
use crate::rules::Game;
use crate::rules::words::list;

/// To miss or allow a mate within this many plies is a blunder; a longer short mate, a mistake.
const BLUNDERED_MATE: usize = 5;

/// How bad a move is, and why.
#[derive(Clone, Default)]
pub struct Verdict {
    /// The mover's loss of winning chance, from 0 to 100.
    pub loss: f64,
    /// What is wrong with a judged move, where that is proved.
    pub cause: Option<Cause>,
    /// What the engine would have played, and how it expected the game to go on.
    pub best_line: Vec<Move>,
    /// For a judged move, the best play after it.
    pub refutation: Vec<Move>,
}

impl Verdict {
    /// What the lines say as they stand. `before` is the opinion of the game's position, and `after`
    /// of the one after `played`.
    pub fn at_a_glance(game: &Game, played: Move, before: &Opinion, after: &Opinion) -> Self {
        // If the score drops after the engine's own choice, the earlier score was at fault.
        if before.line.first().is_none_or(|&best| best == played) {
            return Self { best_line: before.line.clone(), ..Self::default() };
        }
        Self::of(Evidence::new(game, played, before, after), [before, after])
    }

    /// The same, but a move that looks bad has both lines followed, and its cause tested.
    pub fn search(
        analyst: &mut Analyst,
        game: &Game,
        played: Move,
        [before, after]: [&Opinion; 2],
        limits: &Limits,
    ) -> Self {
        let verdict = Self::at_a_glance(game, played, before, after);
        let has_mate = [before, after].iter().any(|it| it.evaluation.mate().is_some());
        let is_other = before.line.first().is_some_and(|&best| best != played);
        if verdict.judgement().is_none() && !(has_mate && is_other) {
            return verdict;
        }
        let (next, mut best, mut refutation) =
            (ahead(game, &[played]), before.clone(), after.clone());
        if verdict.judgement() >= Some(Judgement::Mistake) && after.evaluation.mate().is_none() {
            // With what the TT holds by now, this goes deeper than the first search did.
            refutation = analyst.glance(&next, limits);
        }
        analyst.follow(&next, &mut refutation, limits);
        analyst.follow(game, &mut best, limits);
        let mut evidence = Evidence::new(game, played, &best, &refutation);
        evidence.test(analyst, limits);
        Self::of(evidence, [before, after])
    }

    fn of(evidence: Evidence, opinions: [&Opinion; 2]) -> Self {
        let (position, played) = (&evidence.played.positions[0], evidence.played.moves[0]);
        let cause = evidence.cause();
        let kind = cause.as_ref().map(|cause| cause.kind);
        // In a solved ending the scores are noise, unless the rules take the win away.
        let is_harmless = winner(position).is_some()
            && keeps_result(position, played)
            && !matches!(kind, Some(CauseKind::Repetition | CauseKind::FiftyMoves));
        let [before, after] = opinions.map(|it| it.evaluation.chance(position.turn()));
        // A gross error is judged however lopsided the game is.
        let gross = match evidence.short_mate() {
            Some(mate) if mate.line.len() > BLUNDERED_MATE => Judgement::Mistake.least_loss(),
            Some(_) => Judgement::Blunder.least_loss(),
            None if evidence.gives_a_piece_away() => Judgement::Blunder.least_loss(),
            None => 0.0,
        };
        let loss = gross.max(if is_harmless { 0.0 } else { before - after });
        let is_judged = Judgement::of(loss).is_some();
        Self {
            loss,
            cause: cause.filter(|_| is_judged),
            refutation: if is_judged { evidence.played.moves[1..].to_vec() } else { Vec::new() },
            best_line: evidence.best.moves,
        }
    }

    pub fn judgement(&self) -> Option<Judgement> {
        Judgement::of(self.loss)
    }

    /// What the opponent's best reply to `played` does, as a sentence.
    pub fn reply(&self, game: &Game, played: Move) -> Option<String> {
        let (game, &reply) = (ahead(game, &[played]), self.refutation.first()?);
        let purposes = Purpose::on_the_board(&game, reply);
        let which = if purposes.is_empty() { "" } else { ", which " };
        Some(format!("The best reply is {}{which}{}.", game.san(reply), list(purposes, "and")))
    }

    /// The cause in a sentence or, for want of one, the best reply.
    pub fn explanation(&self, game: &Game, played: Move) -> Option<String> {
        let cause = self.cause.as_ref().map(|cause| format!("{} {cause}.", game.san(played)));
        cause.or_else(|| self.reply(game, played))
    }
}
