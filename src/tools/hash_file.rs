//! `Save Hash` and `Load Hash`: the TT on disk.
//!
//! | Bytes | Content, little-endian |
//! |---|---|
//! | 8 | [`MAGIC`] |
//! | 8 each | [`VERSION`], the start position's key, the network's checksum, the age, the buckets |
//! | 30 a bucket | three times: an entry's check (2) and its packed data (8) |
//! | 4 | the CRC-32 of all before it |

use std::cmp::Ordering;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::board::Board;
use crate::engine::{Engine, EngineError, TableState};
use crate::formats::replace::overwrite_with;
use crate::search::TranspositionTable;
use crate::system::files::require_regular;

const MAGIC: [u8; 8] = *b"JDBHASH\n";
/// Changes with the layout above, and with the meaning of a key or a packed entry. Version 1 has
/// the same layout, but its keys may lack the halfmove clock.
const VERSION: u64 = 2;
const HEADER_BYTES: usize = 48;
const ENTRY_BYTES: usize = 10;
const BUCKET_BYTES: usize = 3 * ENTRY_BYTES;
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

impl Engine {
    pub(crate) fn save_hash(&mut self) -> Result<(), EngineError> {
        let path = &self.hash_file("Save Hash")?;
        if self.is_table_empty() && path.exists() {
            let cause = "the table is empty, so the file is left as it was";
            return Err(EngineError::at("Save Hash", path)(cause));
        }
        let saved = require_hash_file(path).and_then(|()| {
            let network = self.network.checksum();
            overwrite_with(path, &self.interrupt, |file| save(&self.table, file, network))
        });
        saved.map_err(EngineError::at("Save Hash", path))
    }

    pub(crate) fn load_hash(&mut self) -> Result<(), EngineError> {
        let path = &self.hash_file("Load Hash")?;
        let refused = EngineError::at("Load Hash", path);
        let saved = SavedTable::open(path).map_err(&refused)?;
        self.clear_hash();
        self.table_state = TableState::Loaded { old_keys: saved.version == 1 };
        saved.pour_into(&self.table, self.network.checksum()).map_err(refused)
    }

    fn hash_file(&mut self, button: &str) -> Result<PathBuf, EngineError> {
        let path = self.options().hash_file.clone();
        path.ok_or_else(|| EngineError::file(button, "set HashFile first"))
    }
}

/// `network` is the checksum of the network whose evaluations the table holds.
fn save(table: &TranspositionTable, mut file: impl Write, network: u32) -> io::Result<()> {
    let (mut crc, (age, buckets)) = (crc32fast::Hasher::new(), table.records());
    let count = buckets.len() as u64;
    let fields = [VERSION, Board::startpos().key(), network.into(), age.into(), count];
    let mut bytes = [&MAGIC, fields.map(u64::to_le_bytes).as_flattened()].concat();
    for (check, data) in buckets.flatten() {
        bytes.extend(check.to_le_bytes());
        bytes.extend(data.to_le_bytes());
        if bytes.len() >= BUFFER_BYTES {
            crc.update(&bytes);
            file.write_all(&bytes)?;
            bytes.clear();
        }
    }
    crc.update(&bytes);
    bytes.extend(crc.finalize().to_le_bytes());
    file.write_all(&bytes)
}

/// A hash file that has been read through once and found sound. Checking first costs a second
/// pass, but needs no memory for a second table.
pub struct SavedTable {
    file: BufReader<File>,
    version: u64,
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
        if !(1..=VERSION).contains(&version) || start_key != Board::startpos().key() {
            return Err(HashFileError::Version);
        }
        let mut saved = Self { file, version, network, age: age as u8, buckets };
        saved.verify(&header).map(|()| saved)
    }

    fn verify(&mut self, header: &[u8]) -> Result<(), HashFileError> {
        let mut left = self.buckets.saturating_mul(BUCKET_BYTES as u64);
        let length = self.file.get_ref().metadata()?.len();
        match length.cmp(&left.saturating_add(HEADER_BYTES as u64 + 4)) {
            Ordering::Less => return Err(HashFileError::Cut),
            Ordering::Greater => return Err(HashFileError::Damaged),
            Ordering::Equal => {}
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
    pub fn pour_into(
        mut self,
        table: &TranspositionTable,
        network: u32,
    ) -> Result<(), HashFileError> {
        self.file.seek(SeekFrom::Start(HEADER_BYTES as u64))?;
        table.restore((self.age, self.buckets), || {
            let entries: [[u8; ENTRY_BYTES]; 3] = bytemuck::cast(self.read::<BUCKET_BYTES>()?);
            Ok(entries.map(|[low, high, data @ ..]| {
                (u16::from_le_bytes([low, high]), u64::from_le_bytes(data))
            }))
        })?;
        if self.network != u64::from(network) {
            table.forget_evaluations();
        }
        Ok(())
    }
}

/// Refuses to save over anything that does not begin as a hash file does, as far as it goes.
fn require_hash_file(path: &Path) -> io::Result<()> {
    require_regular(path)?;
    let mut start = Vec::new();
    if path.exists() {
        File::open(path)?.take(MAGIC.len() as u64).read_to_end(&mut start)?;
    }
    let refusal = || io::Error::other("it is not a hash file, so it is left as it was");
    MAGIC.starts_with(&start).then_some(()).ok_or_else(refusal)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::score;
    use crate::search::tt::TtEntry;

    const NETWORK: u32 = 7;

    fn entry(key: u64) -> TtEntry {
        TtEntry { score: (key % 999) as i32, eval: 5, depth: (key % 40) as i32, ..TtEntry::UNKNOWN }
    }

    fn reloaded(keys: &[u64], mebibytes: usize, network: u32) -> TranspositionTable {
        let (folder, saved) = (tempfile::tempdir().unwrap(), TranspositionTable::new(3).unwrap());
        keys.iter().for_each(|&key| saved.store(key, entry(key)));
        let path = folder.path().join("table");
        save(&saved, File::create(&path).unwrap(), NETWORK).unwrap();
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
