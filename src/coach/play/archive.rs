//! The PGN file that holds one game among others, which other processes may be playing.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::formats::replace::{self, Backup};

/// The whole file is rewritten after every move, so a game is not added to a large database.
const MAX_FILE_MIB: u64 = 16;
/// How often, and how long apart, a turn to write is asked for.
const LOCK_TRIES: (u32, Duration) = (1000, Duration::from_millis(5));

/// One game's place in a file.
pub struct Archive {
    path: PathBuf,
    /// The game as it stands in the file.
    stored: Option<String>,
    /// Whether `stored` is as Jadoube would write it, and not as a person has edited it.
    is_ours: bool,
    /// The game as an earlier sitting left it, until a copy of that is kept.
    resumed: Option<String>,
}

impl Archive {
    /// Nothing is written until there is a game to store.
    pub fn new(path: PathBuf) -> Self {
        Self { path, stored: None, is_ours: true, resumed: None }
    }

    /// The file for today's games, in the current folder.
    pub fn of_today() -> Self {
        Self::new(format!("jadoube-{}.pgn", jiff::ZonedDateTime::now().date()).into())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A device or a pipe cannot be rewritten, so it should get the game once, at the end.
    pub fn is_stream(&self) -> bool {
        replace::is_stream(&self.path)
    }

    /// Finds out now whether `game` could be stored, and leaves the file as it is.
    pub fn probe(&self, game: &str) -> io::Result<()> {
        if !self.is_stream() {
            self.read(game)?;
            replace::check(&self.path)?;
        }
        Ok(())
    }

    /// Takes `source`, if the file holds it, for the text of `game`, which is to be replaced.
    pub(super) fn adopt(&mut self, source: String, game: String) {
        self.is_ours = source.trim() == game.trim();
        (self.stored, self.resumed) = (Some(source), Some(game));
    }

    /// Replaces this game in the file, or adds it at the end. `None` takes it out. The old file is
    /// kept if a person has edited the game, or if anything of an earlier sitting would go.
    pub(super) fn store(&mut self, game: Option<String>) -> io::Result<Option<Backup>> {
        if game.is_none() && self.stored.is_none() {
            return Ok(None);
        }
        let text = game.as_deref().unwrap_or_default();
        if self.is_stream() {
            return replace::replace(&self.path, text.as_bytes());
        }
        let _turn = self.lock()?;
        let mut contents = self.read(text)?;
        let old = self.stored.as_deref().unwrap_or_default().trim();
        let place = find(&contents, old);
        let is_safe = place.clone().is_none_or(|place| {
            let is_untouched = self.is_ours && contents[place].trim_ascii() == old.as_bytes();
            is_untouched && self.resumed.as_ref().is_none_or(|old| carries_forward(old, text))
        });
        self.resumed.take_if(|_| place.is_none());
        let place = place.unwrap_or_else(|| {
            while !contents.is_empty() && !contents.ends_with(b"\n\n") {
                contents.push(b'\n');
            }
            contents.len()..contents.len()
        });
        contents.splice(place, text.bytes());
        let backup = match is_safe {
            true => replace::overwrite(&self.path, &contents).map(|()| None)?,
            false => replace::replace(&self.path, &contents)?,
        };
        self.resumed.take_if(|_| !is_safe);
        (self.stored, self.is_ours) = (game, true);
        Ok(backup)
    }

    /// Waits until no other game is between reading the file and replacing it. The file itself
    /// cannot carry the lock, as it is replaced; so its folder does, where a folder can.
    fn lock(&self) -> io::Result<File> {
        let lock = if cfg!(unix) {
            let file = fs::canonicalize(&self.path).or_else(|_| std::path::absolute(&self.path))?;
            File::open(file.parent().unwrap_or(&file))?
        } else {
            File::create(std::env::temp_dir().join("jadoube-play.lock"))?
        };
        for _ in 0..LOCK_TRIES.0 {
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_TRIES.1),
                // A file system without locks is no reason to lose the game.
                Ok(()) | Err(TryLockError::Error(_)) => return Ok(lock),
            }
        }
        Err(io::Error::other("another program keeps its folder locked"))
    }

    /// The contents, if `game` can be put among them.
    fn read(&self, game: &str) -> io::Result<Vec<u8>> {
        let refuse = |why: &str| Err(io::Error::other(format!("{why}: choose another with --pgn")));
        if fs::metadata(&self.path).is_ok_and(|entry| entry.len() > MAX_FILE_MIB << 20) {
            return refuse(&format!(
                "a game is added only to a file of at most {MAX_FILE_MIB} MiB"
            ));
        }
        match fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            Ok(bytes) if bytes.contains(&0) => {
                refuse("the file is binary or UTF-16, not plain text")
            }
            Ok(bytes) if !game.is_ascii() && str::from_utf8(&bytes).is_err() => {
                refuse("the file is not in UTF-8, as this game's accents would be")
            }
            other => other,
        }
    }
}

/// Whether `new` has every word of the game `old`, in order, but for how the game stands.
fn carries_forward(old: &str, new: &str) -> bool {
    let is_state = |line: &str| line.starts_with("[Result ") || line.starts_with("[Termination ");
    let old = old.lines().filter(|line| !is_state(line)).flat_map(str::split_whitespace);
    let mut new = new.split_whitespace();
    old.filter(|&word| word != "*").all(|word| new.any(|it| it == word))
}

/// The last copy of `game` in `contents`, with the space after it. An editor may have changed the
/// line breaks, so white space does not count.
fn find(contents: &[u8], game: &str) -> Option<Range<usize>> {
    let first = game.bytes().next()?;
    let mut starts = (0..contents.len()).rev().filter(|&at| contents[at] == first);
    starts.find_map(|start| {
        let mut ink = (start..contents.len()).filter(|&at| !contents[at].is_ascii_whitespace());
        let mut wanted = game.bytes().filter(|byte| !byte.is_ascii_whitespace());
        let is_there = wanted.all(|byte| ink.next().is_some_and(|at| contents[at] == byte));
        is_there.then(|| start..ink.next().unwrap_or(contents.len()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_that_share_a_file_keep_each_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games.pgn");
        fs::write(&path, b"1. d4 {R\xe9ti} *").unwrap();
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    let mut archive = Archive::new(path.clone());
                    for round in 0..=20 {
                        archive.store(Some(format!("[Round \"{round}\"]\n\n*\n\n"))).unwrap();
                    }
                });
            }
        });
        let games = "[Round \"20\"]\n\n*\n\n".repeat(4);
        assert_eq!(fs::read(&path).unwrap(), [b"1. d4 {R\xe9ti} *\n\n", games.as_bytes()].concat());
    }

    #[test]
    fn a_game_is_found_whatever_its_line_breaks() {
        let contents = b"[A \"1\"]\r\n\r\n1. e4\r\ne5 *\r\n\r\n[A \"1\"] 1. e4 *";
        assert_eq!(find(contents, "[A \"1\"]\n\n1. e4 e5 *\n\n"), Some(0..26));
        assert_eq!(find(contents, "[A \"1\"]\n\n1. d4 *\n\n"), None);
    }
}
