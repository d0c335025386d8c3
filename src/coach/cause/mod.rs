//! Why a move is bad, where the engine's lines prove it. No cause is better than a wrong one.
//!
//! `find` weighs the refutation against the best line, `material` counts what each of them wins,
//! and `tactic` names the way in which it is won.

mod find;
mod kind;
pub(super) mod material;
mod tactic;
#[cfg(test)]
mod tests;

pub use find::Cause;
pub use kind::CauseKind;
