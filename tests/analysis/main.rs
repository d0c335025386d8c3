//! `analyse`, `suite` and `solve`, through the real binary, and the readers behind them.

mod causes;
#[path = "../common/mod.rs"]
mod common;
mod files;
mod mangled;
mod page;
mod player;
mod public_data;
mod review;
mod solve;
mod suite;
