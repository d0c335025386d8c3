//! Portable Game Notation: a streaming reader that forgives, and a writer that is strict.
//!
//! `lexer` turns lines into tokens, with `words` and `tags` knowing the spellings. `reader` tells
//! the games apart, and `moves` plays each one's moves into a [`PgnGame`], which displays as PGN.

mod entry;
mod game;
mod language;
mod lexer;
mod moves;
mod reader;
mod start;
mod tags;
#[cfg(test)]
mod tests;
mod token;
mod words;
mod writer;

pub use entry::{PgnEntry, Unread};
pub use game::{GameResult, MoveNode, PgnGame, Variation};
pub(super) use language::Language;
pub use reader::PgnReader;
pub(super) use words::{bare_move, is_gap};
pub use words::{clock, sign};
pub use writer::{move_number, movetext};
