//! What tournaments and bots rely on: tables, books, the clock, and each client's dialect.

#[path = "../common/mod.rs"]
mod common;

mod book;
mod clock;
mod replay;
mod tables;
