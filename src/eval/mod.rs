//! The evaluation: an NNUE, a quantised network whose one hidden layer is updated move by move,
//! and a small network of relations that corrects it.

mod accumulators;
mod endings;
mod file;
pub mod inputs;
mod kernels;
mod network;
mod packing;
pub mod relations;
#[cfg(test)]
mod tests;
mod wdl;

pub use accumulators::Evaluator;
#[cfg(feature = "lab")]
pub use endings::bare_king_score;
pub use endings::{mop_up_score, shrink_if_drawish};
#[cfg(feature = "lab")]
pub use file::{MAX_OUTPUT_BUCKETS, MAX_WIDTH};
pub use file::{NetworkError, Shape, Weights};
pub use network::{MAX_EVALUATION, Network};
pub use wdl::WdlModel;
