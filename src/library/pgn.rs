//! Reading and writing PGN.

use std::io::{self, Read};
use std::{fmt, mem};

use crate::formats::pgn::{GameResult, PgnEntry, PgnGame, PgnReader};
use crate::formats::text::{Encoding, TextError};
use crate::rules::Game;

/// The games of a PGN file, one at a time. It forgives all that `jadoube analyse` does.
///
/// Nothing is read until the first game is asked for.
pub fn read_pgn<R: Read>(input: R) -> PgnGames<R> {
    PgnGames { input: Some(input), encoding: None, reader: None, next: None }
}

/// An iterator of the games in a PGN file. It goes on after a broken game, and ends after any
/// other error.
pub struct PgnGames<R> {
    /// Until reading begins.
    input: Option<R>,
    encoding: Option<Encoding>,
    reader: Option<PgnReader<R>>,
    /// What was found in looking for the warnings about the game before it.
    next: Option<Result<PgnEntry, TextError>>,
}

/// Why a game, or the rest of a PGN file, could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PgnError {
    /// Reading failed.
    #[error(transparent)]
    Io(io::Error),
    /// The input is not text, or it has moves but no game.
    #[error("{0}")]
    Text(String),
    /// One game is broken.
    #[error("{message}")]
    #[non_exhaustive]
    Game {
        /// The game's number in the file, from 1.
        number: u64,
        /// The line at which it went wrong, from 1.
        line: u64,
        /// The game, the line and the cause, in words.
        message: String,
    },
}

impl<R: Read> PgnGames<R> {
    /// Names the encoding, such as `windows-1250`, where it would be guessed wrongly. Call it before
    /// the first game is read.
    ///
    /// # Errors
    ///
    /// No encoding has this name.
    pub fn encoding(self, name: &str) -> Result<Self, PgnError> {
        let encoding = name.parse().map_err(|cause| PgnError::Text(format!("{name}: {cause}")))?;
        Ok(Self { encoding: Some(encoding), ..self })
    }

    /// Moves on to the next game or error.
    fn gather(&mut self, warnings: &mut Vec<String>) {
        if let Some(input) = self.input.take() {
            match PgnReader::with_encoding(input, self.encoding) {
                Ok(reader) => self.reader = Some(reader),
                Err(error) => self.next = Some(Err(error)),
            }
        }
        while self.next.is_none()
            && let Some(entry) = self.reader.as_mut().and_then(Iterator::next)
        {
            match entry {
                Ok(PgnEntry::Warning(warning)) => warnings.push(warning),
                Ok(PgnEntry::Text(_)) => {}
                other => self.next = Some(other),
            }
        }
    }
}

impl<R: Read> Iterator for PgnGames<R> {
    type Item = Result<GameRecord, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut warnings = Vec::new();
        self.gather(&mut warnings);
        let entry = mem::take(&mut self.next);
        self.gather(&mut warnings);
        Some(match entry {
            Some(Ok(PgnEntry::Game(_, game))) => Ok(GameRecord { game, warnings }),
            Some(Ok(PgnEntry::Unread(unread))) => {
                let message = unread.to_string();
                Err(PgnError::Game { number: unread.number, line: unread.line, message })
            }
            Some(Err(TextError::Io(error))) => Err(PgnError::Io(error)),
            Some(Err(error)) => Err(PgnError::Text(error.to_string())),
            Some(Ok(PgnEntry::Text(_) | PgnEntry::Warning(_))) | None => {
                Err(PgnError::Text(warnings.into_iter().next()?))
            }
        })
    }
}

impl<R> fmt::Debug for PgnGames<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PgnGames").finish_non_exhaustive()
    }
}

/// A game with its tags, comments and variations. It displays as standard PGN.
#[derive(Clone, Debug)]
pub struct GameRecord {
    pub(super) game: PgnGame,
    pub(super) warnings: Vec<String>,
}

impl GameRecord {
    /// A record of the moves of `game`, with no tags, and with its result if it is over.
    pub fn new(game: &Game) -> Self {
        let mut record = PgnGame::with_moves(game);
        record.result = match game.outcome().map(|ending| ending.winner()) {
            None => GameResult::Unknown,
            Some(None) => GameResult::Draw,
            Some(Some(side)) => side.color().fold_wb(GameResult::WhiteWins, GameResult::BlackWins),
        };
        Self { game: record, warnings: Vec::new() }
    }

    /// The value of a tag, whatever the case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.game.tag(name)
    }

    /// The names and values of the tags, in their order.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.game.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The result as PGN spells it: `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub fn result(&self) -> &str {
        self.game.result.as_str()
    }

    /// The game at the end of its main line. [`Game::undo`] goes back through it.
    pub fn game(&self) -> Game {
        let mut game = self.game.start.clone();
        for node in &self.game.line.moves {
            node.play(&mut game).expect("a record's moves are legal");
        }
        game
    }

    /// What was doubtful in the game's text, or was ignored beside it.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for GameRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.game.fmt(f)
    }
}
