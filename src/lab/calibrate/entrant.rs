//! A player at a limited strength, and a game between two of them.

use std::path::Path;

use super::external::ExternalEngine;
use crate::engine::strength::{MAX_ELO, MIN_ELO, effort_at, is_won_ending};
use crate::engine::{Engine, Limits, Score};
use crate::lab::{LabError, Result};
use crate::rules::{Ending, Game};

const LONGEST_GAME: usize = 300;
/// A lead, in centipawns, that even the weakest level converts.
const DECISIVE: i32 = 400;

/// This engine or another, playing at a rating.
pub struct Entrant(Seat);

enum Seat {
    Own(Box<Engine>, fastrand::Rng),
    External(Box<ExternalEngine>),
}

impl Entrant {
    /// This engine, whose choices the seed decides.
    pub fn own(seed: u64) -> Result<Self> {
        let engine = Engine::new().map_err(LabError::levels)?;
        Ok(Self(Seat::Own(Box::new(engine), fastrand::Rng::with_seed(seed))))
    }

    /// A UCI program, with so many nodes a move.
    pub fn external(program: &Path, nodes: u64) -> Result<Self> {
        Ok(Self(Seat::External(Box::new(ExternalEngine::start(program, nodes)?))))
    }

    /// Sets its `UCI_Elo`. Our own engine may be given an effort other than the table's.
    pub(in crate::lab) fn set_rating(&mut self, elo: i32, effort: Option<i32>) -> Result<()> {
        match &mut self.0 {
            Seat::Own(engine, rng) => {
                let elo = elo.clamp(MIN_ELO, MAX_ELO);
                engine.set_option("UCI_Elo", &elo.to_string()).map_err(LabError::levels)?;
                engine.fix_effort(effort.unwrap_or(effort_at(elo)), rng.u64(..));
                Ok(())
            }
            Seat::External(engine) => engine.set_rating(elo),
        }
    }

    pub(in crate::lab) fn new_game(&mut self) -> Result<()> {
        match &mut self.0 {
            Seat::Own(engine, _) => engine.new_game(),
            Seat::External(engine) => engine.new_game()?,
        }
        Ok(())
    }

    /// The move in UCI notation, and the score if it is our own.
    pub(in crate::lab) fn choose(&mut self, game: &Game) -> Result<(String, Option<Score>)> {
        match &mut self.0 {
            Seat::Own(engine, _) => {
                let outcome = engine.search(game, &Limits::new());
                let best =
                    outcome.best.ok_or_else(|| LabError::levels("no move in a live game"))?;
                Ok((best.to_string(), Some(outcome.score())))
            }
            Seat::External(engine) => Ok((engine.choose(game)?, None)),
        }
    }
}

/// Plays one game, and returns the points of the player who moves first.
pub(super) fn play(opening: &Game, mut players: [&mut Entrant; 2]) -> Result<f64> {
    players.iter_mut().try_for_each(|player| player.new_game())?;
    let mut game = opening.clone();
    for mover in [0, 1].into_iter().cycle().take(LONGEST_GAME) {
        let mover_wins = 1.0 - mover as f64;
        match game.outcome() {
            Some(Ending::Checkmate(_)) => return Ok(1.0 - mover_wins),
            None if game.claimable_draw().is_none() => {}
            _ => break,
        }
        let (mv, score) = players[mover].choose(&game)?;
        // Finishing is the dearest part of a weak game, and its result is not in doubt.
        if is_won_ending(game.position()) && matches!(score, Some(Score::Cp(DECISIVE..))) {
            return Ok(mover_wins);
        }
        game.play_uci(&mv).map_err(LabError::levels)?;
    }
    Ok(0.5)
}
