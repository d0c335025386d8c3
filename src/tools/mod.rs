//! Jobs beside playing: the bench, perft, openings for test matches, the mate solver, and saving
//! the hash table.

mod bench;
mod hash_file;
mod inspect;
mod openings;
mod perft;
mod run;
mod solver;

pub use hash_file::SavedTable;
pub use inspect::{evaluate, key};
pub use perft::{MAX_PERFT_DEPTH, perft};
pub use run::{Tool, ToolRun};
pub use solver::{MateSolver, Solution};
