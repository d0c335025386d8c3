//! Playing below full strength, as a person does.
//!
//! A `model` of rated games says which moves come to mind. A short search looks at those alone, and
//! its scores are weighed against their appeal (`handicap`). One number, the effort, sets how many
//! come to mind and how well they are checked (`manner`), and a measured table gives the effort for
//! a rating (`levels`). No clock enters into it, so a level plays alike on every machine; `pace`
//! only delays the answer.

mod handicap;
mod levels;
mod manner;
pub mod model;
mod pace;
#[cfg(test)]
mod tests;

pub use handicap::Handicap;
pub use manner::{FULL_SKILL, MAX_ELO, MIN_ELO, effort_at, elo_of_skill};
pub use pace::thinking_time;
#[cfg(feature = "lab")]
pub use {handicap::is_won_ending, levels::LEVELS, manner::MAX_EFFORT};
