//! What the operating system does to a process, and what it allows.

mod draft;
pub mod files;
mod interrupt;
#[cfg(windows)]
pub mod large_pages;
pub mod memory;
pub mod processors;
mod stdout;
mod terminal;

pub use draft::Draft;
pub use interrupt::Interrupt;
pub use stdout::StdoutQueue;
pub use terminal::TerminalMode;
