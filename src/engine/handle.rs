//! The two ends of a running search: the caller's and the conductor's.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use super::Event;
use crate::search::Control;

/// A running search: an iterator of its events, and the means to end it. Dropping it stops it.
#[must_use = "dropping a search stops it"]
pub struct Search {
    events: Receiver<Event>,
    remote: Remote,
}

/// Steers one search, and can never touch a later one.
#[derive(Clone)]
pub(super) struct Remote {
    control: Arc<Control>,
    signals: Sender<Signal>,
}

/// The conductor's end.
pub(super) struct Link {
    events: Sender<Event>,
    signals: Receiver<Signal>,
}

/// What releases an answer that is being held.
enum Signal {
    Stop,
    PonderHit,
}

impl Search {
    pub(super) fn new(control: Arc<Control>) -> (Self, Link) {
        let (event_sender, events) = crossbeam_channel::unbounded();
        let (signal_sender, signals) = crossbeam_channel::unbounded();
        let remote = Remote { control, signals: signal_sender };
        (Self { events, remote }, Link { events: event_sender, signals })
    }

    /// Ends the search. Its answer follows at once.
    pub fn stop(&self) {
        self.remote.stop();
    }

    /// Tells a pondering search that the expected move was played. Its clock starts now.
    pub fn ponder_hit(&self) {
        self.remote.control.ponder_hit();
        self.remote.signal(Signal::PonderHit);
    }

    /// Waits for the next event. `None` after [`Event::Done`].
    pub fn next_event(&self) -> Option<Event> {
        self.events.recv().ok()
    }

    pub(crate) fn events(&self) -> &Receiver<Event> {
        &self.events
    }

    pub(super) fn remote(&self) -> Remote {
        self.remote.clone()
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

impl Remote {
    pub fn stop(&self) {
        self.control.stop();
        self.signal(Signal::Stop);
    }

    fn signal(&self, signal: Signal) {
        // The search may be over.
        let _ = self.signals.send(signal);
    }
}

impl Link {
    pub fn send(&self, event: Event) {
        // The caller may have lost interest.
        let _ = self.events.send(event);
    }

    /// Waits for a stop, or for a ponder hit if the search is not infinite. Says if it was a hit.
    pub fn hold(&self, infinite: bool) -> bool {
        let signal = self.signals.iter().find(|signal| !infinite || matches!(signal, Signal::Stop));
        matches!(signal, Some(Signal::PonderHit))
    }

    /// Waits for `time` to pass, or for a stop.
    pub fn linger(&self, time: Duration) {
        let end = Instant::now() + time;
        while let Ok(Signal::PonderHit) = self.signals.recv_deadline(end) {}
    }
}
