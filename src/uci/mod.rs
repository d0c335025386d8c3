//! The Universal Chess Interface: text to commands, events to text, and the loop between them.

mod command;
mod diagram;
mod go;
pub mod input;
mod options;
mod output;
mod report;
mod schedule;
mod session;

pub use command::is_keyword;
pub use schedule::serve;
