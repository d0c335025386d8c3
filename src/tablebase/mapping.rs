//! Table files mapped into memory, so that a probe makes no system call and no file stays open.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use memmap2::Mmap;
use shakmaty_syzygy::filesystem::{Filesystem, OsFilesystem, RandomAccessFile, ReadHint};

use crate::system::{files, memory};

/// How the prober reaches its files.
#[derive(Default)]
pub struct MappedFiles {
    /// The prober keeps a sound file for good. One that it asks for again has a broken header.
    opened: Mutex<HashSet<PathBuf>>,
}

impl Filesystem for MappedFiles {
    fn regular_file_size(&self, path: &Path) -> io::Result<u64> {
        OsFilesystem::new().regular_file_size(path)
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        OsFilesystem::new().read_dir(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
        let opened = || self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if opened().contains(path) {
            return Err(io::ErrorKind::InvalidData.into());
        }
        files::require_regular(path)?;
        // Where addresses are short, or the file system cannot map, slow tables beat none.
        let file = match MappedFile::new(&File::open(path)?) {
            Some(file) => Box::new(file),
            None => OsFilesystem::new().open(path)?,
        };
        opened().insert(path.into());
        Ok(file)
    }
}

struct MappedFile(Mmap);

impl MappedFile {
    #[allow(unsafe_code)]
    fn new(file: &File) -> Option<Self> {
        // SAFETY: this holds as long as nobody rewrites a table that is in use, which the manual
        // demands, as no program can prevent it. The map has the file's present length and is only
        // ever copied from, within bounds, so a file that is already cut or damaged is harmless.
        let map = unsafe { Mmap::map(file) }.ok().filter(|_| memory::can_map(0))?;
        #[cfg(unix)]
        {
            /// Enough for any table's header, which is read whole. After it, probes are scattered.
            const HEADER_BYTES: usize = 128 << 10;
            // Only hints.
            let _ = map.advise(memmap2::Advice::Random);
            let _ = map.advise_range(memmap2::Advice::WillNeed, 0, map.len().min(HEADER_BYTES));
        }
        Some(Self(map))
    }
}

impl RandomAccessFile for MappedFile {
    fn read_at(&self, buffer: &mut [u8], offset: u64, _: ReadHint) -> io::Result<usize> {
        let rest = usize::try_from(offset).ok().and_then(|offset| self.0.get(offset..));
        io::Read::read(&mut rest.unwrap_or_default(), buffer)
    }
}
