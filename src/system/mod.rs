//! What the operating system does to a process, and what it allows.

pub mod files;
mod interrupt;
pub mod memory;
pub mod processors;

pub use interrupt::Interrupt;
