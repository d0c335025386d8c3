//! Rated games between people, from a Lichess export.

use std::path::Path;

use shakmaty::{Chess, Move};

use crate::board::{self, Board};
use crate::cpu::SCALAR;
use crate::formats::pgn::{PgnEntry, PgnGame, PgnReader};
use crate::formats::text::Encoding;
use crate::lab::{LabError, Result, gzip};
use crate::levels::PEOPLE;
use crate::rules::Game;

/// One game in so many is kept out of the fit.
const HELD_OUT_EVERY: usize = 20;
/// Seconds for forty moves, below which a game is bullet: too hurried to learn from.
const BULLET: u32 = 180;

/// The games of one file, split by their place in it.
pub struct Corpus {
    pub(super) training: Vec<RatedGame>,
    pub(super) held_out: Vec<RatedGame>,
}

/// The held-out games are halved, so that a calibration is checked on games that it never saw.
#[derive(Clone, Copy)]
pub(in crate::lab) enum Half {
    Fit,
    Check,
}

pub(super) struct RatedGame {
    /// White's, then Black's.
    ratings: [i32; 2],
    /// From the usual start. None is a null move.
    moves: Vec<Option<Move>>,
}

/// One move of one game.
#[derive(Clone, Copy)]
pub(in crate::lab) struct Decision<'a> {
    game: &'a RatedGame,
    pub ply: usize,
}

impl Corpus {
    /// Reads the first `most` usable games of a PGN file, which may be gzipped. It passes over
    /// bullet, bots, set-up positions, and games that are unreadable or lack a rating.
    pub fn read(path: &Path, encoding: Option<Encoding>, most: usize) -> Result<Self> {
        let bytes = gzip::open(path).map_err(LabError::at(path))?;
        let entries = PgnReader::with_encoding(bytes, encoding).map_err(LabError::at(path))?;
        let games = entries.filter_map(|entry| match entry {
            Ok(PgnEntry::Game(_, game)) => RatedGame::new(&game).map(Ok),
            Ok(_) => None,
            Err(error) => Some(Err(LabError::at(path)(error))),
        });
        let mut corpus = Self { training: Vec::new(), held_out: Vec::new() };
        for (number, game) in (1..=most).zip(games) {
            let held = number % HELD_OUT_EVERY == 0;
            if held { &mut corpus.held_out } else { &mut corpus.training }.push(game?);
        }
        if corpus.held_out.is_empty() {
            let found = corpus.training.len();
            return Err(LabError::at(path)(format!(
                "{found} games have WhiteElo and BlackElo, the usual start, no bot and no bullet \
                 clock, and at least {HELD_OUT_EVERY} are needed"
            )));
        }
        Ok(corpus)
    }

    /// The moves of each side of each game in that half.
    pub(in crate::lab) fn players(&self, half: Half) -> impl Iterator<Item = Vec<Decision<'_>>> {
        let games = self.held_out.iter().skip(half as usize).step_by(2);
        games.flat_map(|game| {
            let plies = |first| (first..game.moves.len()).step_by(2);
            [0, 1].map(|first| plies(first).map(|ply| Decision { game, ply }).collect())
        })
    }

    /// At most `count` of those, lowest first, spread evenly over the ratings that levels are fitted to.
    pub(in crate::lab) fn sample(
        &self,
        half: Half,
        count: usize,
        seed: u64,
    ) -> Vec<Vec<Decision<'_>>> {
        let mut players: Vec<_> = self.players(half).filter(|moves| !moves.is_empty()).collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut players);
        let bands = (PEOPLE[0]..PEOPLE[1]).step_by(100);
        let each = count.div_ceil(bands.len());
        let band =
            |low| players.iter().filter(move |it| (low..low + 100).contains(&it[0].rating()));
        bands.flat_map(|low| band(low).take(each)).cloned().collect()
    }
}

impl RatedGame {
    fn new(game: &PgnGame) -> Option<Self> {
        let rating = |tag| game.tag(tag)?.parse::<u16>().ok().map(i32::from);
        let ratings = [rating("WhiteElo")?, rating("BlackElo")?];
        let seconds = game.tag("TimeControl").and_then(|control| {
            let (base, increment) = control.split_once('+')?;
            Some(
                u32::from(base.parse::<u16>().ok()?)
                    + 40 * u32::from(increment.parse::<u16>().ok()?),
            )
        });
        let has_bot = ["WhiteTitle", "BlackTitle"].iter().any(|tag| game.tag(tag) == Some("BOT"));
        let usual = *game.start.position() == Chess::new() && !game.start.is_chess960();
        let moves: Vec<_> =
            game.line.moves.iter().map(|node| node.played).take_while(Option::is_some).collect();
        let usable = usual && !has_bot && seconds.is_none_or(|seconds| seconds >= BULLET);
        (usable && !moves.is_empty()).then_some(Self { ratings, moves })
    }

    /// Each position with the move that was played in it.
    pub fn replay(&self) -> impl Iterator<Item = (Board, board::Move)> {
        self.moves.iter().flatten().scan(Board::startpos(), |board, &mv| {
            let mv = board::Move::from_shakmaty(mv);
            Some((std::mem::replace(board, board.play(SCALAR, mv)), mv))
        })
    }
}

pub(super) fn decisions(games: &[RatedGame]) -> Vec<Decision<'_>> {
    games
        .iter()
        .flat_map(|game| (0..game.moves.len()).map(move |ply| Decision { game, ply }))
        .collect()
}

impl Decision<'_> {
    pub fn rating(&self) -> i32 {
        self.game.ratings[self.ply % 2]
    }

    pub fn history(&self) -> &[Option<Move>] {
        &self.game.moves[..self.ply]
    }

    /// The game so far, and what the player chose.
    pub fn in_game(&self) -> (Game, Move) {
        let mut game = Game::new();
        let mut history = self.history().iter().flatten();
        history.try_for_each(|&mv| game.push(mv)).expect("the game's moves are legal");
        (game, self.game.moves[self.ply].expect("a rated game ends at a null move"))
    }

    /// The position, and what the player chose.
    pub fn outcome(&self) -> (Board, board::Move) {
        self.game.replay().nth(self.ply).expect("the ply is one of the game's")
    }
}
