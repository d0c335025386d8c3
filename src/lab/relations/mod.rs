//! Fitting a relation network to the errors that a finished network makes in the folder's games.

mod descent;
mod drift;
mod examples;
mod model;

pub use descent::RelationTraining;
