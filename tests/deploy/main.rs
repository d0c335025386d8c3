//! What tournaments and bots rely on: tables, books, the clock, limits, and each client's dialect.

#[path = "../common/mod.rs"]
mod common;

mod book;
mod clock;
mod endings;
#[cfg(unix)]
mod leftovers;
mod replay;
#[cfg(target_os = "linux")]
mod resources;
mod tables;
