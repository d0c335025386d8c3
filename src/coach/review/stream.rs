//! Reviewing the games of many files, with the results in the files' order and in flat memory.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use crossbeam_channel::{Receiver, Sender, bounded};
use shakmaty::Color;

use super::game::Review;
use super::names::PlayerName;
use super::pool::Pool;
use super::searches::{PendingReview, add_puzzles};
use crate::engine::Limits;
use crate::formats::pgn::{PgnEntry, PgnGame, PgnReader};
use crate::formats::text::{Encoding, TextError};

/// What to review, and how.
pub struct Assignment {
    /// The files of PGN; `-` is standard input.
    pub files: Vec<PathBuf>,
    /// Their encoding, if it is not to be guessed.
    pub encoding: Option<Encoding>,
    /// Review only this player's games.
    pub player: Option<PlayerName>,
    /// The limits for each position.
    pub limits: Limits,
    /// Whether to make puzzles of the mistakes.
    pub with_puzzles: bool,
}

/// What comes of reading and reviewing.
pub enum Finding {
    /// So many bytes of the input are done, and the game of this number is under way.
    Progress(u64, u64),
    /// A game is done.
    Review(Box<Review>),
    /// A game in which the player has no part.
    Other(Box<PgnGame>),
    /// The text of a game that could not be reviewed at all, unless it is too large to keep.
    Unread(Option<String>),
    /// Something doubtful.
    Warning(String),
    /// Something wrong, after which the rest goes on.
    Error(String),
    /// Something that leaves part of the input unread.
    Failure(String),
    /// A file has been read to its end.
    End {
        /// Its size.
        bytes: u64,
        /// Whether it has text that belongs to no game.
        has_other_text: bool,
    },
}

enum Queued {
    Found(Finding),
    /// A game under review, with its number, the student's side, and where it ends in the input.
    Game(Box<PendingReview>, u64, Option<Color>, u64),
}

/// Whether `path` stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

impl Assignment {
    /// The size of the input, unless some of it is a stream. It fails on a file that is missing.
    pub fn length(&self) -> io::Result<Option<u64>> {
        let length = |path: &PathBuf| match fs::metadata(path) {
            _ if is_standard(path) => Ok(None),
            Ok(about) => Ok(about.is_file().then_some(about.len())),
            Err(error) => Err(io::Error::other(format!("{}: {error}", path.display()))),
        };
        Ok(self.files.iter().map(length).collect::<io::Result<Vec<_>>>()?.into_iter().sum())
    }

    /// Starts one thread that reads and one that waits for the searches, so that the receiver
    /// can watch for other things too. They end when it is dropped.
    pub fn start(self, pool: Pool) -> io::Result<Receiver<Finding>> {
        let (queue, queued) = bounded(4 * pool.size());
        let (found, findings) = bounded(0);
        let shared = Arc::new((self, pool));
        let (theirs, alarm) = (Arc::clone(&shared), Alarm(found.clone()));
        thread::Builder::new().spawn(move || {
            let ((assignment, pool), _alarm) = (&*theirs, alarm);
            assignment.read(pool, &queue)
        })?;
        thread::Builder::new().spawn(move || {
            let ((assignment, pool), _alarm) = (&*shared, Alarm(found.clone()));
            assignment.finish(pool, &queued, &found)
        })?;
        Ok(findings)
    }

    /// Gives `None` once nobody listens.
    fn read(&self, pool: &Pool, queue: &Sender<Queued>) -> Option<()> {
        let tell = |finding| queue.send(Queued::Found(finding)).ok();
        let (mut games, bytes) = (0, Cell::new(0));
        for path in &self.files {
            let named = |text: &dyn ToString| format!("{}: {}", path.display(), text.to_string());
            let located = |text: String| if self.files.len() > 1 { named(&text) } else { text };
            let (games_before, bytes_before) = (games, bytes.get());
            let mut reader = match self.open(path, &bytes) {
                Ok(reader) => reader,
                Err(error) => {
                    tell(Finding::Failure(named(&error)))?;
                    continue;
                }
            };
            let mut has_failed = false;
            while let Some(entry) = reader.next() {
                let record = match entry {
                    Ok(PgnEntry::Game(_, record)) => Ok(record),
                    Ok(PgnEntry::Unread(unread)) => {
                        tell(Finding::Error(located(unread.to_string())))?;
                        unread.prefix.map(|prefix| *prefix).ok_or(unread.source)
                    }
                    Ok(PgnEntry::Warning(warning)) => {
                        tell(Finding::Warning(located(warning)))?;
                        continue;
                    }
                    Err(error) => {
                        has_failed = true;
                        tell(Finding::Failure(named(&error)))?;
                        break;
                    }
                };
                games += 1;
                let end = bytes_before + reader.bytes_read();
                let unread = |source| Queued::Found(Finding::Unread(source));
                queue
                    .send(record.map_or_else(unread, |it| self.begin(pool, it, games, end)))
                    .ok()?;
            }
            if games == games_before && !has_failed {
                tell(Finding::Error(named(&"there are no games in it")))?;
            }
            let bytes = bytes.get() - bytes_before;
            tell(Finding::End { bytes, has_other_text: reader.has_skipped_text() })?;
        }
        Some(())
    }

    fn open<'a>(
        &self,
        path: &Path,
        count: &'a Cell<u64>,
    ) -> Result<PgnReader<Counted<'a>>, TextError> {
        let input: Box<dyn Read> =
            if is_standard(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        PgnReader::with_encoding(Counted(input, count), self.encoding)
    }

    fn begin(&self, pool: &Pool, record: PgnGame, number: u64, end: u64) -> Queued {
        let student = self.player.as_ref().and_then(|player| player.side_in(&record));
        if self.player.is_some() && student.is_none() {
            return Queued::Found(Finding::Other(Box::new(record)));
        }
        let pending = PendingReview::start(record, pool, &self.limits);
        Queued::Game(Box::new(pending), number, student, end)
    }

    fn finish(
        &self,
        pool: &Pool,
        queued: &Receiver<Queued>,
        found: &Sender<Finding>,
    ) -> Option<()> {
        let mut position = 0;
        for item in queued {
            let finding = match item {
                Queued::Found(finding) => finding,
                Queued::Game(pending, number, student, end) => {
                    let start = std::mem::replace(&mut position, end);
                    let advance = |done: f64| {
                        let bytes = start + (done * end.saturating_sub(start) as f64) as u64;
                        let _ = found.send(Finding::Progress(bytes, number));
                    };
                    let review = pending.finish(advance).and_then(|mut review| {
                        (review.number, review.student) = (number, student);
                        if self.with_puzzles {
                            add_puzzles(&mut review, pool, &self.limits)?;
                        }
                        Ok(Box::new(review))
                    });
                    review.map_or_else(|error| Finding::Failure(error.to_string()), Finding::Review)
                }
            };
            found.send(finding).ok()?;
        }
        Some(())
    }
}

/// Tells of a thread that dies, which would otherwise look like the end of the input.
struct Alarm(Sender<Finding>);

impl Drop for Alarm {
    fn drop(&mut self) {
        if thread::panicking() {
            let _ = self.0.send(Finding::Failure("reading the input failed".to_owned()));
        }
    }
}

/// A reader that counts its bytes.
struct Counted<'a>(Box<dyn Read>, &'a Cell<u64>);

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1.update(|sum| sum + count as u64))
    }
}
