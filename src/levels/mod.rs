//! Playing below full strength as a person does, and telling what rating a person plays like.
//!
//! A `model` of rated games says which moves come to mind. A short search looks at those alone, and
//! its scores are weighed against their appeal (`handicap`). The rating sets how (`manner`), so that
//! a level loses as much as its people do (`calibration`). No clock enters into it, so a level plays
//! alike on every machine; `pace` only delays the answer. `estimate` reads a rating from moves.

mod calibration;
mod estimate;
mod handicap;
mod manner;
pub mod model;
mod pace;
#[cfg(test)]
mod tests;

pub use estimate::{Performance, evidence};
pub use handicap::Handicap;
pub use manner::{FULL_SKILL, MAX_ELO, MIN_ELO, PHASES, elo_of_skill, phase};
pub use pace::{TimeLeft, thinking_time};
#[cfg(feature = "lab")]
pub use {calibration::CARE, manner::PEOPLE};
