//! Syzygy endgame tables: probes in the tree, and the ranking of moves at the root.
//!
//! A WDL table says whether a position is won, drawn or lost with the fifty-move counter at zero.
//! A DTZ table says how many plies the present phase lasts: until a capture, a pawn move or mate.

mod cache;
mod files;
mod mapping;
mod probe;
mod root;
mod rounding;
#[cfg(test)]
mod tests;

pub use files::split_folders;
pub use probe::Tablebase;
pub use root::RankedMove;
pub use shakmaty_syzygy::Wdl;
