//! Replacing a file so that a failure never destroys the old one.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// A file that is written beside its target, and takes the target's place on [`commit`].
/// Dropping it instead leaves the target as it was.
///
/// [`commit`]: Replacement::commit
pub struct Replacement {
    file: BufWriter<File>,
    /// The draft and its target; `None` for a device or a pipe, which is written directly.
    rename: Option<(TempPath, PathBuf)>,
}

impl Replacement {
    /// Starts the new contents of `path`.
    pub fn create(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Self { file: BufWriter::new(File::create(path)?), rename: None });
        }
        // Through a symbolic link it is the file that is replaced, not the link.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(&target);
        // `create_new` gives the usual permissions, where a temporary file's would be private.
        let (file, draft) = tempfile::Builder::new()
            .prefix(".jadoube-")
            .make_in(folder, |draft| File::create_new(draft))?
            .into_parts();
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        Ok(Self { file: BufWriter::new(file), rename: Some((draft, target)) })
    }

    /// Puts the finished file in place.
    pub fn commit(self) -> io::Result<()> {
        let file = self.file.into_inner()?;
        let Some((draft, target)) = self.rename else { return Ok(()) };
        file.sync_all()?;
        drop(file);
        Ok(draft.persist(target)?)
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
