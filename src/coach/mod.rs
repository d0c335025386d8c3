//! Chess for people, as typed values. Nothing here prints.

pub mod analyst;
pub mod appraisal;
mod bitbase;
pub mod cause;
pub mod explain;
pub mod judge;
pub mod king;
pub mod play;
pub mod purpose;
pub mod review;
pub mod scale;
pub mod suite;
#[cfg(test)]
mod tests;
pub mod verdict;
