//! Chess for people, as typed values. Nothing here prints.

pub mod explain;
pub mod king;
pub mod play;
#[cfg(test)]
mod tests;
