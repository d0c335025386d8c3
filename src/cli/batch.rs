//! Working through a file on many engines at once, with the results in the file's order.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::thread;

use crossbeam_channel::{Receiver, Sender, bounded};
use indicatif::ProgressBar;

use super::{Error, Result, terminal};
use crate::engine::Engine;

type Job = Box<dyn FnOnce(&mut Engine) + Send>;

/// Engines that take jobs as they become free.
pub struct Pool {
    jobs: Sender<Job>,
    size: usize,
}

/// The result of a job, once it is done.
pub struct Promise<T>(Receiver<T>);

impl<T> Promise<T> {
    /// Waits for the result.
    pub fn wait(self) -> Result<T> {
        self.0.recv().map_err(|_| Error::new("a search thread failed"))
    }
}

impl Pool {
    /// Gives each engine a thread, which ends when the pool is dropped and its job is done.
    pub fn new(engines: Vec<Engine>) -> Result<Self> {
        let size = engines.len();
        let (jobs, queue) = bounded::<Job>(size);
        for mut engine in engines {
            let queue = queue.clone();
            thread::Builder::new().spawn(move || queue.iter().for_each(|job| job(&mut engine)))?;
        }
        Ok(Self { jobs, size })
    }

    /// Queues a job, waiting for room. The job's engine has forgotten all earlier ones, so results
    /// do not depend on how the jobs happened to be shared out.
    pub fn submit<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Engine) -> T + Send + 'static,
    ) -> Promise<T> {
        let (result, promise) = bounded(1);
        // If either end has gone, the promise says so.
        let _ = self.jobs.send(Box::new(move |engine| {
            engine.new_game();
            let _ = result.send(job(engine));
        }));
        Promise(promise)
    }

    /// Calls `next` on a thread of its own until it gives `None`, a bounded way ahead of the
    /// receiver. So a slow input never holds back finished results, and memory stays level.
    pub fn feed<T: Send + 'static>(
        self,
        mut next: impl FnMut(&Self) -> Option<T> + Send + 'static,
    ) -> Result<impl Iterator<Item = Result<T>>> {
        let (sender, items) = bounded(4 * self.size);
        let feeder = thread::Builder::new()
            .spawn(move || while next(&self).is_some_and(|item| sender.send(item).is_ok()) {})?;
        let failure = std::iter::once_with(|| feeder.join().err());
        let failure = failure.flatten().map(|_| Err(Error::new("reading the input failed")));
        Ok(items.into_iter().map(Ok).chain(failure))
    }
}

/// Opens a file, or standard input for `-`, with a bar for the bytes that have been dealt with.
pub fn open(path: &Path) -> Result<(Box<dyn Read + Send>, Progress)> {
    if path == Path::new("-") {
        return Ok((Box::new(io::stdin()), Progress(terminal::progress_bar(None))));
    }
    let file = File::open(path).map_err(|error| Error::file(path, error))?;
    let length = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
    Ok((Box::new(file), Progress(terminal::progress_bar(length))))
}

/// A progress bar that keeps out of the way of other output, and is gone when it is dropped.
pub struct Progress(ProgressBar);

impl Progress {
    /// Shows that the input is done up to byte `position`.
    pub fn advance(&self, position: u64, message: String) {
        self.0.set_message(message);
        if self.0.length().is_some() { self.0.set_position(position) } else { self.0.inc(1) }
    }

    /// Runs something that prints.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }

    /// Prints a warning.
    pub fn warn(&self, message: impl Display) {
        self.aside(|| terminal::warn(message));
    }

    /// Prints an error that does not end the run.
    pub fn error(&self, message: impl Display) {
        // With standard error closed, the exit status still tells.
        let _ = self.aside(|| writeln!(io::stderr(), "error: {message}"));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// A user's text without the control characters that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
