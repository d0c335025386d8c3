//! The transposition table (TT), which all threads share.

mod entry;
mod saved;
mod table;

pub use entry::TtEntry;
pub use table::TranspositionTable;
