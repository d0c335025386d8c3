//! Where games start. Variety matters more than soundness.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

use fastrand::Rng;
use shakmaty::Color;

use super::player::NodePlayer;
use super::samples::MAX_PIECES;
use super::{LabError, Result};
use crate::board::Board;
use crate::cpu::SCALAR;
use crate::eval::Network;
use crate::formats::epd::Epd;
use crate::formats::text::{Encoding, TextLines};
use crate::search::Score;

/// Enough for games from the usual start to differ.
pub(super) const PLIES_FROM_START: u32 = 10;
/// So many positions of a file are searched, to see if they are lopsided.
const JUDGED_POSITIONS: usize = 200;
const JUDGING_NODES: u32 = 100;

/// How games are made to differ.
#[derive(Clone, Copy, Debug)]
pub struct Variety {
    /// A game opens with from half of so many random plies to all of them.
    pub random_plies: u32,
    /// The share of games that start from double Chess960 instead.
    pub chess960_share: f32,
}

/// The positions that games start from or near. The default is the usual start.
pub struct OpeningSet {
    positions: Vec<Board>,
    file: Option<PathBuf>,
    judged: Once,
}

impl Default for OpeningSet {
    fn default() -> Self {
        Self { positions: vec![Board::startpos()], file: None, judged: Once::new() }
    }
}

impl OpeningSet {
    /// The positions of a FEN or EPD file, which may be compressed with gzip.
    pub fn load(path: &Path, encoding: Option<Encoding>) -> Result<Self> {
        let bytes = super::gzip::open(path).map_err(LabError::at(path))?;
        let mut lines = TextLines::with_encoding(bytes, encoding).map_err(LabError::at(path))?;
        let mut positions = Vec::new();
        while let Some(line) = lines.next_line().map_err(LabError::at(path))? {
            let numbered = |cause| LabError::at(path)(format!("line {}: {cause}", lines.number()));
            positions.extend(read_position(&line).map_err(numbered)?);
        }
        if positions.is_empty() {
            return Err(LabError::at(path)("it holds no position"));
        }
        Ok(Self { positions, file: Some(path.into()), judged: Once::new() })
    }

    pub(super) fn positions(&self) -> &[Board] {
        &self.positions
    }

    pub(super) fn is_from_file(&self) -> bool {
        self.file.is_some()
    }

    /// For the commands that have no flag for it.
    pub fn usual_variety(&self) -> Variety {
        let random_plies = if self.is_from_file() { 4 } else { PLIES_FROM_START };
        Variety { random_plies, chess960_share: 0.1 }
    }

    /// Gives nothing if the game is over before it has begun.
    pub(super) fn try_pick(&self, variety: Variety, dice: &mut Rng) -> Option<Board> {
        let chess960 = dice.f32() < variety.chess960_share;
        let start = if chess960 { double_chess960(dice) } else { *dice.choice(&self.positions)? };
        let plies = dice.u32(variety.random_plies.div_ceil(2)..=variety.random_plies);
        let step =
            |board: Board, _| Some(board.play(SCALAR, dice.choice(board.legal_moves(SCALAR))?));
        (0..plies).try_fold(start, step).filter(|board| board.count_moves(SCALAR) > 0)
    }

    /// Warns, the first time, if some of the file's positions score beyond `limit`.
    pub(super) fn warn_if_lopsided(
        &self,
        network: &Arc<Network>,
        limit: Score,
        warn: &dyn Fn(String),
    ) -> Result<()> {
        let Some(file) = self.file.as_ref().filter(|_| !self.judged.is_completed()) else {
            return Ok(());
        };
        self.judged.call_once(|| ());
        let mut player = NodePlayer::new(network, JUDGING_NODES)?;
        let judged = self.positions.iter().step_by(self.positions.len().div_ceil(JUDGED_POSITIONS));
        let tried = judged.len();
        let is_lopsided = |board: &&Board| {
            player.think(board, &[]).map_or(board.in_check(), |(line, _)| line.score.abs() > limit)
        };
        if let lopsided @ 1.. = judged.filter(is_lopsided).count() {
            warn(format!(
                "{}: {lopsided} of {tried} positions tried are lopsided, and no game starts from a \
                 score beyond {limit}",
                file.display()
            ));
        }
        Ok(())
    }
}

/// Reads the first four fields: a game's counters start from zero.
fn read_position(line: &str) -> std::result::Result<Option<Board>, String> {
    let fields: Vec<_> = line.split_whitespace().take(4).collect();
    let epd = Epd::parse(&fields.join(" ")).map_err(|error| error.to_string())?;
    let board = epd.map(|epd| Board::from_position(epd.game.position()));
    let crowded =
        |board: Board| Color::ALL.iter().any(|&side| board.by_color(side).count() > MAX_PIECES / 2);
    if board.is_some_and(crowded) { Err("a side has too many pieces".into()) } else { Ok(board) }
}

/// A Chess960 start in which the two sides are set up independently.
fn double_chess960(dice: &mut Rng) -> Board {
    let (black, white) = (home_rank(dice), home_rank(dice).to_uppercase());
    let start = read_position(&format!("{black}/pppppppp/8/8/8/8/PPPPPPPP/{white} w KQkq -"));
    start.ok().flatten().expect("a Chess960 start is legal")
}

fn home_rank(dice: &mut Rng) -> String {
    let mut pieces = *b"rnbqkbnr";
    loop {
        dice.shuffle(&mut pieces);
        let bishop_files: usize = (0..8).filter(|&file| pieces[file] == b'b').sum();
        let king_between = pieces.iter().filter(|piece| b"rk".contains(piece)).eq(b"rkr");
        if bishop_files % 2 == 1 && king_between {
            return pieces.map(char::from).iter().collect();
        }
    }
}
