//! Where games start. Variety matters more than soundness.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::ops::RangeInclusive;
use std::path::Path;

use fastrand::Rng;
use flate2::bufread::MultiGzDecoder;
use shakmaty::fen::Epd;
use shakmaty::{CastlingMode, Chess, PositionError};

use super::{LabError, Result};
use crate::board::Board;
use crate::cpu::SCALAR;

const CHESS960_ONE_IN: u32 = 10;
const PLIES_FROM_SEED: RangeInclusive<u32> = 1..=4;
const PLIES_FROM_CHESS960: RangeInclusive<u32> = 3..=6;
const PLIES_FROM_START: RangeInclusive<u32> = 8..=10;
/// Far more than any position takes.
const MAX_LINE_BYTES: u64 = 1 << 16;

/// A source of start positions. The default plays random moves from the usual start.
#[derive(Default)]
pub struct OpeningSet {
    seeds: Vec<Board>,
}

impl OpeningSet {
    /// Starts from the positions of a FEN or EPD file, which may be compressed with gzip.
    pub fn load(path: &Path) -> Result<Self> {
        let mut file = BufReader::new(File::open(path).map_err(LabError::at(path))?);
        let compressed = file.fill_buf().map_err(LabError::at(path))?.starts_with(&[0x1f, 0x8b]);
        let mut text: Box<dyn BufRead> = if compressed {
            Box::new(BufReader::new(MultiGzDecoder::new(file)))
        } else {
            Box::new(file)
        };

        let (mut seeds, mut bytes) = (Vec::new(), Vec::new());
        for number in 1.. {
            bytes.clear();
            if text
                .by_ref()
                .take(MAX_LINE_BYTES)
                .read_until(b'\n', &mut bytes)
                .map_err(LabError::at(path))?
                == 0
            {
                break;
            }
            let line = String::from_utf8_lossy(&bytes);
            let fields: Vec<_> =
                line.trim_start_matches('\u{feff}').split_whitespace().take(4).collect();
            if fields.first().is_some_and(|first| !first.starts_with(['#', '%', ';'])) {
                let numbered = |cause| LabError::at(path)(format!("line {number}: {cause}"));
                seeds.push(read_position(&fields.join(" ")).map_err(numbered)?);
            }
        }
        if seeds.is_empty() {
            Err(LabError::at(path)("it holds no positions"))
        } else {
            Ok(Self { seeds })
        }
    }

    /// A position in which there is a move to play.
    pub(super) fn pick(&self, dice: &mut Rng) -> Board {
        loop {
            let (start, plies) = match dice.choice(&self.seeds) {
                _ if dice.u32(..CHESS960_ONE_IN) == 0 => {
                    (double_chess960(dice), PLIES_FROM_CHESS960)
                }
                Some(&seed) => (seed, PLIES_FROM_SEED),
                None => (Board::startpos(), PLIES_FROM_START),
            };
            let plies = dice.u32(plies);
            let step =
                |board: Board, _| Some(board.play(SCALAR, dice.choice(board.legal_moves(SCALAR))?));
            if let Some(board) =
                (0..plies).try_fold(start, step).filter(|board| board.count_moves(SCALAR) > 0)
            {
                return board;
            }
        }
    }
}

fn read_position(text: &str) -> std::result::Result<Board, String> {
    let epd = text.parse::<Epd>().map_err(|error| error.to_string())?;
    let position = epd
        .into_position::<Chess>(CastlingMode::Chess960)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square);
    Ok(Board::from_position(&position.map_err(|error| error.to_string())?))
}

/// A Chess960 start in which the two sides are set up independently.
fn double_chess960(dice: &mut Rng) -> Board {
    let (black, white) = (home_rank(dice), home_rank(dice).to_uppercase());
    read_position(&format!("{black}/pppppppp/8/8/8/8/PPPPPPPP/{white} w KQkq -"))
        .expect("a Chess960 start is legal")
}

fn home_rank(dice: &mut Rng) -> String {
    let mut men = *b"rnbqkbnr";
    loop {
        dice.shuffle(&mut men);
        let bishop_files: usize = (0..8).filter(|&file| men[file] == b'b').sum();
        let king_between = men.iter().filter(|man| b"rk".contains(man)).eq(b"rkr");
        if bishop_files % 2 == 1 && king_between {
            return men.map(char::from).iter().collect();
        }
    }
}
