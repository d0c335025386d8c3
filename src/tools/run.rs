//! Running perft, the bench or the opening generator on a thread of its own, so that it can be
//! stopped. Each hands over the lines that scripts expect, to UCI and the command line alike.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use super::openings::OpeningGenerator;
use super::{bench, perft};
use crate::engine::{Engine, EngineError, Event, Limits, Outcome};
use crate::rules::Game;

/// Perft keeps a move list for each ply.
const STACK_BYTES: usize = 8 << 20;
/// So that a very long line costs few look-ups on the disk.
const MOST_PATH_WORDS: usize = 64;

/// A tool and its arguments.
#[derive(Debug, PartialEq)]
pub enum Tool {
    Perft(u32),
    Bench {
        hash: Option<usize>,
        threads: Option<usize>,
        depth: Option<u32>,
    },
    Openings {
        count: u64,
        seed: u64,
        /// The book's path, and whatever follows it.
        book: Option<String>,
    },
}

impl Tool {
    /// Starts it. Only perft needs the `game`. The others search on a new engine, so that no
    /// option of `model` but its network changes their result.
    pub fn start(self, model: &Engine, game: Result<&Game, &str>) -> Result<ToolRun, String> {
        let engine = |threads: Option<usize>, hash: Option<usize>| {
            let build = || -> Result<_, EngineError> {
                let mut engine = model.with_same_network()?;
                threads.map_or(Ok(()), |count| engine.set_threads(count))?;
                hash.map_or(Ok(()), |size| engine.set_hash(size)).map(|()| engine)
            };
            build().map_err(|error| error.to_string())
        };
        match self {
            Self::Perft(depth) => ToolRun::perft(game?.clone(), depth),
            Self::Bench { hash, threads, depth } => {
                ToolRun::bench(engine(threads, hash)?, depth.map(|it| Limits::new().depth(it)))
            }
            Self::Openings { count, seed, book } => {
                let judge = engine(None, None)?;
                ToolRun::start("genfens", move |printer| {
                    let book = book.as_deref().map(book_path);
                    let mut openings = OpeningGenerator::new(judge, seed, book)?;
                    (0..count).try_for_each(|_| {
                        printer.go_on()?;
                        printer.say(format!("info string genfens {}", openings.draw()?.fen()))
                    })
                })
            }
        }
    }
}

/// A tool at work. Dropping it stops it.
pub struct ToolRun {
    /// Its output, and last the reason if it did not finish.
    pub lines: Receiver<Result<String, String>>,
    /// Whether a small argument can make it run for years.
    pub endless: bool,
    stopped: Arc<AtomicBool>,
}

impl ToolRun {
    /// Counts for each move, a blank line, and the total.
    pub fn perft(game: Game, depth: u32) -> Result<Self, String> {
        let mut run = Self::start("perft", move |printer| {
            let mut total = u64::from(depth == 0);
            for (mv, count) in perft::divide(&game, depth, &|| printer.go_on().is_err()) {
                let count = count.ok_or_else(|| printer.stopped_early())?;
                printer.say(format!("{mv}: {count}"))?;
                total += count;
            }
            printer.say(String::new())?;
            printer.say(format!("Nodes searched: {total}"))
        })?;
        run.endless = true;
        Ok(run)
    }

    /// A line for each position, and last the one that OpenBench reads.
    pub fn bench(mut engine: Engine, limits: Option<Limits>) -> Result<Self, String> {
        let limits = limits.unwrap_or(Limits::new().depth(bench::DEPTH));
        Self::start("bench", move |printer| {
            let (mut total, mut time) = (0, Duration::ZERO);
            for (number, game) in (1..).zip(bench::games()) {
                engine.new_game();
                let start = Instant::now();
                let nodes = printer.search(&mut engine, &game, &limits)?.info.nodes;
                (total, time) = (total + nodes, time + start.elapsed());
                printer.say(format!("position {number}: {nodes} in {}", game.fen()))?;
            }
            printer.say(format!("{total} nodes {:.0} nps", total as f64 / time.as_secs_f64()))
        })
    }

    fn start(
        name: &'static str,
        work: impl FnOnce(&Printer) -> Result<(), String> + Send + 'static,
    ) -> Result<Self, String> {
        let (sender, lines) = crossbeam_channel::bounded(256);
        let stopped = Arc::new(AtomicBool::new(false));
        let printer = Printer { name, lines: sender, stopped: Arc::clone(&stopped) };
        let thread = thread::Builder::new().name(name.into()).stack_size(STACK_BYTES);
        match thread.spawn(move || work(&printer).map_err(|it| printer.lines.send(Err(it)))) {
            Ok(_) => Ok(Self { lines, endless: false, stopped }),
            Err(cause) => Err(format!("{name} cannot start its thread: {cause}")),
        }
    }

    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }
}

impl Drop for ToolRun {
    fn drop(&mut self) {
        self.stop();
    }
}

/// The tool's end of a [`ToolRun`].
struct Printer {
    name: &'static str,
    lines: Sender<Result<String, String>>,
    stopped: Arc<AtomicBool>,
}

impl Printer {
    fn say(&self, line: String) -> Result<(), String> {
        self.lines.send(Ok(line)).map_err(|_| self.stopped_early())
    }

    fn go_on(&self) -> Result<(), String> {
        if self.stopped.load(Ordering::Relaxed) { Err(self.stopped_early()) } else { Ok(()) }
    }

    fn stopped_early(&self) -> String {
        format!("{} was stopped before its end", self.name)
    }

    fn search(&self, engine: &mut Engine, game: &Game, limits: &Limits) -> Result<Outcome, String> {
        let search = engine.start(game, limits);
        loop {
            self.go_on()?;
            match search.events.recv_timeout(Duration::from_millis(20)) {
                Ok(Event::Done(outcome)) => return Ok(outcome),
                Err(RecvTimeoutError::Disconnected) => return Err(self.stopped_early()),
                _ => {}
            }
        }
    }
}

/// The longest start of `text` that names a file, or else all of it. OpenBench does not quote the
/// path, and may put more words after it.
fn book_path(text: &str) -> &Path {
    let ends = text.match_indices(char::is_whitespace).map(|(end, _)| end).take(MOST_PATH_WORDS);
    let starts = ends.chain([text.len()]).map(|end| Path::new(&text[..end]));
    starts.filter(|path| path.exists()).last().unwrap_or(Path::new(text))
}
