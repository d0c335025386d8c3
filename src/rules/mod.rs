//! The Laws of Chess, on shakmaty. Every position and move from outside passes through here.
//!
//! `notation` turns text into the move that was meant, `resolve` finds it among the legal moves,
//! and `diagnose` gives the [`Reason`] when it is not there.

mod blockade;
pub mod dead;
pub(crate) mod diagnose;
mod ending;
mod error;
mod fen;
mod game;
mod limits;
mod moves;
pub mod notation;
mod reason;
pub(crate) mod resolve;
mod spell;
pub mod words;

#[cfg(test)]
pub(crate) mod tests;

pub use ending::{DrawClaim, Ending, Side};
pub use error::{FenError, Illegality, MoveError};
pub use fen::fits_move_list;
pub use game::Game;
pub use moves::{Move, PieceKind, Square};
pub use reason::Reason;
pub use resolve::{read_move, read_uci_move, san_line};
pub use spell::san;
