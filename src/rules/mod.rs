//! The Laws of Chess, on shakmaty. Every position and move from outside passes through here.
//!
//! `notation` turns text into the move that was meant, `resolve` finds it among the legal moves,
//! and `diagnose` gives the [`Reason`] when it is not there.

mod diagnose;
mod ending;
mod error;
mod fen;
mod game;
pub mod king;
pub mod kpk;
pub mod notation;
pub mod pawn_endings;
mod reason;
mod resolve;
mod spell;
pub mod touch;
pub mod words;

#[cfg(test)]
mod tests;

pub use ending::{DrawClaim, Ending, Side};
pub use error::{FenError, Illegality, MoveError};
pub use fen::fits_move_list;
pub use game::{Game, MAX_PLIES};
pub use notation::is_null_move;
pub use reason::Reason;
pub use resolve::{read_move, read_uci_move};
pub use spell::{san, san_line};
