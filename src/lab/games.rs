//! The game file: whole games, about four bytes a move. `docs/training.md` gives the layout.
//!
//! Each game is appended in one write, with its own checksum, so a killed writer loses at most the
//! game that it was writing.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, PositionError};

use super::{LabError, Result};
use crate::board::{Board, Move};

const MAGIC: &[u8; 8] = b"JADOUBEG";
const VERSION: u16 = 1;
pub const HEADER_BYTES: usize = 26;
const NO_SCORE: i16 = i16::MIN;

/// One move of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScoredMove {
    pub mv: Move,
    /// The search's score before the move, for the side that made it. `None` for a move that was
    /// taken from an earlier search's PV.
    pub score: Option<i16>,
}

/// A finished game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayedGame {
    pub start: Board,
    pub moves: Vec<ScoredMove>,
    /// White's points, doubled: 0, 1 or 2.
    pub result: u8,
    /// What both sides searched, in all.
    pub nodes: u64,
}

impl PlayedGame {
    pub fn scored_positions(&self) -> u64 {
        self.moves.iter().filter(|played| played.score.is_some()).count() as u64
    }

    /// The points of the side that moved first, doubled.
    pub fn opener_result(&self) -> u8 {
        self.start.turn().fold_wb(self.result, 2 - self.result)
    }

    fn encode(&self) -> Vec<u8> {
        let fen = Fen::try_from_setup(self.start.to_setup())
            .unwrap_or_else(|lossy| lossy.ignore())
            .to_string();
        let mut body = vec![self.result];
        body.extend(self.nodes.to_le_bytes());
        body.push(fen.len() as u8);
        body.extend(fen.bytes());
        for played in &self.moves {
            body.extend(played.mv.bits().to_le_bytes());
            body.extend(played.score.unwrap_or(NO_SCORE).to_le_bytes());
        }
        [&(body.len() as u32).to_le_bytes()[..], &crc32fast::hash(&body).to_le_bytes(), &body]
            .concat()
    }

    /// Reads the game at the front of `bytes`, and moves past it. The moves are not yet checked.
    fn decode(bytes: &mut &[u8]) -> Option<Self> {
        let (length, checksum) =
            (u32::from_le_bytes(take(bytes)?), u32::from_le_bytes(take(bytes)?));
        let mut body =
            bytes.split_off(..length as usize).filter(|body| crc32fast::hash(body) == checksum)?;
        let ([result], nodes, [fen_length]) =
            (take(&mut body)?, take(&mut body)?, take(&mut body)?);
        let fen = Fen::from_ascii(body.split_off(..usize::from(fen_length))?).ok()?;
        let start = fen
            .into_position(CastlingMode::Chess960)
            .or_else(PositionError::ignore_impossible_check)
            .ok()?;
        let scored = |&[a, b, c, d]: &[u8; 4]| ScoredMove {
            mv: Move::from_bits(u16::from_le_bytes([a, b])),
            score: Some(i16::from_le_bytes([c, d])).filter(|&score| score != NO_SCORE),
        };
        let moves = body.as_chunks().0.iter().map(scored).collect();
        let start = Board::from_position(&start);
        (result <= 2).then(|| Self { start, moves, result, nodes: u64::from_le_bytes(nodes) })
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

/// A game file, and what its header says.
#[derive(Clone, Debug)]
pub struct GameFile {
    /// Where it is.
    pub path: PathBuf,
    /// When it was begun, in milliseconds since 1970. This orders the files of many machines.
    pub created: u64,
    /// The checksum of the network that played.
    pub network: u32,
}

impl GameFile {
    /// Reads the header.
    pub fn open(path: &Path) -> Result<Self> {
        let mut header = Vec::new();
        let file = File::open(path).map_err(LabError::at(path))?;
        file.take(HEADER_BYTES as u64).read_to_end(&mut header).map_err(LabError::at(path))?;
        let parse = || {
            let fields = &mut header.strip_prefix(MAGIC)?;
            let version = u16::from_le_bytes(take(fields)?);
            let created = u64::from_le_bytes(take(fields)?);
            let [network, _nodes_per_move] = [take(fields)?, take(fields)?].map(u32::from_le_bytes);
            Some((version, Self { path: path.into(), created, network }))
        };
        match parse() {
            Some((VERSION, file)) => Ok(file),
            Some((version, _)) => Err(format!("format version {version} needs a newer Jadoube")),
            None => Err("not a Jadoube game file".into()),
        }
        .map_err(LabError::at::<String>(path))
    }

    /// Visits the games in order. Returns how many bytes at the end were not whole games.
    pub fn read(&self, mut visit: impl FnMut(PlayedGame)) -> Result<usize> {
        let bytes = fs::read(&self.path).map_err(LabError::at(&self.path))?;
        let mut rest = bytes.get(HEADER_BYTES..).unwrap_or_default();
        loop {
            let unread = rest.len();
            match PlayedGame::decode(&mut rest) {
                Some(record) => visit(record),
                None => return Ok(unread),
            }
        }
    }
}

/// Appends games to a new file.
pub struct GameWriter {
    file: File,
    path: PathBuf,
}

impl GameWriter {
    /// Starts a file in `folder`, under a name that no other process or machine will choose.
    pub fn create(folder: &Path, network: u32, nodes_per_move: u32) -> Result<Self> {
        let (created, header) = new_header(network, nodes_per_move);
        let path = folder.join(format!("{created}-{:016x}.games", fastrand::u64(..)));
        // Renamed into place, so that no kill leaves a file without its header.
        crate::formats::replace::overwrite(&path, &header).map_err(LabError::at(&path))?;
        let file = File::options().append(true).open(&path).map_err(LabError::at(&path))?;
        Ok(Self { file, path })
    }

    /// Stores `games` under a name that they decide, and says whether they were new to `folder`.
    pub fn store_once(folder: &Path, network: u32, games: &[PlayedGame]) -> Result<bool> {
        let body: Vec<u8> = games.iter().flat_map(PlayedGame::encode).collect();
        let path = folder.join(format!("{:08x}-{}.games", crc32fast::hash(&body), body.len()));
        if path.exists() {
            return Ok(false);
        }
        // The limit on nodes is not known.
        let bytes = [new_header(network, 0).1, body].concat();
        crate::formats::replace::overwrite(&path, &bytes).map_err(LabError::at(&path))?;
        Ok(true)
    }

    pub fn write(&mut self, record: &PlayedGame) -> Result<()> {
        self.file.write_all(&record.encode()).map_err(LabError::at(&self.path))
    }
}

/// The time now, and the header of a file that is begun at it.
fn new_header(network: u32, nodes_per_move: u32) -> (u64, Vec<u8>) {
    let created =
        SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |age| age.as_millis() as u64);
    let mut header = [&MAGIC[..], &VERSION.to_le_bytes(), &created.to_le_bytes()].concat();
    header.extend([network, nodes_per_move].into_iter().flat_map(u32::to_le_bytes));
    (created, header)
}
