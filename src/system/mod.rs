//! What the operating system does to a process, and what it allows.

pub mod files;
mod interrupt;

pub use interrupt::Interrupt;
