//! Files as the system has them: links, owners, devices, and pipes whose other end may never come.

use std::fs::{self, File, Metadata};
use std::io::{self, BufRead, BufReader, ErrorKind, IsTerminal};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::TempPath;

use super::draft::folder_of;

/// The regular file that `path` leads to through any links, whether it exists yet or not. `None`
/// for a pipe, a device or one of the process's descriptors, as `/dev/stdout` is.
pub fn regular_target(path: &Path) -> io::Result<Option<PathBuf>> {
    // This also refuses a loop of links.
    match fs::metadata(path) {
        Ok(about) if about.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        Ok(about) if !about.is_file() => return Ok(None),
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    let folder = fs::canonicalize(folder_of(path)).unwrap_or_default();
    if folder.starts_with("/proc") || folder == Path::new("/dev/fd") {
        return Ok(None);
    }
    match fs::read_link(path) {
        Ok(next) => regular_target(&path.with_file_name("").join(next)),
        Err(_) => Ok(Some(path.to_owned())),
    }
}

/// Opens what has no [`regular_target`], to write after all that has been written to it.
pub fn open_stream(path: &Path) -> io::Result<File> {
    let file = File::options().append(true).open(path)?;
    // Opened anew, a standard stream would have two positions, and each would write over the other.
    let opened = Handle::from_file(file.try_clone()?).ok();
    let mut standard = [Handle::stdout(), Handle::stderr()].into_iter().flatten();
    standard.find(|it| Some(it) == opened.as_ref()).map_or(Ok(file), |it| it.as_file().try_clone())
}

/// Refuses a file that is marked read-only, even to root, or that this process may not write.
pub fn require_writable(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(about) if about.permissions().readonly() => Err(io::Error::other("it is read-only")),
        Ok(_) => File::options().write(true).open(path).map(drop),
        Err(_) => Ok(()),
    }
}

/// Moves the contents of `draft` to `target`: by renaming, unless that fails or would cost the
/// target its owner or its other names.
pub fn install(draft: &Path, target: &Path) -> io::Result<()> {
    let new = fs::metadata(draft)?;
    let may_rename = fs::metadata(target).ok().is_none_or(|old| identity(&old) == identity(&new));
    if may_rename && fs::rename(draft, target).is_ok() {
        return Ok(());
    }
    let mut file = File::options().write(true).open(target)?;
    io::copy(&mut File::open(draft)?, &mut file)?;
    file.set_len(new.len())?;
    file.sync_all()?;
    fs::remove_file(draft)
}

#[cfg(unix)]
fn identity(about: &Metadata) -> impl Eq {
    use std::os::unix::fs::MetadataExt;

    (about.uid(), about.gid(), about.nlink())
}

#[cfg(not(unix))]
fn identity(_about: &Metadata) -> impl Eq {}

/// Gives `file` the first of `names` that nothing has, and returns it.
pub fn rename_to_free(file: &Path, names: impl Iterator<Item = PathBuf>) -> io::Result<PathBuf> {
    for name in names {
        let mut file = TempPath::try_from_path(file)?;
        file.disable_cleanup(true);
        match file.persist_noclobber(&name) {
            Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => {}
            renamed => return Ok(renamed.map(|()| name)?),
        }
    }
    Err(ErrorKind::AlreadyExists.into())
}

/// Opens a file, or a pipe that a program writes to, as `<(...)` is. Any other pipe is refused.
pub fn open_input(path: &Path) -> io::Result<BufReader<File>> {
    #[cfg(unix)]
    let file = {
        use rustix::fs::{Mode, OFlags, fcntl_setfl, open};

        let file = open(path, OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())?;
        fcntl_setfl(&file, OFlags::empty())?;
        File::from(file)
    };
    #[cfg(not(unix))]
    let file = File::open(path)?;
    let mut input = BufReader::new(file);
    if input.fill_buf()?.is_empty() && !input.get_ref().metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file, and nothing writes to it"));
    }
    Ok(input)
}

/// Refuses a pipe, a device or a folder. That nothing is there is left for the opening to say.
pub fn require_regular(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(about) if !about.is_file() => Err(not_regular()),
        _ => Ok(()),
    }
}

/// Opens a regular file, a terminal or the null device, to append to it.
pub fn open_log(path: &Path) -> io::Result<File> {
    let open = || File::options().create(true).append(true).open(path);
    if !is_device(path) {
        return require_regular(path).and_then(|()| open());
    }
    let is_null = fs::canonicalize(path)? == Path::new("/dev/null");
    Some(open()?).filter(|device| is_null || device.is_terminal()).ok_or_else(not_regular)
}

fn not_regular() -> io::Error {
    io::Error::other("it is not a regular file")
}

#[cfg(unix)]
fn is_device(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;

    fs::metadata(path).is_ok_and(|about| about.file_type().is_char_device())
}

/// `NUL` and `CON` have no metadata, so they are opened as any new file is.
#[cfg(not(unix))]
fn is_device(_path: &Path) -> bool {
    false
}

/// Whether the reader of standard output is known to have gone, which is found out without
/// writing. Windows tells only at the next write.
#[allow(unsafe_code)]
pub fn stdout_is_closed() -> bool {
    #[cfg(unix)]
    {
        let mut entry = libc::pollfd { fd: libc::STDOUT_FILENO, events: libc::POLLOUT, revents: 0 };
        // SAFETY: it is told of one entry, and is given one that outlives the call.
        unsafe { libc::poll(&raw mut entry, 1, 0) };
        entry.revents & (libc::POLLERR | libc::POLLHUP) != 0
    }
    #[cfg(not(unix))]
    false
}
