//! Portable Game Notation: a streaming reader that forgives, and a writer that is strict.
//!
//! `lexer` turns lines into tokens, with `words` knowing the spellings. `reader` plays the moves
//! and builds a [`Record`], which displays as PGN.

mod entry;
mod language;
mod lexer;
mod reader;
mod start;
#[cfg(test)]
mod tests;
mod words;
mod writer;

use shakmaty::{Chess, Move};

pub use entry::{Entry, Fault, Unread};
pub(super) use language::Language;
pub use reader::{MAX_DEPTH, Reader};
pub(super) use words::bare_move;
pub use words::sign;
pub use writer::{move_number, movetext};

use crate::rules::{Game, san};

/// One game, with everything that was written about it.
#[derive(Clone, Debug)]
pub struct Record {
    /// Names and values, in their order.
    pub tags: Vec<(String, String)>,
    /// The game before its first move.
    pub start: Game,
    /// The moves played.
    pub line: Line,
    /// How it ended.
    pub result: GameResult,
}

/// The main line, or a variation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    /// The comments before the first move.
    pub intro: Vec<String>,
    /// The moves, of which a variation has at least one.
    pub moves: Vec<Node>,
    /// The comments after a variation's closing bracket.
    pub afterword: Vec<String>,
}

/// One move and its annotations.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// `None` is a null move.
    pub played: Option<Move>,
    /// The move in SAN.
    pub san: String,
    /// Numeric annotation glyphs: 1 is `!`, 2 is `?`.
    pub nags: Vec<u8>,
    /// The comments after the move.
    pub comments: Vec<String>,
    /// What could have been played instead.
    pub variations: Vec<Line>,
}

/// The result of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    /// `1-0`
    WhiteWins,
    /// `0-1`
    BlackWins,
    /// `1/2-1/2`
    Draw,
    /// `*`
    Unknown,
}

impl GameResult {
    /// The result as PGN spells it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::WhiteWins => "1-0",
            Self::BlackWins => "0-1",
            Self::Draw => "1/2-1/2",
            Self::Unknown => "*",
        }
    }
}

impl Record {
    /// A record with no tags and no moves. `start` must have no moves either.
    pub fn new(start: Game) -> Self {
        Self { tags: Vec::new(), start, line: Line::default(), result: GameResult::Unknown }
    }

    /// The value of a tag, whatever the case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        find_tag(&self.tags, name)
    }

    /// Adds a tag, or changes its value.
    pub fn set_tag(&mut self, name: &str, value: impl Into<String>) {
        match self.tags.iter_mut().find(|(old, _)| old.eq_ignore_ascii_case(name)) {
            Some(tag) => *tag = (name.to_owned(), value.into()),
            None => self.tags.push((name.to_owned(), value.into())),
        }
    }
}

fn find_tag<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    tags.iter().find(|(tag, _)| tag.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}

impl Node {
    /// A legal move of `position`, with no annotations.
    pub fn new(position: &Chess, played: Move) -> Self {
        Self { played: Some(played), san: san(position, played), ..Self::null() }
    }

    fn null() -> Self {
        let (nags, comments, variations) = Default::default();
        Self { played: None, san: "--".to_owned(), nags, comments, variations }
    }

    /// Makes this move in `game`.
    ///
    /// # Errors
    ///
    /// The move is a null move in check, or it takes the game past a limit.
    pub fn play(&self, game: &mut Game) -> Result<(), crate::rules::MoveError> {
        match self.played {
            Some(played) => game.push(played),
            None => game.play_null(),
        }
    }
}
