//! What the engine makes of a position without a search.

use std::sync::Arc;

use crate::board::Board;
use crate::cpu::SCALAR;
use crate::engine::Engine;
use crate::eval::Evaluator;
use crate::rules::Game;

/// The hash key of the game's position.
pub fn key(game: &Game) -> u64 {
    Board::from_position(game.position()).key()
}

/// The network's own opinion in centipawns, for the side to move; `None` in check.
pub fn evaluate(engine: &Engine, game: &Game) -> Option<i32> {
    let board = Board::from_position(game.position());
    let mut evaluator = Evaluator::new(Arc::clone(&engine.network));
    evaluator.reset(SCALAR, &board);
    let score = (!board.in_check()).then(|| evaluator.evaluate(SCALAR, &board))?;
    Some(engine.network.wdl().centipawns(score, &board))
}
