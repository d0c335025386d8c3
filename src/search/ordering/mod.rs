//! Move ordering: the staged move picker, and the histories that guide it.

mod history;
mod picker;
mod ranking;

pub(super) use history::{Capture, FromTo, Histories, PieceTo, Recent, with_gravity};
pub(super) use picker::{Guide, MoveBuffer, MovePicker};
