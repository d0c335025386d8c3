//! Standard output, written by a thread of its own, so that a client that has stopped reading can
//! still be heard.

use std::convert::Infallible;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use super::files::stdout_is_closed;

/// With so many lines unwritten, those that can wait do.
const BACKLOG: usize = 256;
/// With so many, all do: a client that only ever writes must not fill our memory.
const CAPACITY: usize = 1 << 18;
/// How often a silent engine checks that somebody is still listening.
const WATCH: Duration = Duration::from_millis(250);
/// After `quit`, a client that takes no line for this long is given up on.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct StdoutQueue {
    lines: Sender<String>,
    writer: JoinHandle<io::Result<()>>,
    closed: Receiver<Infallible>,
    activity: Arc<WritingSince>,
}

/// When the write that is under way began.
#[derive(Default)]
struct WritingSince(Mutex<Option<Instant>>);

impl StdoutQueue {
    pub fn open() -> io::Result<Self> {
        let (lines, queue) = crossbeam_channel::unbounded();
        let (open, closed) = crossbeam_channel::bounded(0);
        let activity = Arc::new(WritingSince::default());
        let its_activity = Arc::clone(&activity);
        let writer = thread::Builder::new().name("output".into()).spawn(move || {
            let _open = open;
            write_all(&queue, &its_activity)
        })?;
        Ok(Self { lines, writer, closed, activity })
    }

    pub fn send(&self, line: String) {
        while self.lines.len() >= CAPACITY && is_open_after(&self.closed, WATCH) {}
        // If writing has failed, `close` says why.
        let _ = self.lines.send(line);
    }

    pub fn is_backed_up(&self) -> bool {
        self.lines.len() >= BACKLOG
    }

    /// Whether a client that said `quit` at that time has not been reading since.
    pub fn is_ignored_since(&self, quit: Instant) -> bool {
        self.activity.is_stuck_since(quit)
    }

    /// For `select!`: it is ready once the client has gone, or writing has failed.
    pub fn closed(&self) -> Receiver<Infallible> {
        self.closed.clone()
    }

    /// Waits until everything is written, or the client is ignoring us after its `quit`.
    pub fn close(self, quit: Option<Instant>) -> io::Result<()> {
        drop(self.lines);
        while is_open_after(&self.closed, PATIENCE / 20) {
            if quit.is_some_and(|quit| self.activity.is_stuck_since(quit)) {
                return Ok(());
            }
        }
        self.writer.join().unwrap_or_else(|_| Err(io::Error::other("writing the output failed")))
    }
}

impl WritingSince {
    fn set(&self, start: Option<Instant>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = start;
    }

    fn is_stuck_since(&self, time: Instant) -> bool {
        let start = *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        start.is_some_and(|start| start.max(time).elapsed() >= PATIENCE)
    }
}

fn is_open_after(closed: &Receiver<Infallible>, wait: Duration) -> bool {
    closed.recv_timeout(wait) == Err(RecvTimeoutError::Timeout)
}

fn write_all(queue: &Receiver<String>, activity: &WritingSince) -> io::Result<()> {
    loop {
        match queue.recv_timeout(WATCH) {
            Ok(line) => {
                activity.set(Some(Instant::now()));
                let mut stdout = io::stdout().lock();
                stdout.write_all(line.as_bytes()).and_then(|()| stdout.flush())?;
                activity.set(None);
            }
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
            Err(_) if stdout_is_closed() => return Err(io::ErrorKind::BrokenPipe.into()),
            Err(_) => {}
        }
    }
}
