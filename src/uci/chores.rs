//! The long commands that are not a search: `go perft`, `bench` and `genfens`.
//!
//! Each runs on a thread of its own and hands over lines of text, so that `stop` is still heard.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use super::command::{Bench, GenFens};
use crate::engine::{self, Engine, Event, Limits, OpeningGenerator, Outcome};
use crate::rules::Game;

/// Perft keeps a move list for each ply.
const STACK_BYTES: usize = 8 << 20;
/// So that a very long line costs few look-ups on the disk.
const MOST_PATH_WORDS: usize = 64;

/// A chore under way. Dropping it stops it.
pub struct Chore {
    /// Its output, and last the reason if it did not finish.
    pub lines: Receiver<Result<String, String>>,
    /// Whether a small argument can make it run for years.
    pub endless: bool,
    stopped: Arc<AtomicBool>,
}

/// The worker's end of a [`Chore`].
struct Desk {
    name: &'static str,
    lines: Sender<Result<String, String>>,
    stopped: Arc<AtomicBool>,
}

type Done = Result<(), String>;

impl Chore {
    fn start(
        name: &'static str,
        work: impl FnOnce(&Desk) -> Done + Send + 'static,
    ) -> Result<Self, String> {
        let (sender, lines) = crossbeam_channel::bounded(256);
        let stopped = Arc::new(AtomicBool::new(false));
        let desk = Desk { name, lines: sender, stopped: Arc::clone(&stopped) };
        let thread = thread::Builder::new().name(name.into()).stack_size(STACK_BYTES);
        match thread.spawn(move || work(&desk).map_err(|cause| desk.lines.send(Err(cause)))) {
            Ok(_) => Ok(Self { lines, endless: false, stopped }),
            Err(cause) => Err(format!("{name} cannot start its thread: {cause}")),
        }
    }

    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }
}

impl Drop for Chore {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Desk {
    fn say(&self, line: String) -> Done {
        self.lines.send(Ok(line)).map_err(|_| self.stopped_early())
    }

    fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    fn stopped_early(&self) -> String {
        format!("{} was stopped before its end", self.name)
    }

    fn search(&self, engine: &mut Engine, game: &Game, limits: &Limits) -> Result<Outcome, String> {
        let search = engine.start(game, limits);
        while !self.is_stopped() {
            match search.events().recv_timeout(Duration::from_millis(20)) {
                Ok(Event::Done(outcome)) => return Ok(outcome),
                Err(RecvTimeoutError::Disconnected) => break,
                _ => {}
            }
        }
        Err(self.stopped_early())
    }
}

/// Counts for each move, a blank line, and the total.
pub fn start_perft(game: Game, depth: u32) -> Result<Chore, String> {
    let mut chore = Chore::start("perft", move |desk| {
        let mut total = u64::from(depth == 0);
        for (mv, count) in engine::divide(&game, depth, &|| desk.is_stopped()) {
            let count = count.ok_or_else(|| desk.stopped_early())?;
            desk.say(format!("{mv}: {count}"))?;
            total += count;
        }
        desk.say(String::new())?;
        desk.say(format!("Nodes searched: {total}"))
    })?;
    chore.endless = true;
    Ok(chore)
}

/// `bench` as a UCI command. It runs on a new engine, so no option but `EvalFile` changes its count.
pub(super) fn start_bench(model: &Engine, bench: Bench) -> Result<Chore, String> {
    let mut engine = model.with_same_network().map_err(|error| error.to_string())?;
    for (name, value) in [("Threads", bench.threads), ("Hash", bench.hash)] {
        if let Some(value) = value {
            engine.set_option(name, &value.to_string()).map_err(|error| error.to_string())?;
        }
    }
    start_bench_on(engine, bench.depth.map(|depth| Limits::new().depth(depth)))
}

/// A line for each position, and last the one that OpenBench reads.
pub fn start_bench_on(mut engine: Engine, limits: Option<Limits>) -> Result<Chore, String> {
    let limits = limits.unwrap_or(Limits::new().depth(engine::bench::DEPTH));
    Chore::start("bench", move |desk| {
        let (mut nodes, mut time) = (0, Duration::ZERO);
        for (number, game) in (1..).zip(engine::bench::games()) {
            engine.new_game();
            let start = Instant::now();
            let outcome = desk.search(&mut engine, &game, &limits)?;
            time += start.elapsed();
            nodes += outcome.info.nodes;
            desk.say(format!("position {number}: {} in {}", outcome.info.nodes, game.fen()))?;
        }
        desk.say(format!("{nodes} nodes {:.0} nps", nodes as f64 / time.as_secs_f64()))
    })
}

pub(super) fn start_genfens(model: &Engine, order: GenFens) -> Result<Chore, String> {
    let engine = model.with_same_network().map_err(|error| error.to_string())?;
    Chore::start("genfens", move |desk| {
        let book = order.book.as_deref().map(book_path);
        let mut openings = OpeningGenerator::new(engine, order.seed, book)?;
        (0..order.count).try_for_each(|_| match desk.is_stopped() {
            true => Err(desk.stopped_early()),
            false => desk.say(format!("info string genfens {}", openings.draw()?.fen())),
        })
    })
}

/// The longest start of `text` that names a file, or else all of it. OpenBench does not quote the
/// path, and may put more words after it.
fn book_path(text: &str) -> &Path {
    let ends = text.match_indices(char::is_whitespace).map(|(end, _)| end).take(MOST_PATH_WORDS);
    let starts = ends.chain([text.len()]).map(|end| Path::new(&text[..end]));
    starts.filter(|path| path.exists()).last().unwrap_or(Path::new(text))
}
