//! Replacing a file by one rule: unless the new contents begin with the old, the old bytes are
//! first kept beside it. Only [`overwrite`] and [`overwrite_with`], which are for the program's
//! own output, keep no copy.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::{fmt, iter};

use crate::system::{Draft, Interrupt, files};

/// A file that is written beside its target, and takes the target's place on [`Self::commit`].
/// Dropping it instead leaves the target as it was. A pipe or a device is written through.
pub struct Replacement {
    file: BufWriter<File>,
    draft: Option<(Draft, PathBuf)>,
}

/// Where a replaced file's bytes are kept. It displays as the line that tells the user.
#[derive(Debug)]
pub struct Backup(PathBuf);

impl fmt::Display for Backup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the old file is kept as {}", self.0.display())
    }
}

impl Replacement {
    /// Starts the new contents of `path`, unless that is read-only.
    pub fn create(path: &Path) -> io::Result<Self> {
        let Some(target) = files::regular_target(path)? else {
            return Ok(Self { file: BufWriter::new(files::open_stream(path)?), draft: None });
        };
        files::require_writable(&target)?;
        let (file, draft) = Draft::create(&target)?;
        Ok(Self { file: BufWriter::new(file), draft: Some((draft, target)) })
    }

    /// Puts the finished file in place.
    pub fn commit(self) -> io::Result<Option<Backup>> {
        let backup = self.finish(|draft, target| {
            let backup = back_up(target, draft)?;
            match (files::install(draft, target), backup) {
                (Err(error), Some(backup)) => {
                    Err(io::Error::other(format!("{error}, and {backup}")))
                }
                (installed, backup) => installed.map(|()| backup),
            }
        });
        backup.map(Option::flatten)
    }

    /// Leaves the target alone, and returns the free name under which the file is kept instead:
    /// for `games.pgn` and the label `partial`, `games.partial.pgn` or `games.partial-2.pgn`.
    pub fn commit_beside(self, label: &str) -> io::Result<Option<PathBuf>> {
        self.finish(|draft, target| {
            let labels = iter::once(label.to_owned()).chain((2..).map(|n| format!("{label}-{n}")));
            let extension = target.extension().unwrap_or_default();
            let name = |label| target.with_extension(label).with_added_extension(extension);
            files::rename_to_free(draft, labels.map(name))
        })
    }

    /// Hands the whole draft and its target to `last_step`. If that fails, the draft is kept.
    fn finish<T>(
        self,
        last_step: impl FnOnce(&Path, &Path) -> io::Result<T>,
    ) -> io::Result<Option<T>> {
        let file = self.file.into_inner()?;
        let Some((draft, target)) = self.draft else { return Ok(None) };
        let draft = draft.keep(file, &target)?;
        last_step(&draft, &target).map(Some).map_err(|error| {
            io::Error::other(format!("{error}. The new contents are in {}", draft.display()))
        })
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Copies `old` to a free name, unless `new` begins with all that it holds.
fn back_up(old: &Path, new: &Path) -> io::Result<Option<Backup>> {
    let bytes = |path| File::open(path).map(|file| BufReader::new(file).bytes().map(Result::ok));
    if !fs::exists(old)? || bytes(old)?.eq(bytes(new)?.take(fs::metadata(old)?.len() as usize)) {
        return Ok(None);
    }
    let mut copy = Replacement::create(old)?;
    io::copy(&mut File::open(old)?, &mut copy)?;
    Ok(copy.commit_beside("original")?.map(Backup))
}

/// Whether `path` is a pipe, a device or a link to standard output, and so is written through.
pub fn is_stream(path: &Path) -> bool {
    matches!(files::regular_target(path), Ok(None))
}

/// Finds out before a long job whether `path` could be replaced.
pub fn check(path: &Path) -> io::Result<()> {
    if is_stream(path) { Ok(()) } else { Replacement::create(path).map(drop) }
}

/// Replaces the contents of `path` with `bytes`, all or nothing.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<Option<Backup>> {
    let mut file = Replacement::create(path)?;
    file.write_all(bytes)?;
    file.commit()
}

/// As [`replace`], where the caller knows that all it replaces is the program's own output.
pub fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    overwrite_with(path, &Interrupt::never(), |file| file.write_all(bytes))
}

/// As [`overwrite`], with what `write` gives. An interrupt makes the next write fail, and waits
/// until the draft is gone.
pub fn overwrite_with(
    path: &Path,
    interrupt: &Interrupt,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    interrupt.defer_during(|| {
        let mut file = Replacement::create(path)?;
        write(&mut interrupt.guard(&mut file))?;
        file.finish(files::install).map(drop)
    })
}
