//! Proving a win of material. A PV is not enough: its loser gives away whatever scores best.

use shakmaty::{Color, Move, Position};

use super::material::{Continuation, Gain, best_capture, value};
use super::tactic::is_trapped;
use crate::coach::analyst::{Analyst, Opinion, ahead, share};
use crate::engine::Limits;
use crate::rules::Game;

/// The shares of a position's limits that other defences get.
const BRIEF: u32 = 8;
const LONGER: u32 = 2;
/// At how many moves other defences are tried, and how many searches go to each.
const MOST_DEFENCES: usize = 3;
/// A defence that saves all counts if it scores less than this worse, for each pawn saved.
const PRICE_OF_A_PAWN: i32 = 60;
/// One that loses less counts until it scores worse by this much more.
const HOPELESS: i32 = 200;

/// `line`, with the defence that gives `side` the least; `None` if there is one that gives nothing.
/// `score` is that of the line, for `side`.
pub fn against_best_defence(
    analyst: &mut Analyst,
    mut line: Continuation,
    side: Color,
    score: i32,
    limits: &Limits,
) -> Option<Continuation> {
    for ply in (line.first_move_of(side) + 1..).step_by(2).take(MOST_DEFENCES) {
        let gain = line.gain(side)?;
        if ply > gain.plies || ply == line.moves.len() {
            break;
        }
        let (position, game) = (&line.positions[ply], ahead(&line.game, &line.moves[..ply]));
        let may_save = |&mv: &Move| {
            let taken = best_capture(ahead(&game, &[mv]).position(), None);
            let lost = line.won(side, ply) - mv.capture().map_or(0, value) + taken;
            mv != line.moves[ply] && lost < gain.points
        };
        let mut others: Vec<_> = position.legal_moves().into_iter().filter(may_save).collect();
        let mut parts = BRIEF;
        for _ in 0..MOST_DEFENCES.min(others.len() + 1) {
            let narrowed = share(limits, parts).root_moves(others.iter().map(|&mv| game.typed(mv)));
            let Some(mut defence) = others.first().map(|_| analyst.glance(&game, &narrowed)) else {
                break;
            };
            let excess = defence.evaluation.of(side) - score - PRICE_OF_A_PAWN * gain.points;
            if excess >= score.max(HOPELESS) {
                break;
            }
            analyst.follow(&game, &mut defence, limits);
            let other = line.branch(ply, &defence.line);
            // The winner is in no hurry to take a piece that cannot get away.
            let mut turns = other.positions.iter().skip(ply).step_by(2).skip(1).take(4);
            let is_put_off =
                turns.any(|it| it.us().into_iter().any(|square| is_trapped(it, square)));
            match other.gain(side) {
                None if is_put_off => others.retain(|mv| defence.line.first() != Some(mv)),
                // A brief search overlooks losses too, so a defence that saves all needs a longer one.
                None if excess < 0 && parts == BRIEF => parts = LONGER,
                None if excess < 0 => return None,
                Some(less) if less.points < gain.points => {
                    line = other;
                    break;
                }
                _ => others.retain(|mv| defence.line.first() != Some(mv)),
            }
        }
    }
    line.gain(side).map(|_| line)
}

/// A short mate, or a proved win of material.
pub struct Threat {
    pub line: Continuation,
    /// `None` for a mate.
    pub gain: Option<Gain>,
}

impl Threat {
    /// The strongest for the side to move whose first move is `allowed`.
    pub fn search(
        analyst: &mut Analyst,
        game: &Game,
        allowed: impl Fn(Move) -> bool,
        limits: &Limits,
    ) -> Option<Self> {
        let side = game.position().turn();
        let moves = game.position().legal_moves().into_iter().filter(|&mv| allowed(mv));
        let narrowed = limits.clone().root_moves(moves.map(|mv| game.typed(mv)));
        narrowed.root_moves.first()?;
        let Opinion { evaluation, line } = analyst.opinion(game, &narrowed);
        let line = Continuation::new(game, &line);
        if evaluation.short_mate_by(side).is_some() && line.end().is_checkmate() {
            return Some(Self { line, gain: None });
        }
        let line = against_best_defence(analyst, line, side, evaluation.of(side), limits)?;
        Some(Self { gain: Some(line.direct_gain(side)?), line })
    }
}
