//! Replacing a file so that a failure never destroys the old one, and leaves nothing lying about.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::system::Interrupt;

/// A file that is written beside its target, and takes the target's place on [`commit`].
/// Dropping it instead leaves the target as it was.
///
/// On Linux the draft has no name until it is whole, so it goes with the process, however that
/// ends. Elsewhere it is `jadoube-draft-...`, in plain sight, and only a signal that the program
/// does not catch leaves it there.
///
/// [`commit`]: Replacement::commit
pub struct Replacement {
    file: BufWriter<File>,
    target: PathBuf,
    draft: Draft,
}

enum Draft {
    /// The target is a device or a pipe, which is written directly.
    None,
    Nameless,
    Named(TempPath),
}

impl Replacement {
    /// Starts the new contents of `path`.
    pub fn create(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            let file = BufWriter::new(File::create(path)?);
            return Ok(Self { file, target: path.into(), draft: Draft::None });
        }
        // Through a symbolic link it is the file that is replaced, not the link.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let (file, draft) = match nameless::create(folder_of(&target)) {
            Ok(file) => (file, Draft::Nameless),
            Err(_) => {
                // `create_new` gives the usual permissions, where a temporary file's are private.
                let (file, name) = name_draft(&target, |name| File::create_new(name))?.into_parts();
                (file, Draft::Named(name))
            }
        };
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        Ok(Self { file: BufWriter::new(file), target, draft })
    }

    /// Puts the finished file in place.
    pub fn commit(self) -> io::Result<()> {
        let (draft, target) = self.finish()?;
        draft.map_or(Ok(()), |draft| Ok(draft.persist(target)?))
    }

    /// Leaves the target alone, and keeps the file under a name that is free, which it returns:
    /// for `games.pgn` and the label `partial`, `games.partial.pgn` or `games.partial-2.pgn`.
    /// What went to a device or a pipe is there already, so that gives the target itself.
    pub fn commit_beside(self, label: &str) -> io::Result<PathBuf> {
        let (draft, target) = self.finish()?;
        let Some(mut draft) = draft else { return Ok(target) };
        let mut number = 1;
        loop {
            let name = labelled(&target, label, number);
            match draft.persist_noclobber(&name) {
                Ok(()) => return Ok(name),
                Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => {
                    (draft, number) = (taken.path, number + 1);
                }
                Err(failure) => return Err(failure.error),
            }
        }
    }

    /// The draft, safely on the disk and with a name, and its target.
    fn finish(self) -> io::Result<(Option<TempPath>, PathBuf)> {
        let file = self.file.into_inner()?;
        let name = match self.draft {
            Draft::None => return Ok((None, self.target)),
            Draft::Named(name) => file.sync_all().map(|()| name)?,
            Draft::Nameless => {
                file.sync_all()?;
                name_draft(&self.target, |name| nameless::link(&file, name))?.into_temp_path()
            }
        };
        Ok((Some(name), self.target))
    }
}

fn folder_of(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

/// Calls `make` with names beside `target` until one is free.
fn name_draft<T>(
    target: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix("jadoube-draft-").make_in(folder_of(target), make)
}

fn labelled(path: &Path, label: &str, number: u64) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(if number == 1 { format!(".{label}") } else { format!(".{label}-{number}") });
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, fs, io};

    /// Fails where the file system has no such files, or there is no `/proc` to name them by.
    pub fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666))?.into();
        fs::metadata(address(&file)).map(|_| file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, address(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn address(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::{File, Path, io};

    pub fn create(_folder: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn link(_file: &File, _name: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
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

/// Replaces the contents of `path` with what `write` gives, all or nothing. An interrupt makes
/// the next write fail, and waits until the draft is gone.
pub fn replace_with(
    path: &Path,
    interrupt: &Interrupt,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    interrupt.defer_during(|| {
        let mut file = Replacement::create(path)?;
        write(&mut Interruptible(&mut file, interrupt))?;
        file.commit()
    })
}

struct Interruptible<'a>(&'a mut Replacement, &'a Interrupt);

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.1.has_come() { Err(io::Error::other("interrupted")) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Replaces the contents of `path` with `bytes`, all or nothing.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = Replacement::create(path)?;
    file.write_all(bytes)?;
    file.commit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_commit_changes_the_target() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("game.pgn");
        replace(&path, b"old")?;

        let mut abandoned = Replacement::create(&path)?;
        abandoned.write_all(b"half")?;
        drop(abandoned);
        assert_eq!(fs::read(&path)?, b"old");

        replace(&path, b"new")?;
        assert_eq!(fs::read(&path)?, b"new");
        assert_eq!(fs::read_dir(folder.path())?.count(), 1, "a draft was left behind");
        Ok(())
    }

    #[test]
    fn a_file_kept_beside_the_target_overwrites_nothing() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("club.2024.pgn");
        replace(&path, b"old")?;
        for name in ["club.2024.partial.pgn", "club.2024.partial-2.pgn"] {
            let mut file = Replacement::create(&path)?;
            file.write_all(name.as_bytes())?;
            assert!(file.commit_beside("partial")?.ends_with(name));
            assert_eq!(fs::read_to_string(folder.path().join(name))?, name);
        }
        assert_eq!(fs::read(&path)?, b"old");
        assert_eq!(fs::read_dir(folder.path())?.count(), 3);
        assert_eq!(labelled(Path::new("games"), "partial", 1), Path::new("games.partial"));
        Ok(())
    }

    #[cfg(unix)]
    #[test]
    fn a_link_stays_a_link() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        fs::write(&file, b"old")?;
        std::os::unix::fs::symlink(&file, &link)?;
        replace(&link, b"new")?;
        assert!(link.is_symlink());
        assert_eq!(fs::read(&file)?, b"new");
        Ok(())
    }
}
