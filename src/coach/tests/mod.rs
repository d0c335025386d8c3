//! Tests of the explanations and the arbiter.

mod pawn_endings;
mod properties;
mod touch;
