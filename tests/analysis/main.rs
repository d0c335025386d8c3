//! `analyse`, `suite` and `solve`, through the real binary, and the readers behind them.

mod causes;
#[path = "../common/mod.rs"]
mod common;
mod encodings;
mod files;
mod mangled;
#[cfg(target_os = "linux")]
mod nothing_lost;
mod page;
mod player;
mod public_data;
mod review;
mod solve;
mod suite;
mod verdicts;
