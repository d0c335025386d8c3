//! A position, or one move in it, in plain words.

pub mod kpk;
pub mod pawn_endings;
