//! The relation network: a small second network that corrects the first one's score.
//!
//! The first sees only which piece stands where. This one is told what attacks what, and so sees
//! the checks, forks, pins and races that a search would otherwise need some plies to find.

mod answer;
mod army;
mod front;
mod inputs;
mod network;
mod set_1;
mod set_2;
mod sets;
#[cfg(test)]
pub(super) mod tests;

#[cfg(feature = "lab")]
pub use inputs::{ACTIVE, INPUTS, for_each_input, questions};
pub(super) use network::RelationNetwork;
pub use network::RelationWeights;
#[cfg(feature = "lab")]
pub use network::{BUCKETS, HIDDEN_UNIT, MAX_OUTPUT_WEIGHT, OUTPUT_UNIT, SCALE, WIDTH};
