//! Reviewing the games of many files, with the results in the files' order and in flat memory.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use crossbeam_channel::{Receiver, Sender, bounded};
use same_file::Handle;
use shakmaty::Color;

use super::game::Review;
use super::names::PlayerFilter;
use super::pool::Pool;
use super::searches::{PendingReview, add_puzzles};
use crate::engine::Limits;
use crate::formats::pgn::{PgnEntry, PgnGame, PgnReader};
use crate::formats::text::{Encoding, TextError};

/// What to review, and how.
pub struct ReviewJob {
    /// The files of PGN; `-` is standard input.
    pub files: Vec<PathBuf>,
    /// Their encoding, if it is not to be guessed.
    pub encoding: Option<Encoding>,
    /// Review only this player's games.
    pub player: Option<String>,
    /// The limits for each position.
    pub limits: Limits,
    /// Whether to make puzzles of the mistakes.
    pub with_puzzles: bool,
}

/// What comes of reading and reviewing.
pub enum ReviewEvent {
    /// So many bytes of the input are done, and the game of this number is under way.
    Progress(u64, u64),
    /// A game is done.
    Review(Box<Review>),
    /// A game in which the player has no part, or that has come before.
    Skipped(Box<PgnGame>),
    /// Text between games, or that of a game that could not be reviewed at all.
    Text(String),
    /// Something doubtful.
    Warning(String),
    /// Something wrong, after which the rest goes on.
    Error(String),
    /// Something that leaves part of the input unread.
    Failure(String),
}

enum Queued {
    Event(ReviewEvent),
    /// A game under review, with its number, the student's side, and where it ends in the input.
    Game(Box<PendingReview>, u64, Option<Color>, u64),
}

/// Whether `path` stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// The regular file behind a path, or for `-` behind a standard stream.
fn handle(path: &Path, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    // Merely opening a FIFO would block.
    let handle = if is_standard(path) {
        standard()
    } else {
        path.is_file().then(|| Handle::from_path(path))?
    };
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|about| about.is_file()))
}

impl ReviewJob {
    /// The size of the input, unless some of it is a stream. It fails on a file that is missing.
    pub fn length(&self) -> io::Result<Option<u64>> {
        let length = |path: &PathBuf| match fs::metadata(path) {
            _ if is_standard(path) => Ok(None),
            Ok(about) => Ok(about.is_file().then_some(about.len())),
            Err(error) => Err(io::Error::other(format!("{}: {error}", path.display()))),
        };
        Ok(self.files.iter().map(length).collect::<io::Result<Vec<_>>>()?.into_iter().sum())
    }

    /// Whether `output`, or for `-` standard output, is one of the input files under any name.
    pub fn reads(&self, output: &Path) -> bool {
        let mut inputs = self.files.iter().filter_map(|path| handle(path, Handle::stdin));
        handle(output, Handle::stdout).is_some_and(|output| inputs.any(|input| input == output))
    }

    /// Starts one thread that reads and one that waits for the searches, so that the receiver
    /// can watch for other things too. They end when it is dropped.
    pub fn start(self, pool: Pool) -> io::Result<Receiver<ReviewEvent>> {
        let (queue, queued) = bounded(4 * pool.size());
        let (sender, events) = bounded(0);
        let shared = Arc::new((self, pool));
        let (theirs, guard) = (Arc::clone(&shared), PanicGuard(sender.clone()));
        thread::Builder::new().spawn(move || {
            let ((job, pool), _guard) = (&*theirs, guard);
            job.read(pool, &queue)
        })?;
        thread::Builder::new().spawn(move || {
            let ((job, pool), _guard) = (&*shared, PanicGuard(sender.clone()));
            job.finish(pool, &queued, &sender)
        })?;
        Ok(events)
    }

    /// Gives `None` if it stops early, as it does once nobody listens.
    fn read(&self, pool: &Pool, queue: &Sender<Queued>) -> Option<()> {
        let tell = |event| queue.send(Queued::Event(event)).ok();
        let mut filter = self.player.as_deref().map(|name| self.find_player(name));
        let (mut games, mut bytes) = (0, 0);
        'files: for path in &self.files {
            let named = |text: &dyn ToString| format!("{}: {}", path.display(), text.to_string());
            let located = |text: String| if self.files.len() > 1 { named(&text) } else { text };
            let games_before = games;
            let mut reader = match self.open(path) {
                Ok(reader) => reader,
                Err(error) => {
                    tell(ReviewEvent::Failure(named(&error)))?;
                    continue;
                }
            };
            while let Some(entry) = reader.next() {
                games += u64::from(matches!(entry, Ok(PgnEntry::Game(..) | PgnEntry::Unread(_))));
                let mut begin = |record| {
                    let end = bytes + reader.bytes_read();
                    let queued = match filter.as_mut().map(|it| it.select(&record)).transpose() {
                        Ok(Some(None)) => Queued::Event(ReviewEvent::Skipped(Box::new(record))),
                        Ok(student) => {
                            let pending = PendingReview::start(record, pool, &self.limits);
                            Queued::Game(Box::new(pending), games, student.flatten(), end)
                        }
                        Err(ambiguity) => return tell(ReviewEvent::Failure(ambiguity)).and(None),
                    };
                    queue.send(queued).ok()
                };
                match entry {
                    Ok(PgnEntry::Game(_, record)) => begin(record)?,
                    Ok(PgnEntry::Unread(unread)) => {
                        let is_copied = unread.source.is_some();
                        let event =
                            if is_copied { ReviewEvent::Error } else { ReviewEvent::Failure };
                        tell(event(located(unread.to_string())))?;
                        match (unread.prefix, unread.source) {
                            (Some(prefix), _) => begin(*prefix)?,
                            (None, Some(source)) => tell(ReviewEvent::Text(source))?,
                            (None, None) => {}
                        }
                    }
                    Ok(PgnEntry::Text(text)) => tell(ReviewEvent::Text(text))?,
                    Ok(PgnEntry::Warning(text)) => tell(ReviewEvent::Warning(located(text)))?,
                    Err(error) => {
                        tell(ReviewEvent::Failure(named(&error)))?;
                        continue 'files;
                    }
                }
            }
            if games == games_before {
                tell(ReviewEvent::Error(named(&"there are no games in it")))?;
            }
            bytes += reader.bytes_read();
        }
        tell(ReviewEvent::Warning(filter?.repeats()?))
    }

    fn open(&self, path: &Path) -> Result<PgnReader<Box<dyn Read>>, TextError> {
        let input: Box<dyn Read> =
            if is_standard(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        PgnReader::with_encoding(input, self.encoding)
    }

    /// Looks ahead for whom `name` means, in the inputs that can be read twice.
    fn find_player(&self, name: &str) -> PlayerFilter {
        let files = self.files.iter().filter(|path| !is_standard(path) && path.is_file());
        let entries = files.flat_map(|path| self.open(path)).flatten().flatten();
        PlayerFilter::new(name, entries.filter_map(PgnEntry::into_game))
    }

    fn finish(
        &self,
        pool: &Pool,
        queued: &Receiver<Queued>,
        events: &Sender<ReviewEvent>,
    ) -> Option<()> {
        let mut position = 0;
        for item in queued {
            let event = match item {
                Queued::Event(event) => event,
                Queued::Game(pending, number, student, end) => {
                    let start = std::mem::replace(&mut position, end);
                    let advance = |done: f64| {
                        let bytes = start + (done * end.saturating_sub(start) as f64) as u64;
                        let _ = events.send(ReviewEvent::Progress(bytes, number));
                    };
                    let review = pending.finish(advance).and_then(|mut review| {
                        (review.number, review.student) = (number, student);
                        if self.with_puzzles {
                            add_puzzles(&mut review, pool, &self.limits)?;
                        }
                        Ok(ReviewEvent::Review(Box::new(review)))
                    });
                    review.unwrap_or_else(|error| ReviewEvent::Failure(error.to_string()))
                }
            };
            events.send(event).ok()?;
        }
        Some(())
    }
}

/// Tells of a thread that dies, which would otherwise look like the end of the input.
struct PanicGuard(Sender<ReviewEvent>);

impl Drop for PanicGuard {
    fn drop(&mut self) {
        if thread::panicking() {
            let _ = self.0.send(ReviewEvent::Failure("reading the input failed".to_owned()));
        }
    }
}
