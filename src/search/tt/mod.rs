//! The transposition table (TT), which all threads share, and its file.

mod entry;
mod file;
mod table;

pub use entry::TtEntry;
pub use file::{SavedTable, is_hash_file};
pub use table::TranspositionTable;
