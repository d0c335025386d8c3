//! A file that is written beside another, and leaves nothing lying about if it is never finished.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

/// On Linux a draft has no name until it is kept, so it goes with the process, however that ends.
/// Elsewhere it is `jadoube-draft-...`, and only a signal that is not caught leaves it there.
pub struct Draft(Option<TempPath>);

impl Draft {
    /// An empty file in the folder of `target`, with its permissions and, if allowed, its owner.
    pub fn create(target: &Path) -> io::Result<(File, Self)> {
        let (file, name) = match nameless::create(folder_of(target)) {
            Ok(file) => (file, None),
            // `create_new` gives the usual permissions, where a temporary file's are private.
            Err(_) => {
                let (file, name) = name_beside(target, |name| File::create_new(name))?.into_parts();
                (file, Some(name))
            }
        };
        if let Ok(old) = fs::metadata(target) {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                let _ = fchown(&file, Some(old.uid()), Some(old.gid()));
            }
            file.set_permissions(old.permissions())?;
        }
        Ok((file, Self(name)))
    }

    /// Puts `file` safely on the disk, under a name that stays.
    pub fn keep(self, file: File, target: &Path) -> io::Result<PathBuf> {
        file.sync_all()?;
        let name = match self.0 {
            Some(name) => name,
            None => name_beside(target, |name| nameless::link(&file, name))?.into_temp_path(),
        };
        Ok(name.keep()?)
    }
}

/// The folder that `path` is in.
pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

/// Calls `make` with names beside `target` until one is free.
fn name_beside<T>(
    target: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix("jadoube-draft-").make_in(folder_of(target), make)
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::fs::{self, File};
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::Path;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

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
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub fn create(_folder: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn link(_file: &File, _name: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
