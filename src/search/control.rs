//! The link between a search's owner and its threads.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

const NOT_YET: u64 = u64::MAX;

/// One thread's counts, on cache lines that no other thread writes.
#[derive(Default)]
#[repr(align(128))]
struct Counters {
    nodes: AtomicU64,
    tablebase_hits: AtomicU64,
    wants_to_stop: AtomicBool,
}

/// Stops one search, starts its clock, and counts its work.
pub struct Control {
    created: Instant,
    /// Microseconds from `created` until it was stopped, or `NOT_YET`.
    stopped_at: AtomicU64,
    /// Microseconds from `created` until our clock began to run, or `NOT_YET`.
    clock_start: AtomicU64,
    threads: Box<[Counters]>,
}

impl Control {
    /// For a search on so many threads, whose clock runs from now.
    pub fn new(threads: usize) -> Self {
        Self::started_at(Instant::now(), threads, false)
    }

    /// For a search that was asked for at `start`. A pondering one has no time limit until
    /// [`ponder_hit`](Self::ponder_hit).
    pub fn started_at(start: Instant, threads: usize, pondering: bool) -> Self {
        Self {
            stopped_at: AtomicU64::new(NOT_YET),
            created: start,
            clock_start: AtomicU64::new(if pondering { NOT_YET } else { 0 }),
            threads: (0..threads).map(|_| Counters::default()).collect(),
        }
    }

    /// Makes every thread return. The search calls it too, on reaching a limit.
    pub fn stop(&self) {
        self.stopped_at.fetch_min(self.elapsed().as_micros() as u64, Relaxed);
    }

    /// Records whether one thread would stop now, and says whether half of all would.
    pub fn vote_to_stop(&self, thread: usize, wants_to_stop: bool) -> bool {
        self.threads[thread].wants_to_stop.store(wants_to_stop, Relaxed);
        let votes = self.threads.iter().filter(|thread| thread.wants_to_stop.load(Relaxed));
        wants_to_stop && 2 * votes.count() >= self.threads.len()
    }

    /// Whether the search should end.
    #[inline(always)]
    pub fn is_stopped(&self) -> bool {
        self.stopped_at.load(Relaxed) != NOT_YET
    }

    /// Starts the clock of a pondering search.
    pub fn ponder_hit(&self) {
        self.clock_start.fetch_min(self.elapsed().as_micros() as u64, Relaxed);
    }

    /// The time since the search was asked for.
    pub fn elapsed(&self) -> Duration {
        self.created.elapsed()
    }

    /// The time that our clock has run; `None` while pondering.
    pub fn time_on_clock(&self) -> Option<Duration> {
        let start = self.clock_start.load(Relaxed);
        (start != NOT_YET).then(|| self.elapsed().saturating_sub(Duration::from_micros(start)))
    }

    /// The time that our clock had run when the search was stopped, if both have happened.
    pub fn time_taken(&self) -> Option<Duration> {
        let (start, end) = (self.clock_start.load(Relaxed), self.stopped_at.load(Relaxed));
        (start != NOT_YET && end != NOT_YET)
            .then(|| Duration::from_micros(end.saturating_sub(start)))
    }

    /// The nodes of all threads. It lags a little while they run.
    pub fn nodes(&self) -> u64 {
        self.threads.iter().map(|thread| thread.nodes.load(Relaxed)).sum()
    }

    /// The successful tablebase probes of all threads.
    pub fn tablebase_hits(&self) -> u64 {
        self.threads.iter().map(|thread| thread.tablebase_hits.load(Relaxed)).sum()
    }

    /// Records the totals of one thread.
    pub fn publish(&self, thread: usize, nodes: u64, tablebase_hits: u64) {
        self.threads[thread].nodes.store(nodes, Relaxed);
        self.threads[thread].tablebase_hits.store(tablebase_hits, Relaxed);
    }
}
