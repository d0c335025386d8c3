//! A game between a person and the engine.
//!
//! A [`Lesson`] takes the player's [`Order`]s and answers with [`Notice`]s. It sits between the
//! `opponent`, the `arbiter`, the `clock` and the `scoresheet`, which is kept in an `archive`.

mod arbiter;
mod archive;
mod clock;
mod end;
mod lesson;
mod notice;
mod opponent;
mod scoresheet;
mod terms;
pub mod touch;

pub use archive::Archive;
pub use clock::{TimeControl, face};
pub use end::End;
pub use lesson::{Lesson, Order, Waiting};
pub use notice::Notice;
pub use opponent::Opponent;
pub use scoresheet::Scoresheet;
pub use terms::{Terms, random_chess960, unfinished_game};
