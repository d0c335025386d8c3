//! The search's own position and move generator. It trusts its input.
//!
//! A move is played by copying the board, so nothing is ever undone.

mod arrangement;
pub mod attacks;
mod castling;
mod convert;
pub mod keys;
mod layout;
mod listing;
mod make;
mod movegen;
mod moves;
mod perft;
mod piece;
mod play;
mod position;
mod repetitions;
mod see;
#[cfg(test)]
pub(crate) mod tests;
mod threats;

pub use arrangement::Arrangement;
pub use layout::Layout;
pub use listing::{LANES, WideMoves};
pub use movegen::{MAX_MOVES, MoveList};
pub use moves::Move;
pub use perft::perft;
pub use piece::Piece;
pub use position::Board;
pub use repetitions::Repetitions;
pub use see::exchange_value;
pub use threats::Threats;
