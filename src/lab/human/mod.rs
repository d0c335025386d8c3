//! Learning which moves people consider, and measuring how often an engine plays theirs.

mod agreement;
mod corpus;
mod fit;

pub use agreement::measure_agreement;
pub use corpus::Corpus;
pub use fit::Fit;
