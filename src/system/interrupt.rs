//! Ctrl-C, SIGTERM and a hang-up, as a request to finish.

use std::convert::Infallible;
use std::io::{self, Write};
use std::sync::{Arc, RwLock};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, TryRecvError};

/// `timeout` and a closing terminal send one request twice, so a repeat counts only after this.
const ECHO: Duration = Duration::from_secs(1);

/// Whether the process has been asked to end. Clones share the answer.
///
/// A process can take over its signals only once, so the program does it and the library never.
#[derive(Clone, Debug)]
pub struct Interrupt {
    /// Nothing is ever sent: the request is the sender's going.
    request: Receiver<Infallible>,
    /// Held for reading by work that must tidy up before the process ends.
    busy: Arc<RwLock<()>>,
}

impl Interrupt {
    /// The exit status of an interrupted command, as shells give it for Ctrl-C.
    pub const STATUS: u8 = 130;

    /// From now on a signal does not end the process: the caller must watch for it and finish.
    /// A second one ends it.
    pub fn catch() -> io::Result<Self> {
        let mut first = None;
        Self::install(move || first.get_or_insert_with(Instant::now).elapsed() > ECHO)
    }

    /// A signal still ends the process, but not inside [`Self::defer_during`].
    pub fn exit_when_tidy() -> io::Result<Self> {
        Self::install(|| true)
    }

    /// Ends the process as Ctrl-C does. A shell abandons a loop only if the program died of that.
    pub fn die() -> ! {
        #[cfg(unix)]
        signals::raise();
        std::process::exit(Self::STATUS.into())
    }

    /// One that never comes.
    pub fn never() -> Self {
        Self { request: crossbeam_channel::never(), busy: Arc::default() }
    }

    /// Whether the request has come.
    pub fn has_come(&self) -> bool {
        self.channel().try_recv() == Err(TryRecvError::Disconnected)
    }

    /// For `select!`: it is ready, with an error, from the moment of the request.
    pub fn channel(&self) -> &Receiver<Infallible> {
        &self.request
    }

    /// Runs `work`, which no signal cuts short. If it is long, it should ask [`Self::has_come`].
    pub fn defer_during<T>(&self, work: impl FnOnce() -> T) -> T {
        let _busy = self.busy.read();
        work()
    }

    /// `writer`, made to fail once the request has come.
    pub fn guard(&self, writer: impl Write) -> impl Write {
        Interruptible(writer, self)
    }

    fn install(mut is_final: impl FnMut() -> bool + Send + 'static) -> io::Result<Self> {
        let (sender, request) = crossbeam_channel::bounded(0);
        let this = Self { request, busy: Arc::default() };
        let (mut sender, busy) = (Some(sender), Arc::clone(&this.busy));
        let handler = move || {
            drop(sender.take());
            if is_final() {
                let _tidy = busy.write();
                Self::die();
            }
        };
        signals::handle(handler)?;
        Ok(this)
    }
}

struct Interruptible<'a, W>(W, &'a Interrupt);

impl<W: Write> Write for Interruptible<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.1.has_come() { Err(io::Error::other("interrupted")) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod signals {
    use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGTERM, c_int};

    /// Says whether the signal was ignored already.
    fn ignore(signal: c_int) -> bool {
        // SAFETY: an ignored signal runs no code of ours.
        unsafe { libc::signal(signal, SIG_IGN) == SIG_IGN }
    }

    /// ctrlc takes over even the signals that `nohup`, or a client that handles Ctrl-C itself,
    /// has switched off for us.
    pub fn handle(handler: impl FnMut() + Send + 'static) -> std::io::Result<()> {
        let ignored: Vec<_> =
            [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&s| ignore(s)).collect();
        let installed = ctrlc::set_handler(handler).map_err(std::io::Error::other);
        for signal in ignored {
            ignore(signal);
        }
        installed
    }

    pub fn raise() {
        // SAFETY: the default action runs no code of ours.
        unsafe {
            libc::signal(SIGINT, SIG_DFL);
            libc::raise(SIGINT);
        }
    }
}

/// Windows ends the process as soon as the handler of a closing console returns, which ctrlc's
/// does at once. This one waits, and so leaves the program the five seconds that Windows allows.
#[cfg(windows)]
#[allow(unsafe_code)]
mod signals {
    use std::io;
    use std::sync::{Mutex, OnceLock};

    use windows_sys::Win32::System::Console::{CTRL_CLOSE_EVENT, SetConsoleCtrlHandler};

    static HANDLER: OnceLock<Mutex<Box<dyn FnMut() + Send>>> = OnceLock::new();

    /// Windows calls it on a thread of its own.
    extern "system" fn on_event(event: u32) -> i32 {
        if let Some(Ok(mut handler)) = HANDLER.get().map(Mutex::lock) {
            handler();
        }
        if event >= CTRL_CLOSE_EVENT {
            std::thread::sleep(std::time::Duration::MAX);
        }
        1
    }

    pub fn handle(handler: impl FnMut() + Send + 'static) -> io::Result<()> {
        HANDLER.get_or_init(|| Mutex::new(Box::new(handler)));
        // SAFETY: `on_event` has the signature that Windows expects, and lives as long as we do.
        let is_set = unsafe { SetConsoleCtrlHandler(Some(on_event), 1) } != 0;
        if is_set { Ok(()) } else { Err(io::Error::last_os_error()) }
    }
}
