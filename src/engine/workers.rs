//! The search threads. They live as long as the engine, each with its own [`Searcher`].

use std::io;
use std::thread::{self, JoinHandle};

use crossbeam_channel::Sender;

use crate::search::{STACK_BYTES, Searcher};

type WorkerTask = Box<dyn FnOnce(&mut Searcher) + Send>;

/// The way to one thread, which runs its tasks in order and ends when every way to it is dropped.
#[derive(Clone)]
pub struct Worker(Sender<WorkerTask>);

impl Worker {
    pub fn give(&self, task: impl FnOnce(&mut Searcher) + Send + 'static) {
        // A task that cannot be delivered is dropped with its channels, so nobody waits for it.
        let _ = self.0.send(Box::new(task));
    }
}

/// Never fewer than one.
pub struct Workers {
    workers: Vec<Worker>,
    threads: Vec<JoinHandle<()>>,
}

impl Workers {
    pub fn new() -> io::Result<Self> {
        let mut workers = Self { workers: Vec::new(), threads: Vec::new() };
        workers.add()?;
        Ok(workers)
    }

    pub fn count(&self) -> usize {
        self.workers.len()
    }

    pub fn first(&self) -> &Worker {
        &self.workers[0]
    }

    /// All but the first.
    pub fn helpers(&self) -> &[Worker] {
        &self.workers[1..]
    }

    /// Adds or removes threads. After a failure there are as many as before.
    pub fn resize(&mut self, count: usize) -> io::Result<()> {
        let before = self.count();
        let added = (before..count).try_for_each(|_| self.add());
        self.truncate(if added.is_ok() { count } else { before });
        self.wait();
        added
    }

    /// Runs `task` on every thread, with the thread's number, and waits for them all.
    pub fn each(&self, task: impl Fn(usize, &mut Searcher) + Clone + Send + 'static) {
        let (busy, all_done) = crossbeam_channel::bounded::<()>(0);
        for (number, worker) in self.workers.iter().enumerate() {
            let (task, busy) = (task.clone(), busy.clone());
            worker.give(move |searcher| {
                task(number, searcher);
                drop((task, busy));
            });
        }
        drop(busy);
        // Nothing is ever sent: this returns when the last sender is dropped.
        let _ = all_done.recv();
    }

    /// Waits until every task given so far is finished.
    pub fn wait(&self) {
        self.each(|_, _| {});
    }

    fn add(&mut self) -> io::Result<()> {
        let (sender, tasks) = crossbeam_channel::unbounded::<WorkerTask>();
        let thread = thread::Builder::new().name(format!("search {}", self.count()));
        self.threads.push(thread.stack_size(STACK_BYTES).spawn(move || {
            // Made here, so that its memory is near the core that uses it.
            let mut searcher = Searcher::new();
            tasks.iter().for_each(|task| task(&mut searcher));
        })?);
        self.workers.push(Worker(sender));
        Ok(())
    }

    fn truncate(&mut self, count: usize) {
        self.workers.truncate(count);
        for thread in self.threads.drain(count..) {
            // A panic has been reported already.
            let _ = thread.join();
        }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.truncate(0);
    }
}
