//! PGN and EPD as people save them, and replacing a file safely.

pub mod epd;
pub mod pgn;
pub mod replace;
pub mod text;
