//! The caller's end of a running search.

use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender};

use super::Event;
use crate::search::Control;

/// A running search: an iterator of its events, and the means to end it. Dropping it stops it.
#[must_use = "dropping a search stops it"]
pub struct Search {
    pub(crate) events: Receiver<Event>,
    pub(super) control: SearchControl,
}

/// Steers one search, and can never touch a later one.
#[derive(Clone)]
pub(super) struct SearchControl(pub Arc<Control>, pub Sender<Signal>);

/// What releases an answer that is being held.
#[derive(PartialEq)]
pub(super) enum Signal {
    Stop,
    PonderHit,
}

impl SearchControl {
    pub fn stop(&self) {
        self.0.stop();
        // The search may be over.
        let _ = self.1.send(Signal::Stop);
    }
}

impl Search {
    /// Ends the search. Its answer follows at once.
    pub fn stop(&self) {
        self.control.stop();
    }

    /// Tells a pondering search that the expected move was played. Its clock starts now.
    pub fn ponder_hit(&self) {
        let SearchControl(control, signals) = &self.control;
        control.ponder_hit();
        let _ = signals.send(Signal::PonderHit);
    }

    /// Waits for the next event. `None` after [`Event::Done`].
    pub fn next_event(&self) -> Option<Event> {
        self.events.recv().ok()
    }
}

impl Iterator for Search {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        self.next_event()
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.stop();
    }
}

impl std::fmt::Debug for Search {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Search").finish_non_exhaustive()
    }
}
