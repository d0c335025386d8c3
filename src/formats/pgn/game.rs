//! A game with its tags, comments and variations.

use shakmaty::{Chess, Move};

use crate::rules::{Game, MoveError, san};

/// One game, with everything that was written about it.
#[derive(Clone, Debug)]
pub struct PgnGame {
    /// Names and values, in their order.
    pub tags: Vec<(String, String)>,
    /// The game before its first move.
    pub start: Game,
    /// The moves played.
    pub line: Variation,
    /// How it ended.
    pub result: GameResult,
    /// The text from a move that could not be read to the end of the game, as it was written.
    pub rest: Option<String>,
    /// How far its move numbers are ahead of the FEN's, which people often leave at 1.
    pub number_offset: i64,
}

/// The main line, or a variation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variation {
    /// The comments before the first move.
    pub intro: Vec<String>,
    /// The moves, of which a variation has at least one, unless it has a `rest`.
    pub moves: Vec<MoveNode>,
    /// A variation's text from a move that could not be read, as it was written.
    pub rest: Option<Box<str>>,
    /// The comments after a variation's closing bracket.
    pub afterword: Vec<String>,
}

/// One move and its annotations.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveNode {
    /// `None` is a null move.
    pub played: Option<Move>,
    /// The move in SAN.
    pub san: String,
    /// Numeric annotation glyphs: 1 is `!`, 2 is `?`.
    pub nags: Vec<u8>,
    /// The comments after the move.
    pub comments: Vec<String>,
    /// What could have been played instead.
    pub variations: Vec<Variation>,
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

impl PgnGame {
    /// A game with no tags and no moves. `start` must have no moves either.
    pub fn new(start: Game) -> Self {
        let (tags, line, rest, number_offset) = Default::default();
        Self { tags, start, line, result: GameResult::Unknown, rest, number_offset }
    }

    /// A game with no tags and no result, and with the moves of `game`.
    pub fn with_moves(game: &Game) -> Self {
        let mut record = Self::new(game.as_at(0));
        let node = |(played, position): (&Option<_>, _)| {
            played.map_or_else(MoveNode::null, |played| MoveNode::new(position, played))
        };
        record.line.moves = game.moves().iter().zip(game.positions()).map(node).collect();
        record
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

pub(super) fn find_tag<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    tags.iter().find(|(tag, _)| tag.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}

impl Variation {
    /// Adds a comment at the point that has been reached.
    pub(super) fn comment(&mut self, text: String) {
        let comments = match self.moves.last_mut() {
            None => &mut self.intro,
            Some(last) => {
                last.variations.last_mut().map_or(&mut last.comments, |v| &mut v.afterword)
            }
        };
        comments.push(text);
    }
}

impl MoveNode {
    /// A legal move of `position`, with no annotations.
    pub fn new(position: &Chess, played: Move) -> Self {
        Self { played: Some(played), san: san(position, played), ..Self::null() }
    }

    /// A null move, with no annotations.
    pub fn null() -> Self {
        let (nags, comments, variations) = Default::default();
        Self { played: None, san: "--".to_owned(), nags, comments, variations }
    }

    /// Makes this move in `game`.
    ///
    /// # Errors
    ///
    /// The move is a null move in check, or it takes the game past a limit.
    pub fn play(&self, game: &mut Game) -> Result<(), MoveError> {
        match self.played {
            Some(played) => game.push(played),
            None => game.play_null(),
        }
    }
}
