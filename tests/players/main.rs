//! `explain` and `play`, through the real binary.

#[path = "../common/mod.rs"]
mod common;
mod dead;
mod explain;
mod lesson;
mod play;
mod resume;
#[cfg(unix)]
mod terminal;
mod touch_move;

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
    }
}
