//! A game between a person and the engine.

pub mod touch;
