//! This engine or another, as a player at a rating or as the judge of moves.

use std::path::Path;

use shakmaty::{Move, Position};

use super::external::ExternalEngine;
use crate::coach::judge::Evaluation;
use crate::coach::scale::PawnScale;
use crate::engine::{Engine, Limits};
use crate::lab::{LabError, Result};
use crate::levels::{Handicap, MAX_ELO, MIN_ELO};
use crate::rules::Game;
use crate::search::{PvLine, Searcher};

/// An engine that answers on the caller's thread.
pub enum Entrant {
    /// With its nodes at full strength.
    Own(Box<Engine>, Box<Searcher>, u64, PawnScale),
    /// A UCI program.
    External(Box<ExternalEngine>),
}

impl Entrant {
    /// This engine, whose choices the seed decides. At full strength it has so many nodes a move.
    pub fn own(nodes: u64, seed: u64) -> Result<Self> {
        let mut engine = Engine::with_hash(2).map_err(LabError::levels)?;
        engine.seed(seed);
        let scale = PawnScale::of(&engine);
        Ok(Self::Own(Box::new(engine), Box::default(), nodes, scale))
    }

    /// A UCI program, with so many nodes a move.
    pub fn external(program: &Path, nodes: u64) -> Result<Self> {
        Ok(Self::External(Box::new(ExternalEngine::start(program, nodes)?)))
    }

    /// Its move at the nearest rating that it offers.
    pub(super) fn choose(&mut self, game: &Game, elo: i32) -> Result<Move> {
        if let Self::External(engine) = self {
            engine.set_rating(elo)?;
            return game.parse_uci(&engine.search(game)?.0).map_err(LabError::levels);
        }
        let (handicap, lines) = self.weigh(game, elo).ok_or(LabError::levels("no move to play"))?;
        Ok(handicap.board.to_shakmaty_move(lines[handicap.choose(&lines)].pv[0]))
    }

    /// What our own level has in mind when it comes to choose.
    pub(super) fn weigh(&mut self, game: &Game, elo: i32) -> Option<(Handicap, Vec<PvLine>)> {
        let Self::Own(engine, searcher, ..) = self else { return None };
        engine.set_elo(Some(elo.clamp(MIN_ELO, MAX_ELO) as u32)).ok()?;
        let (_, lines, handicap) = engine.search_with(searcher, game, &Limits::new());
        Some((handicap?, lines))
    }

    /// The winning chance that each of `moves` loses, as a review reckons it.
    pub(super) fn losses(&mut self, game: &Game, moves: &[Move]) -> Result<Vec<f64>> {
        let ((best, before), mut game) = (self.opinion(game)?, game.clone());
        let mut known: Vec<_> = best.map(|mv| (mv, 0.0)).into_iter().collect();
        let mut loss = |&mv: &Move| {
            if let Some(&(_, loss)) = known.iter().find(|it| it.0 == mv) {
                return Ok(loss);
            }
            game.push(mv).map_err(LabError::levels)?;
            let loss = (before + self.opinion(&game)?.1 - 100.0).max(0.0);
            game.undo();
            known.push((mv, loss));
            Ok(loss)
        };
        moves.iter().map(&mut loss).collect()
    }

    /// The best move, and the mover's winning chance.
    pub(super) fn opinion(&mut self, game: &Game) -> Result<(Option<Move>, f64)> {
        let (best, score) = match self {
            Self::Own(engine, searcher, nodes, scale) => {
                let line = engine.search_with(searcher, game, &Limits::new().nodes(*nodes)).0;
                (line.pv.first().map(|mv| mv.legal()), scale.in_pawns(line.score, game.position()))
            }
            Self::External(engine) => {
                engine.search(game).map(|(best, score)| (game.parse_uci(&best).ok(), score))?
            }
        };
        let mover = game.position().turn();
        Ok((best, Evaluation::new(score, mover).chance(mover)))
    }
}
