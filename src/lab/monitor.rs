//! How long a step lasts, and who hears of it meanwhile.

use std::time::Instant;

use indicatif::ProgressBar;

/// Where progress and warnings go.
#[derive(Clone, Copy)]
pub struct Monitor<'a> {
    /// Makes a progress bar for a named step of some length.
    pub bar: &'a (dyn Fn(&'static str, u64) -> ProgressBar + Sync),
    /// Hears of damaged files and lopsided openings.
    pub warn: &'a (dyn Fn(String) + Sync),
}

/// How much to play or to train.
#[derive(Clone, Copy, Debug)]
pub(super) enum Quota {
    Count(u64),
    Seconds(f64),
}

/// A quota that is being worked off.
pub(super) struct QuotaMeter {
    quota: Quota,
    began: Instant,
    bar: ProgressBar,
}

impl QuotaMeter {
    const BAR_LENGTH: u64 = 1000;

    pub fn begin(step: &'static str, quota: Quota, monitor: Monitor) -> Self {
        Self { quota, began: Instant::now(), bar: (monitor.bar)(step, Self::BAR_LENGTH) }
    }

    /// The share that is left after a `count` of work, if any is.
    pub fn left(&self, count: u64) -> Option<f64> {
        let (done, all) = match self.quota {
            Quota::Count(all) => (count as f64, all as f64),
            Quota::Seconds(all) => (self.began.elapsed().as_secs_f64(), all),
        };
        self.bar.set_position((done / all * Self::BAR_LENGTH as f64) as u64);
        (done < all).then(|| 1.0 - done / all)
    }
}
