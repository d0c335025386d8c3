//! `analyse`, `suite` and `solve`, through the real binary, and the readers behind them.

#[path = "../common/mod.rs"]
mod common;
mod mangled;
mod page;
mod public_data;
mod review;
mod solve;
mod suite;
