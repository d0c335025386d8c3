//! The evaluation: an NNUE, a quantised network whose one hidden layer is updated move by move,
//! and a small network of relations that corrects it.

mod accumulators;
mod drawish;
mod file;
pub mod inputs;
mod kernels;
mod mop_up;
mod network;
mod packing;
pub mod relations;
#[cfg(test)]
mod tests;
mod wdl;

pub use accumulators::Evaluator;
pub use drawish::shrink_if_drawish;
#[cfg(feature = "lab")]
pub use file::{MAX_OUTPUT_BUCKETS, MAX_WIDTH};
pub use file::{NetworkError, Shape, Weights};
#[cfg(feature = "lab")]
pub use mop_up::bare_king_score;
pub use mop_up::mop_up_score;
pub use network::{MAX_EVALUATION, Network};
pub use wdl::WdlModel;
