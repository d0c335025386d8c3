//! Gradient descent on the processor, for both networks.

mod backprop;
mod descent;
mod factoriser;
mod model;
mod optimiser;
mod relations;
#[cfg(test)]
mod tests;

pub(super) use backprop::Objective;
pub(super) use descent::{Losses, Trainer, Training};
pub(super) use factoriser::Factoriser;
pub(super) use model::Model;
