//! Public data often comes compressed.

use std::io::{self, BufRead, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

/// The contents of a file, unpacked if it is gzipped.
pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    let mut file = crate::system::files::open_input(path)?;
    let compressed = file.fill_buf()?.starts_with(&[0x1f, 0x8b]);
    Ok(if compressed { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) })
}
