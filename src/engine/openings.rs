//! Random, roughly level openings, for test matches.

use std::fs::File;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use shakmaty::Position;

use super::{Engine, Limits, Score};
use crate::formats::epd::Epd;
use crate::formats::text::TextLines;
use crate::rules::Game;

/// The largest advantage, in centipawns, that a short search may see in an opening.
const LOPSIDED: i32 = 200;
const NODES: u64 = 5000;
/// After so many rejections the next playable opening is taken: the book itself may be lopsided.
const FUSSY_TRIES: usize = 50;
const MOST_TRIES: usize = 1000;

/// The lines of an EPD file. A book may have millions, so only those that are drawn are parsed.
pub struct Starts {
    path: PathBuf,
    lines: Vec<(u64, String)>,
}

impl Starts {
    pub fn read(path: &Path) -> Result<Self, String> {
        let read = || -> Result<_, Box<dyn std::error::Error>> {
            let (mut file, mut lines) = (TextLines::new(File::open(path)?)?, Vec::new());
            while let Some(line) = file.next_line()? {
                if line.contains('/') {
                    lines.push((file.number(), line));
                }
            }
            Ok(lines)
        };
        let lines = read().map_err(|cause| format!("{}: {cause}", path.display()))?;
        Ok(Self { path: path.into(), lines })
    }

    pub fn draw(&self, rng: &mut Rng) -> Result<Game, String> {
        let path = self.path.display();
        // A comment is no position, so draw again.
        let mut drawn = std::iter::from_fn(|| rng.choice(&self.lines)).take(MOST_TRIES);
        let parsed = drawn.find_map(|(number, line)| {
            Epd::parse(line).map_err(|cause| format!("{path}, line {number}: {cause}")).transpose()
        });
        Ok(parsed.ok_or_else(|| format!("{path} holds no position"))??.game)
    }
}

/// An endless series of openings, which the seed decides.
pub struct Openings {
    judge: Engine,
    rng: Rng,
    book: Option<Starts>,
}

impl Openings {
    pub fn new(judge: Engine, seed: u64, book: Option<&str>) -> Result<Self, String> {
        let book = book.map(|path| Starts::read(Path::new(path))).transpose()?;
        Ok(Self { judge, rng: Rng::with_seed(seed), book })
    }

    pub fn draw(&mut self) -> Result<Game, String> {
        for tries in 0..MOST_TRIES {
            let game = self.wander()?;
            if game.outcome().is_none() && (tries >= FUSSY_TRIES || self.is_level(&game)) {
                return Ok(game);
            }
        }
        Err("the book leads only to finished games".into())
    }

    /// Random moves, of an odd or an even number so that both sides get to start.
    fn wander(&mut self) -> Result<Game, String> {
        let (mut game, plies) = match &self.book {
            Some(book) => (book.draw(&mut self.rng)?, 4..=5),
            None => (Game::new(), 8..=9),
        };
        for _ in 0..self.rng.u32(plies) {
            let moves = game.position().legal_moves();
            if self.rng.choice(moves).is_none_or(|mv| game.push(mv).is_err()) {
                break;
            }
        }
        Ok(game)
    }

    fn is_level(&mut self, game: &Game) -> bool {
        let score = self.judge.search(game, &Limits::new().nodes(NODES)).score();
        matches!(score, Score::Cp(centipawns) if centipawns.abs() <= LOPSIDED)
    }
}
