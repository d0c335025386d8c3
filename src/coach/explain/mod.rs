//! A position, or one move in it, in plain words.
//!
//! `explanation` puts together the `threats`, what the `laws` say, the `classics` among the draws, the rules of
//! thumb for `pawns`, and the engine's `assessment`. `pawn_endings` has the geometry of those
//! rules, and `kpk` the truth to hold them against.

mod assessment;
mod classics;
mod explanation;
pub mod kpk;
mod laws;
pub mod pawn_endings;
mod pawns;
#[cfg(test)]
mod tests;
mod threats;

pub use explanation::{Explanation, Paragraph};
