//! The engine in the other chair.

use std::time::Duration;

use shakmaty::{Color, Move, Position};

use super::clock::Clocks;
use crate::cli::{Error, Result, terminal};
use crate::engine::{Clock, Engine, Limits, Score};
use crate::rules::Game;

/// The time for a move when there are no clocks.
const THINKING_TIME: Duration = Duration::from_secs(1);
/// The time for a hint, or for weighing a draw.
const GLANCE: Duration = Duration::from_millis(300);

pub struct Opponent {
    engine: Engine,
    elo: Option<u32>,
    /// From the command line.
    limits: Option<Limits>,
}

impl Opponent {
    pub fn new(mut engine: Engine, elo: Option<u32>, limits: Option<Limits>) -> Result<Self> {
        if let Some(elo) = elo {
            let refused = |error| Error::usage(format_args!("--elo: {error}"));
            engine.set_option("UCI_Elo", &elo.to_string()).map_err(refused)?;
            engine.set_option("UCI_LimitStrength", "true")?;
        }
        Ok(Self { engine, elo, limits })
    }

    pub fn name(&self) -> String {
        self.elo.map_or("Jadoube".into(), |elo| format!("Jadoube ({elo})"))
    }

    /// Its move in a game that is not over.
    pub fn think(&mut self, game: &Game, clocks: Option<&Clocks>) -> Result<Move> {
        let limits = match (self.limits.clone(), clocks) {
            (limits, Some(clocks)) => {
                let clock = Clock::new(clocks.running(game.position().turn()));
                limits.unwrap_or_default().clock(clock.increment(clocks.control.increment))
            }
            (limits, None) => limits.unwrap_or(Limits::new().movetime(THINKING_TIME)),
        };
        Ok(self.search(game, &limits)?.0)
    }

    /// The best of `allowed`, at full strength.
    pub fn hint(&mut self, game: &Game, allowed: &[Move]) -> Result<Move> {
        Ok(self.glance(game, allowed)?.0)
    }

    /// Whether it takes a draw as `color`: when it is worse, or level with little play left.
    pub fn accepts_draw(&mut self, game: &Game, color: Color) -> Result<bool> {
        let position = game.position();
        let (_, for_mover) = self.glance(game, &[])?;
        let score = if position.turn() == color { for_mover } else { -for_mover };
        let is_late = position.fullmoves().get() > 30 || position.board().occupied().count() <= 10;
        Ok(score <= -100 || (is_late && score <= 15))
    }

    fn glance(&mut self, game: &Game, among: &[Move]) -> Result<(Move, i32)> {
        let limits = self.limits.clone().unwrap_or_default().movetime(GLANCE);
        let limits = limits.search_moves(among.iter().map(|&m| game.uci(m)));
        if self.elo.is_none() {
            return self.search(game, &limits);
        }
        self.engine.set_option("UCI_LimitStrength", "false")?;
        let answer = self.search(game, &limits);
        self.engine.set_option("UCI_LimitStrength", "true")?;
        // What the full search saw must not make the weakened one stronger.
        self.engine.set_option("Clear Hash", "")?;
        answer
    }

    /// The best move, and its score in centipawns.
    fn search(&mut self, game: &Game, limits: &Limits) -> Result<(Move, i32)> {
        let outcome = self.engine.search(game, limits);
        outcome.warnings.iter().for_each(terminal::warn);
        let best = outcome.best.ok_or_else(|| Error::new("the engine found no move"))?;
        let centipawns = match outcome.score() {
            Score::Cp(centipawns) => centipawns,
            Score::Mate(1..) => i32::MAX,
            Score::Mate(_) => -i32::MAX,
        };
        Ok((best.legal(), centipawns))
    }
}
