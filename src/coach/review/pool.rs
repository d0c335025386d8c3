//! Working through a file on many engines at once, with the results in the file's order.

use std::{io, thread};

use crossbeam_channel::{Receiver, Sender, bounded};

use crate::engine::Engine;

type PoolJob = Box<dyn FnOnce(&mut Engine) + Send>;

/// Engines that take jobs as they become free.
pub struct Pool {
    jobs: Sender<PoolJob>,
    size: usize,
}

/// The result of a job, once it is done.
pub struct Promise<T>(Receiver<T>);

impl<T> Promise<T> {
    /// Waits for the result.
    pub fn wait(self) -> io::Result<T> {
        self.0.recv().map_err(|_| io::Error::other("a search thread failed"))
    }
}

impl Pool {
    /// Gives each engine a thread, which ends when the pool is dropped and its job is done.
    pub fn new(engines: Vec<Engine>) -> io::Result<Self> {
        let size = engines.len();
        let (jobs, queue) = bounded::<PoolJob>(size);
        for mut engine in engines {
            let queue = queue.clone();
            thread::Builder::new().spawn(move || queue.iter().for_each(|job| job(&mut engine)))?;
        }
        Ok(Self { jobs, size })
    }

    /// How many engines it has.
    pub fn size(&self) -> usize {
        self.size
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
    ) -> io::Result<impl Iterator<Item = io::Result<T>>> {
        let (sender, items) = bounded(4 * self.size);
        let feeder = thread::Builder::new()
            .spawn(move || while next(&self).is_some_and(|item| sender.send(item).is_ok()) {})?;
        let failure = std::iter::once_with(|| feeder.join().err());
        let failure = failure.flatten().map(|_| Err(io::Error::other("reading the input failed")));
        Ok(items.into_iter().map(Ok).chain(failure))
    }
}
