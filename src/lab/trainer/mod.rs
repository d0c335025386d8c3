//! Gradient descent on the processor.

mod backprop;
mod descent;
mod factoriser;
mod model;
mod optimiser;
#[cfg(test)]
mod tests;

pub use backprop::Objective;
pub(super) use descent::Trainer;
pub use descent::{Losses, Training};
pub(super) use factoriser::Factoriser;
pub(super) use model::Model;
