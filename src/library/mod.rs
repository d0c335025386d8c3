//! The public face of `formats` and `coach`: a few plain types, which may never change, in front of
//! those that may.

mod pgn;
mod review;

pub use pgn::{GameRecord, PgnError, PgnGames, read_pgn};
pub use review::{GameReview, MoveReview};
