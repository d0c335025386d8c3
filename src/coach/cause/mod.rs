//! Why a move is bad, where the engine's lines prove it. No cause is better than a wrong one.
//!
//! `evidence` holds the refutation and the best line, and `find` weighs one against the other.
//! `material` counts what a line wins, `proof` sees whether that can be avoided, and `tactic` names
//! the way in which it is won. `threats` and `positional` have the lesser causes.

mod evidence;
mod find;
mod kind;
pub(super) mod material;
mod positional;
pub(super) mod proof;
pub(super) mod tactic;
#[cfg(test)]
mod tests;
mod threats;

pub use evidence::Cause;
pub(super) use evidence::Evidence;
pub use kind::CauseKind;
