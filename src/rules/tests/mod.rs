//! Tests of the rules, with shakmaty and the tablebases as oracles.

mod dead;
mod fen;
mod game;
mod notation;
pub mod properties;
mod reasons;

use super::Game;

pub const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// The game that starts at `fen` and goes on with `moves`.
#[track_caller]
pub fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::from_fen(fen, false).unwrap();
    for text in moves.split_whitespace() {
        game.play(text).unwrap();
    }
    game
}
