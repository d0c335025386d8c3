//! The review of a game: `searches` asks the engine, and `game` judges each move.
//! `html`, `json`, `notes` and `summary` are the formats.

mod game;
pub mod html;
pub mod json;
pub mod notes;
pub mod pool;
mod searches;
pub mod summary;

pub use game::{Review, ReviewedMove};
pub use searches::{DEFAULT_NODES, PendingReview, review};
