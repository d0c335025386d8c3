//! Games from PGN, as OpenBench's data generation and fastchess write them.
//!
//! Each move's comment begins with its mover's score and depth, as in `{+0.31/9}` or `{-M4/30}`.
//! That score is the one that UCI showed, so it is turned back into the network's own units.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use bzip2::read::MultiBzDecoder;
use rayon::prelude::*;

use super::error::{LabError, Result};
use super::games::{GameWriter, PlayedGame, ScoredMove};
use super::monitor::Monitor;
use crate::board::{Board, Move};
use crate::cpu::SCALAR;
use crate::eval::{Network, WdlModel};
use crate::formats::pgn::{GameResult, PgnEntry, PgnGame, PgnReader};
use crate::formats::text::Encoding;
use crate::search::score::{MATE, MAX_UNPROVEN, TABLEBASE_WIN};

/// A game file is read whole, so none is made larger than this.
const GAMES_PER_FILE: usize = 5000;
/// UCI shows no evaluation beyond this. What lies beyond is a tablebase win.
const MAX_EVALUATION_CP: i32 = 10_000;

/// The settings of an import.
pub struct Import<'a> {
    /// The one that played: its win/draw/loss model gave the scores their scale.
    pub network: Network,
    /// Of the PGN, if it is given.
    pub encoding: Option<Encoding>,
    /// Where game files go.
    pub folder: &'a Path,
    /// Hears of games that cannot be read.
    pub monitor: Monitor<'a>,
}

/// What became of the games.
#[derive(Debug, Default)]
pub struct Imported {
    added: usize,
    /// The scored positions of those that were added.
    positions: u64,
    /// In the folder already, from an earlier import.
    known: usize,
    /// Unfinished, forfeited or without scores.
    unfit: usize,
    unread: usize,
}

impl Imported {
    /// Why the import should not count as a success.
    pub fn shortfall(&self) -> Option<String> {
        if self.unread > 0 {
            return Some(format!("games that could not be read: {}", self.unread));
        }
        (self.added + self.known == 0)
            .then(|| "no finished game has scores, such as {+0.31/9}".into())
    }
}

impl fmt::Display for Imported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { added, positions, known, unfit, .. } = self;
        write!(f, "games added: {added} ({positions} positions); there already: {known}; ")?;
        write!(f, "unfinished, forfeited or without scores: {unfit}")
    }
}

/// One stream of PGN: a whole file, or a member of a tar archive.
struct PgnSource<'a> {
    file: &'a Path,
    /// For messages, and to tell whether it is compressed.
    name: PathBuf,
    offset: u64,
    length: u64,
}

impl Import<'_> {
    /// Imports PGN `files`. Each may be compressed (`.bz2`), or an archive of such files (`.tar`).
    pub fn run(&self, files: &[PathBuf]) -> Result<Imported> {
        let mut sources = Vec::new();
        for file in files {
            sources.extend(PgnSource::all_in(file).map_err(LabError::at(file))?);
        }
        std::fs::create_dir_all(self.folder).map_err(LabError::at(self.folder))?;
        let bar = (self.monitor.bar)("importing", sources.len() as u64);
        let imported = Mutex::default();
        let read = |source| self.read(source, &imported).map(|()| bar.inc(1));
        sources.par_iter().try_for_each(read)?;
        Ok(imported.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn read(&self, source: &PgnSource, imported: &Mutex<Imported>) -> Result<()> {
        let (name, mut games) = (&source.name, Vec::new());
        let counts = || imported.lock().unwrap_or_else(PoisonError::into_inner);
        let warn = |text: String| (self.monitor.warn)(format!("{}: {text}", name.display()));
        let store = |games: &[PlayedGame]| {
            if GameWriter::store_once(self.folder, self.network.checksum(), games)? {
                counts().added += games.len();
                counts().positions += games.iter().map(PlayedGame::scored_positions).sum::<u64>();
            } else {
                counts().known += games.len();
            }
            Ok(())
        };
        let input = source.open().map_err(LabError::at(name))?;
        for entry in PgnReader::with_encoding(input, self.encoding).map_err(LabError::at(name))? {
            match entry.map_err(LabError::at(name))? {
                PgnEntry::Game(_, game) => match played_game(&game, self.network.wdl()) {
                    Some(game) => games.push(game),
                    None => counts().unfit += 1,
                },
                PgnEntry::Unread(unread) => {
                    counts().unread += 1;
                    warn(unread.to_string());
                }
                PgnEntry::Warning(warning) => warn(warning.to_string()),
                PgnEntry::Text(_) => {}
            }
            if games.len() == GAMES_PER_FILE {
                store(&std::mem::take(&mut games))?;
            }
        }
        if games.is_empty() { Ok(()) } else { store(&games) }
    }
}

impl<'a> PgnSource<'a> {
    fn all_in(file: &'a Path) -> io::Result<Vec<Self>> {
        if !has_extension(file, "tar") {
            std::fs::metadata(file)?;
            return Ok(vec![Self { file, name: file.into(), offset: 0, length: u64::MAX }]);
        }
        let archive = File::open(file)?;
        let (size, mut sources) = (archive.metadata()?.len(), Vec::new());
        // The tar crate's message would quote the bytes that it could not read.
        let damaged = |_| io::Error::other("this is not a whole tar archive");
        for member in tar::Archive::new(archive).entries_with_seek()? {
            let member = member.map_err(damaged)?;
            let (offset, length) = (member.raw_file_position(), member.size());
            if offset.saturating_add(length) > size {
                return Err(damaged(io::ErrorKind::UnexpectedEof.into()));
            }
            if member.header().entry_type().is_file() {
                sources.push(Self { file, name: file.join(member.path()?), offset, length });
            }
        }
        Ok(sources)
    }

    fn open(&self) -> io::Result<Box<dyn Read>> {
        let mut file = File::open(self.file)?;
        // A pipe cannot seek.
        if self.offset > 0 {
            file.seek(SeekFrom::Start(self.offset))?;
        }
        let bytes = file.take(self.length);
        Ok(match has_extension(&self.name, "bz2") {
            true => Box::new(MultiBzDecoder::new(bytes)),
            false => Box::new(bytes),
        })
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The game, if its result was earned on the board and it has scores to learn from.
fn played_game(game: &PgnGame, wdl: &WdlModel) -> Option<PlayedGame> {
    let result = match game.result {
        GameResult::WhiteWins => 2,
        GameResult::Draw => 1,
        GameResult::BlackWins => 0,
        GameResult::Unknown => return None,
    };
    let termination = game.tag("Termination").unwrap_or("normal").to_lowercase();
    if !matches!(&*termination, "normal" | "adjudication") {
        return None;
    }

    let mut board = Board::from_position(game.start.position());
    let mut played = PlayedGame { start: board, moves: Vec::new(), result, nodes: 0 };
    for node in &game.line.moves {
        let mv = Move::from_shakmaty(node.played?);
        let comment = node.comments.first().map_or("", String::as_str);
        let score = read_score(comment, &board, wdl);
        // Book moves are no part of the game, or every game would begin with the same position.
        if score.is_none() && played.moves.is_empty() {
            played.start = board.play(SCALAR, mv);
        } else {
            played.moves.push(ScoredMove { mv, score });
            played.nodes = played.nodes.saturating_add(read_nodes(comment).unwrap_or(0));
        }
        board = board.play(SCALAR, mv);
    }
    (!played.moves.is_empty()).then_some(played)
}

/// The search's score for the mover. A mate's distance is in plies.
fn read_score(comment: &str, board: &Board, wdl: &WdlModel) -> Option<i16> {
    let (shown, depth) = comment.trim_start().split_once('/')?;
    if !depth.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let size = match shown.trim_start_matches(['+', '-']) {
        mate if mate.starts_with('M') => MATE - i32::from(mate[1..].parse::<u16>().ok()?.min(999)),
        pawns if pawns.contains('.') => match (pawns.parse::<f64>().ok()? * 100.0).round() as i32 {
            centipawns @ 0..=MAX_EVALUATION_CP => wdl.score(centipawns, board).min(MAX_UNPROVEN),
            _ => TABLEBASE_WIN,
        },
        _ => return None,
    };
    i16::try_from(if shown.starts_with('-') { -size } else { size }).ok()
}

/// Only OpenBench's verbose form has them: `{+0.31/9 0.004s, n=5000, sd=14}`.
fn read_nodes(comment: &str) -> Option<u64> {
    comment.split([',', ' ', '\n']).find_map(|word| word.strip_prefix("n="))?.parse().ok()
}
