//! What the reader finds in a file, and the words for what it could not read.

use std::fmt;

use super::PgnGame;
use crate::rules::{FenError, MoveError};

/// How deeply variations may nest.
pub const MAX_DEPTH: usize = 256;

/// How many moves, comments, signs and tags a game may have, with all its variations. Each takes
/// far more memory than its text.
pub const MAX_PARTS: usize = 500_000;

/// The most memory that one of those goes on to need, as it does in a review's page.
pub const BYTES_PER_PART: usize = 1 << 10;

/// One thing found in a PGN file. Games are numbered from 1, broken ones included.
#[derive(Debug)]
pub enum PgnEntry {
    /// A game and its number.
    Game(u64, PgnGame),
    /// A game that could not be read.
    Unread(Unread),
    /// A paragraph that belongs to no game, as it was written.
    Text(String),
    /// A doubtful reading, or text that may have been meant as moves and was not read as moves.
    Warning(String),
}

impl PgnEntry {
    /// The game, or as much of it as could be read.
    pub fn into_game(self) -> Option<PgnGame> {
        match self {
            Self::Game(_, game) => Some(game),
            Self::Unread(unread) => unread.prefix.map(|prefix| *prefix),
            Self::Text(_) | Self::Warning(_) => None,
        }
    }
}

/// A game that could not be read.
#[derive(Debug)]
pub struct Unread {
    /// The game's number.
    pub number: u64,
    /// The line at which it went wrong.
    pub line: u64,
    /// Its players, if it names them.
    pub players: Option<String>,
    /// What is wrong.
    pub fault: Fault,
    /// Its text, unless that is past the size limit.
    pub source: Option<String>,
    /// If a move is at fault, the game up to it, with the [`PgnGame::rest`] of its text.
    pub prefix: Option<Box<PgnGame>>,
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "game {}", self.number)?;
        if let Some(players) = &self.players {
            write!(f, " ({players})")?;
        }
        write!(f, ", line {}: {}", self.line, self.fault)
    }
}

/// Why a game could not be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Fault {
    #[error("the variant '{0}' is not supported, so the game is skipped")]
    Variant(String),
    #[error("in the FEN tag, {0}")]
    Fen(#[from] FenError),
    #[error("at move {at}{}: {error}", if *in_variation { " in a variation" } else { "" })]
    Move { at: String, in_variation: bool, error: MoveError },
    #[error("cannot read the tag '{0}' (write it like [White \"Name\"])")]
    Tag(String),
    #[error("a comment opened with '{{' is never closed")]
    UnclosedComment,
    #[error("a variation opened with '(' is never closed")]
    UnclosedVariation,
    #[error("a closing bracket has no variation to close")]
    StrayClose,
    #[error("a variation comes before any move that it could replace")]
    EarlyVariation,
    #[error("variations nest deeper than the limit of {MAX_DEPTH}")]
    TooDeep,
    #[error("the game is larger than the limit of 16 MiB, or than memory allows")]
    TooLarge,
    #[error(
        "the game has more moves and notes than the limit of {MAX_PARTS}, or than memory allows"
    )]
    TooManyParts,
}
