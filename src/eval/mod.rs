//! The evaluation: an NNUE, a quantised network whose one hidden layer is updated move by move.

mod accumulators;
mod bare_king;
mod drawish;
mod file;
pub mod inputs;
mod kernels;
mod network;
mod packing;
#[cfg(test)]
mod tests;
mod wdl;

pub use accumulators::Evaluator;
pub use bare_king::bare_king_score;
pub use drawish::shrink_if_drawish;
#[cfg(feature = "lab")]
pub use file::{MAX_OUTPUT_BUCKETS, MAX_WIDTH};
pub use file::{NetworkError, Shape, Weights};
pub use network::Network;
pub use wdl::WdlModel;
