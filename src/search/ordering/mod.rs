//! Move ordering: the staged move picker, and the histories that guide it.

mod history;
mod picker;

pub(super) use history::{FromTo, Histories, HistoryScore, PieceTo, Recent};
pub(super) use picker::{Guide, MoveBuffer, MovePicker};
