//! The searches of `bench`. Their node count is the signature of the search: a change that is
//! meant to alter only speed or form must keep it.

use crate::rules::Game;

pub const DEPTH: u32 = 14;

/// Positions from every stage of the engine's own games.
pub fn games() -> impl Iterator<Item = Game> {
    let fens = include_str!("bench.fens").lines();
    fens.map(|fen| Game::from_fen(fen, false).expect("the bench positions are legal"))
}
