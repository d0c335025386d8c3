//! The search threads. They live as long as the engine, each with its own [`Searcher`].

use std::io;
use std::thread::{self, JoinHandle};

use crossbeam_channel::Sender;

use crate::search::{STACK_BYTES, Searcher};
use crate::system::{memory, processors};

/// A generous figure for the memory that one thread fills: histories, accumulators and stack.
pub const THREAD_MIB: usize = 8;
/// The part of that which a thread allocates only when it comes to search.
const LATE_BYTES: usize = 2 << 20;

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
pub struct ThreadPool {
    /// The main thread, and then the helpers.
    pub workers: Vec<Worker>,
    threads: Vec<JoinHandle<()>>,
}

impl ThreadPool {
    pub fn new() -> io::Result<Self> {
        let mut pool = Self { workers: Vec::new(), threads: Vec::new() };
        pool.add().map(|()| pool)
    }

    pub fn count(&self) -> usize {
        self.workers.len()
    }

    /// What the threads may yet allocate.
    pub fn promised_bytes(&self) -> usize {
        self.count() * LATE_BYTES
    }

    /// Adds or removes threads. After a failure there are as many as before.
    pub fn resize(&mut self, count: usize) -> io::Result<()> {
        let before = self.count();
        let added = (before..count).try_for_each(|_| self.add());
        self.truncate(if added.is_ok() { count } else { before });
        self.each(|_, _| {});
        added
    }

    /// Runs `task` on every thread, with the thread's number, after its earlier tasks, and waits.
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

    /// A thread that runs out of memory would abort the process, so room is made sure of first.
    fn add(&mut self) -> io::Result<()> {
        if !memory::can_map(STACK_BYTES + (THREAD_MIB << 20) + self.promised_bytes()) {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        let number = self.count();
        let (sender, tasks) = crossbeam_channel::unbounded::<WorkerTask>();
        let (allocated, has_allocated) = crossbeam_channel::bounded(1);
        let thread = thread::Builder::new().name(format!("search {number}"));
        let thread = thread.stack_size(STACK_BYTES).spawn(move || {
            processors::join_group(number);
            let mut searcher = Searcher::new();
            let _ = allocated.send(());
            // The first write decides where memory lies: near this thread, and off the clock.
            searcher.clear();
            tasks.iter().for_each(|task| task(&mut searcher));
        })?;
        has_allocated.recv().map_err(|_| io::ErrorKind::OutOfMemory)?;
        self.threads.push(thread);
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

impl Drop for ThreadPool {
    fn drop(&mut self) {
        self.truncate(0);
    }
}
