//! The review of games.
//!
//! `stream` reads files and has `searches` work on each game, on the engines of a `pool`. In `game`
//! the opinions become judgements, and in `puzzle` the mistakes become exercises. `player` adds up
//! many games. `summary`, `notes`, `json`, `epd` and `page` write the formats.

mod about;
pub mod epd;
mod game;
pub mod json;
mod names;
pub mod notes;
pub mod page;
pub mod player;
pub mod pool;
mod puzzle;
mod searches;
pub mod stream;
pub mod summary;

pub use game::{Review, ReviewedMove};
pub use searches::{DEFAULT_NODES, review};
