//! The relation network: a small second network that corrects the first one's score.
//!
//! The first sees only which piece stands where. This one is told what attacks what, and so sees
//! the checks, forks, pins and races that a search would otherwise need some plies to find.
//!
//! `attack_map` and `eval_info` work out sets of squares. `king`, `threats`, `pawns` and `pieces`
//! ask questions about them, `inputs` numbers the answers, and `network` turns those into a score.

mod answer;
mod attack_map;
mod eval_info;
mod inputs;
mod king;
mod network;
mod pawns;
mod pieces;
mod sets;
#[cfg(test)]
pub(super) mod tests;
mod threats;

#[cfg(feature = "lab")]
pub use inputs::{ACTIVE, INPUTS, for_each_input, questions};
pub(super) use network::RelationNetwork;
pub use network::RelationWeights;
#[cfg(feature = "lab")]
pub use network::{BUCKETS, HIDDEN_UNIT, MAX_OUTPUT_WEIGHT, OUTPUT_UNIT, SCALE, WIDTH};
