//! Fitting a relation network to the errors that a finished network makes in the folder's games.

mod descent;
mod drift;
mod examples;
mod factoriser;
mod model;
mod optimiser;

pub use descent::RelationTraining;
