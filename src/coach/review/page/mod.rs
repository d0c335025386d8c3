//! A review as one self-contained page.
//!
//! The page's frame, style and scripts come first, and then each game as a block of JSON, so the
//! file is whole after any game. `model` makes that JSON, and `imported` picks what the file itself
//! says. The scripts put users' text into the page only as text.
//!
//! `tests/page` reads it in Chromium, with a mouse and with touch.

mod html;
mod imported;
mod model;

pub use html::{write, write_report};
