//! The file that keeps samples from one recipe to the next. `docs/training.md` gives the layout.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use bytemuck::Zeroable;

use super::samples::Sample;
use super::{LabError, Result};

const MAGIC: &[u8; 8] = b"JADOUBES";
const VERSION: [u8; 2] = 1u16.to_le_bytes();
const HEADER_BYTES: u64 = 10;
const SAMPLE_BYTES: u64 = size_of::<Sample>() as u64;

/// A sample file, open for adding to.
pub(super) struct SampleFile {
    end: File,
    path: PathBuf,
}

impl SampleFile {
    /// Makes the file if need be, and adds what it holds to `samples`.
    pub fn open(path: &Path, samples: &mut Vec<Sample>, warn: &dyn Fn(String)) -> Result<Self> {
        let mut open = || {
            let length = path.metadata().map_or(0, |found| found.len());
            if length > 0 {
                read(path, length, samples, &|text| warn(format!("{}: {text}", path.display())))?;
            }
            let mut end = File::options().create(true).append(true).open(path)?;
            if length == 0 {
                end.write_all(&[&MAGIC[..], &VERSION].concat())?;
            }
            io::Result::Ok(Self { end, path: path.into() })
        };
        open().map_err(LabError::at(path))
    }

    pub fn append(&mut self, samples: &[Sample]) -> Result<()> {
        self.end.write_all(bytemuck::cast_slice(samples)).map_err(LabError::at(&self.path))
    }
}

fn read(
    path: &Path,
    length: u64,
    samples: &mut Vec<Sample>,
    warn: &dyn Fn(String),
) -> io::Result<()> {
    let (mut file, mut header) = (BufReader::new(File::open(path)?), [0; HEADER_BYTES as usize]);
    if file.read_exact(&mut header).is_err() || !header.starts_with(MAGIC) {
        return Err(io::Error::other("not a Jadoube sample file"));
    }
    if !header.ends_with(&VERSION) {
        return Err(io::Error::other("the samples need a newer Jadoube"));
    }
    let (whole, mut damaged) = (length.saturating_sub(HEADER_BYTES) / SAMPLE_BYTES, 0);
    samples.try_reserve_exact(whole as usize)?;
    for _ in 0..whole {
        let mut sample = Sample::zeroed();
        file.read_exact(bytemuck::bytes_of_mut(&mut sample))?;
        if sample.is_intact() { samples.push(sample) } else { damaged += 1u64 }
    }
    if damaged > 0 {
        warn(format!("damaged samples left out: {damaged}"));
    }
    // A killed run may have left part of a sample, which would put all later ones out of step.
    let whole_bytes = HEADER_BYTES + whole * SAMPLE_BYTES;
    if whole_bytes < length {
        warn("its last sample was cut short".into());
        File::options().write(true).open(path)?.set_len(whole_bytes)?;
    }
    Ok(())
}
