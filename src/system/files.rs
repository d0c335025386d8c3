//! Opening only what cannot block. A pipe waits for its other end, which may never come.

use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::path::Path;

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
