//! PGN, EPD and Polyglot books as people save them, and replacing a file safely.

pub mod epd;
pub mod pgn;
pub mod polyglot;
pub mod replace;
pub mod text;
