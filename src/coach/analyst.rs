//! Asking an engine about a position, in the units that people count in.

use shakmaty::{Move, Position};

use super::judge::Evaluation;
use crate::engine::{Engine, Limits, PawnScale};
use crate::rules::Game;

/// What the engine thinks of one position.
#[derive(Clone, Debug)]
pub struct Opinion {
    /// The score.
    pub evaluation: Evaluation,
    /// The PV. It is empty if there is no legal move.
    pub line: Vec<Move>,
}

/// An engine that gives [`Opinion`]s.
pub struct Analyst<'a> {
    engine: &'a mut Engine,
    scale: PawnScale,
    /// What the engine has warned of so far.
    pub warnings: Vec<String>,
}

impl<'a> Analyst<'a> {
    /// Borrows `engine`, which should be at full strength and have no book.
    pub fn new(engine: &'a mut Engine) -> Self {
        Self { scale: engine.pawn_scale(), engine, warnings: Vec::new() }
    }

    /// Searches the game's position.
    pub fn opinion(&mut self, game: &Game, limits: &Limits) -> Opinion {
        let mut outcome = self.engine.search(game, limits);
        self.warnings.append(&mut outcome.warnings);
        let score = self.scale.in_pawns(outcome.score(), game.position());
        let pv = outcome.info.lines.iter().take(1).flat_map(|line| &line.pv);
        // A set-up position can lead to one with more moves than a game can hold.
        let mut ahead = game.as_at(game.plies());
        let line = pv.map(|mv| mv.legal()).take_while(|&mv| ahead.push(mv).is_ok()).collect();
        Opinion { evaluation: Evaluation::new(score, game.position().turn()), line }
    }
}
