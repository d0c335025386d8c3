//! Random, roughly level openings, for test matches.

use std::error::Error;
use std::fs::File;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use shakmaty::Position;

use crate::engine::{Engine, Limits, Score};
use crate::formats::epd::Epd;
use crate::formats::pgn::{PgnEntry, PgnGame, PgnReader};
use crate::formats::text::TextLines;
use crate::rules::Game;
use crate::system::files::require_regular;

/// The largest advantage, in centipawns, that a short search may see in an opening.
const LOPSIDED: i32 = 200;
const NODES: u64 = 5000;
/// After so many rejections the next playable opening is taken: the book itself may be lopsided.
const FUSSY_TRIES: usize = 50;
const MOST_TRIES: usize = 1000;
/// How many positions are kept of a book. It may have millions, and every core reads it at once.
const SAMPLE_SIZE: usize = 1 << 14;

type Failure = Box<dyn Error>;
/// A position as text, and the number of its line or game.
type Numbered = (u64, String);

/// A random sample of a book: the lines of an EPD file, or where the games of a `.pgn` file end.
struct Starts {
    path: PathBuf,
    /// Only those that are drawn are parsed.
    lines: Vec<Numbered>,
}

impl Starts {
    fn sample(path: &Path, rng: &mut Rng) -> Result<Self, String> {
        let mut read = || -> Result<_, Failure> {
            require_regular(path)?;
            let file = File::open(path)?;
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn")) {
                let mut games = PgnReader::new(file)?;
                reservoir(rng, || next_game_end(&mut games))
            } else {
                let mut lines = TextLines::new(file)?;
                reservoir(rng, || next_position(&mut lines))
            }
        };
        let lines = read().map_err(|cause| format!("{}: {cause}", path.display()))?;
        Ok(Self { path: path.into(), lines })
    }

    fn draw(&self, rng: &mut Rng) -> Result<Game, String> {
        let path = self.path.display();
        // A comment is no position, so draw again.
        let mut drawn = std::iter::from_fn(|| rng.choice(&self.lines)).take(MOST_TRIES);
        let parsed = drawn.find_map(|(number, line)| {
            Epd::parse(line).map_err(|cause| format!("{path}, line {number}: {cause}")).transpose()
        });
        Ok(parsed.ok_or_else(|| format!("{path} holds no position"))??.game)
    }
}

/// A uniform sample of all that `next` gives, in one pass and constant memory.
fn reservoir(
    rng: &mut Rng,
    mut next: impl FnMut() -> Result<Option<Numbered>, Failure>,
) -> Result<Vec<Numbered>, Failure> {
    let mut failure = None;
    let all = std::iter::from_fn(|| next().map_err(|cause| failure = Some(cause)).ok()?);
    let sample = rng.choose_multiple(all.fuse(), SAMPLE_SIZE);
    failure.map_or(Ok(sample), Err)
}

fn next_position(lines: &mut TextLines<File>) -> Result<Option<Numbered>, Failure> {
    while let Some(line) = lines.next_line()? {
        if line.contains('/') {
            return Ok(Some((lines.number(), line)));
        }
    }
    Ok(None)
}

fn next_game_end(games: &mut PgnReader<File>) -> Result<Option<Numbered>, Failure> {
    for entry in games {
        match entry? {
            PgnEntry::Game(number, PgnGame { mut start, line, .. }) => {
                line.moves.iter().try_for_each(|node| node.play(&mut start))?;
                return Ok(Some((number, start.fen())));
            }
            PgnEntry::Unread(unread) => return Err(unread.to_string().into()),
            PgnEntry::Text(_) | PgnEntry::Warning(_) => {}
        }
    }
    Ok(None)
}

/// An endless series of openings, which the seed decides.
pub struct OpeningGenerator {
    judge: Engine,
    rng: Rng,
    book: Option<Starts>,
}

impl OpeningGenerator {
    pub fn new(judge: Engine, seed: u64, book: Option<&Path>) -> Result<Self, String> {
        let mut rng = Rng::with_seed(seed);
        let book = book.map(|path| Starts::sample(path, &mut rng)).transpose()?;
        Ok(Self { judge, rng, book })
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
