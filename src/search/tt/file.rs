//! The TT on disk.
//!
//! | Bytes | Content, little-endian |
//! |---|---|
//! | 8 | [`MAGIC`] |
//! | 8 each | [`VERSION`], the start position's key, the network's checksum, the age, the buckets |
//! | 30 a bucket | three times: an entry's check (2) and its packed data (8) |
//! | 4 | the CRC-32 of all before it |

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use super::entry::TtEntry;
use super::table::{TranspositionTable, TtBucket, WAYS, least_valuable};
use crate::board::Board;

const MAGIC: [u8; 8] = *b"JDBHASH\n";
/// Changes with the layout above, and with the meaning of a packed [`TtEntry`].
const VERSION: u64 = 1;
const HEADER_BYTES: usize = 48;
const ENTRY_BYTES: usize = 10;
const BUCKET_BYTES: usize = WAYS * ENTRY_BYTES;
const BUFFER_BYTES: usize = 1 << 16;

/// Why a hash file is refused.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum HashFileError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it is not a hash file")]
    Foreign,
    #[error("it was saved by a version of Jadoube with another hash format")]
    Version,
    #[error("it is cut short")]
    Cut,
    #[error("it is damaged: its length or checksum is wrong")]
    Damaged,
}

impl TranspositionTable {
    /// Writes the table to `file`. `network` is the checksum of the network whose evaluations it
    /// holds.
    pub fn save(&self, file: &mut impl Write, network: u32) -> io::Result<()> {
        let mut crc = crc32fast::Hasher::new();
        let (age, buckets) = (self.age.load(Relaxed), self.buckets.len() as u64);
        let fields = [VERSION, Board::startpos().key(), network.into(), age.into(), buckets];
        let mut bytes = [&MAGIC, fields.map(u64::to_le_bytes).as_flattened()].concat();
        for chunk in self.buckets.chunks(BUFFER_BYTES / BUCKET_BYTES) {
            for (check, data) in
                chunk.iter().flat_map(|bucket| bucket.checks.iter().zip(&bucket.data))
            {
                bytes.extend(check.load(Relaxed).to_le_bytes());
                bytes.extend(data.load(Relaxed).to_le_bytes());
            }
            crc.update(&bytes);
            file.write_all(&bytes)?;
            bytes.clear();
        }
        file.write_all(&crc.finalize().to_le_bytes())
    }
}

/// A hash file that has been read through once and found sound. Checking first costs a second
/// pass, but needs no memory for a second table.
pub struct SavedTable {
    file: BufReader<File>,
    network: u64,
    age: u8,
    buckets: u64,
}

impl SavedTable {
    /// Opens and checks the file at `path`.
    pub fn open(path: &Path) -> Result<Self, HashFileError> {
        // Opening a pipe would block.
        if !fs::metadata(path)?.is_file() {
            return Err(HashFileError::Foreign);
        }
        let mut file = BufReader::with_capacity(BUFFER_BYTES, File::open(path)?);
        let mut header = Vec::new();
        file.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut header)?;
        let fields = header.strip_prefix(&MAGIC).ok_or(HashFileError::Foreign)?.as_chunks().0;
        let fields: [[u8; 8]; 5] = fields.try_into().map_err(|_| HashFileError::Cut)?;
        let [version, start_key, network, age, buckets] = fields.map(u64::from_le_bytes);
        if (version, start_key) != (VERSION, Board::startpos().key()) {
            return Err(HashFileError::Version);
        }
        let mut saved = Self { file, network, age: age as u8 % TtEntry::AGES, buckets };
        saved.verify(&header)?;
        Ok(saved)
    }

    fn verify(&mut self, header: &[u8]) -> Result<(), HashFileError> {
        let mut left = self.buckets.saturating_mul(BUCKET_BYTES as u64);
        let (length, expected) =
            (self.file.get_ref().metadata()?.len(), left.saturating_add(HEADER_BYTES as u64 + 4));
        if length != expected {
            return Err(if length < expected {
                HashFileError::Cut
            } else {
                HashFileError::Damaged
            });
        }
        let (mut crc, mut buffer) = (crc32fast::Hasher::new(), vec![0; BUFFER_BYTES]);
        crc.update(header);
        while left > 0 {
            let chunk = &mut buffer[..left.min(BUFFER_BYTES as u64) as usize];
            self.file.read_exact(chunk)?;
            crc.update(chunk);
            left -= chunk.len() as u64;
        }
        let stated = u32::from_le_bytes(self.read()?);
        if stated == crc.finalize() { Ok(()) } else { Err(HashFileError::Damaged) }
    }

    fn read<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.file.read_exact(&mut bytes).map(|()| bytes)
    }

    /// Fills an empty `table`, of any size, that is going to be used with `network`.
    ///
    /// Only a few bits of each key are stored. A bucket stands for a range of keys, so its entries
    /// go to every bucket whose range overlaps that one.
    pub fn pour_into(
        mut self,
        table: &TranspositionTable,
        network: u32,
    ) -> Result<(), HashFileError> {
        self.file.seek(SeekFrom::Start(HEADER_BYTES as u64))?;
        table.age.store(self.age, Relaxed);
        let (sources, targets) = (u128::from(self.buckets), table.buckets.len() as u128);
        for source in 0..sources {
            let (first, end) =
                (source * targets / sources, ((source + 1) * targets).div_ceil(sources));
            for _ in 0..WAYS {
                let [low, high, data @ ..] = self.read::<ENTRY_BYTES>()?;
                let Some(data) = Some(u64::from_le_bytes(data)).filter(|&data| data != 0) else {
                    continue;
                };
                let entry = TtEntry::unpack(data);
                for bucket in &table.buckets[first as usize..end as usize] {
                    merge(bucket, u16::from_le_bytes([low, high]), entry, self.age);
                }
            }
        }
        if self.network != u64::from(network) {
            table.forget_evaluations();
        }
        Ok(())
    }
}

/// Whether `file` begins as a hash file does, as far as it goes.
pub fn is_hash_file(file: impl Read) -> io::Result<bool> {
    let mut start = Vec::new();
    file.take(MAGIC.len() as u64).read_to_end(&mut start)?;
    Ok(MAGIC.starts_with(&start))
}

/// Gives `entry` an empty place, or that of a shallower entry.
fn merge(bucket: &TtBucket, check: u16, entry: TtEntry, age: u8) {
    let empty = || bucket.data.iter().position(|data| data.load(Relaxed) == 0);
    let way =
        bucket.find(check.into()).or_else(empty).unwrap_or_else(|| least_valuable(bucket, age));
    if entry.depth > bucket.entry(way).depth {
        bucket.write(way, check, entry.pack());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::score;

    const NETWORK: u32 = 7;

    fn entry(key: u64) -> TtEntry {
        TtEntry { score: (key % 999) as i32, eval: 5, depth: (key % 40) as i32, ..TtEntry::UNKNOWN }
    }

    fn reloaded(keys: &[u64], mebibytes: usize, network: u32) -> TranspositionTable {
        let (folder, saved) = (tempfile::tempdir().unwrap(), TranspositionTable::new(3).unwrap());
        keys.iter().for_each(|&key| saved.store(key, entry(key)));
        let path = folder.path().join("table");
        saved.save(&mut File::create(&path).unwrap(), NETWORK).unwrap();
        let loaded = TranspositionTable::new(mebibytes).unwrap();
        SavedTable::open(&path).unwrap().pour_into(&loaded, network).unwrap();
        loaded
    }

    #[test]
    fn every_entry_is_found_under_any_size() {
        let mut rng = fastrand::Rng::with_seed(1);
        let keys: Vec<_> = (0..1000).map(|_| rng.u64(..)).chain([0, u64::MAX]).collect();
        for mebibytes in [1, 2, 3, 4, 10] {
            let table = reloaded(&keys, mebibytes, NETWORK);
            assert!(
                keys.iter().all(|&key| table.probe(key) == Some(entry(key))),
                "{mebibytes} MiB"
            );
        }
    }

    #[test]
    fn shrinking_keeps_the_deepest_entries() {
        // Two neighbouring buckets of three entries each, which become one bucket.
        let second = (u64::MAX / (3 << 15) + 80_000) / 40 * 40;
        let keys = [9, 1, 8, second + 2, second + 7, second + 3];
        let table = reloaded(&keys, 1, NETWORK);
        assert_eq!(
            keys.map(|key| table.probe(key).is_some()),
            [true, false, true, false, true, false]
        );
    }

    #[test]
    fn another_network_keeps_scores_but_not_evaluations() {
        let table = reloaded(&[77], 3, NETWORK + 1);
        assert_eq!(table.probe(77), Some(TtEntry { eval: score::NONE, ..entry(77) }));
    }
}
