//! Learning which moves people consider.

mod corpus;
mod fit;

pub use corpus::Corpus;
pub(super) use corpus::{Decision, Half};
pub use fit::Fit;
