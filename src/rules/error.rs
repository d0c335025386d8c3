//! Why a FEN or a move was refused.

use std::fmt;

use thiserror::Error;

use super::limits::{MAX_MOVES, MAX_PIECES, MAX_PLIES};
use super::words::excerpt;
use super::{Reason, Side};

/// Why a FEN was refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum FenError {
    /// There is no text.
    #[error("the FEN is empty")]
    Empty,
    /// The board has this many ranks.
    #[error("a FEN's board needs 8 ranks separated by '/', and this one has {0}")]
    RankCount(usize),
    /// This rank, from 1 to 8, is too long or too short.
    #[error("rank {0} of the FEN does not add up to 8 squares")]
    RankLength(u8),
    /// The board holds this character.
    #[error("the character {0:?} in the FEN is neither a piece letter nor a number from 1 to 8")]
    Piece(char),
    /// Nothing follows the board.
    #[error("the FEN does not give the side to move: put w or b after the board")]
    MissingTurn,
    /// The side to move is this text.
    #[error("the side to move in the FEN must be w or b, not '{0}'")]
    Turn(String),
    /// The castling rights are this text.
    #[error("the castling rights in the FEN must be -, letters of KQkq or rook files, not '{0}'")]
    Castling(String),
    /// The en passant square is this text.
    #[error("the en passant field of the FEN must be - or a square, not '{0}'")]
    EnPassant(String),
    /// A move counter is this text.
    #[error("a move counter in the FEN must be a whole number from 0 to 4294967295, not '{0}'")]
    Counter(String),
    /// This text follows the sixth field.
    #[error("'{0}' comes after the end of the FEN")]
    Trailing(String),
    /// This side has this many kings.
    #[error("each side needs exactly one king, and {0} has {1}")]
    Kings(Side, usize),
    /// This side has this many pieces.
    #[error("{0} has {1} pieces, and the limit is {MAX_PIECES}")]
    TooManyMen(Side, usize),
    /// A pawn stands on this square.
    #[error("there is a pawn on {0}, and no pawn can stand on the first or last rank")]
    PawnOnEndRank(String),
    /// This side, which is not to move, is in check.
    #[error("{0} is in check but it is not {0}'s move, so the king could be captured")]
    OppositeCheck(Side),
    /// Surplus material gives the side to move more moves than can be listed.
    #[error("the side to move has too many moves: the limit is {MAX_MOVES}")]
    TooManyMoves,
}

/// Why a move was refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveError {
    /// This text is not a move in any known notation.
    #[error("cannot read '{0}' as a move{why} (write it like Nf3, g1f3, O-O or e8=Q)", why = unknown_letter(.0))]
    Unreadable(String),
    /// This text is not a move in UCI notation.
    #[error("cannot read '{0}' as a move in UCI notation (write it like g1f3 or e7e8q)")]
    NotUci(String),
    /// This text is a move, but not exactly one legal move.
    #[error("illegal move {0}: {1}")]
    Illegal(String, Illegality),
    /// The game cannot grow any longer.
    #[error("the game is longer than the limit of {MAX_PLIES} plies")]
    TooLong,
    /// After this move, surplus material gives the opponent more moves than can be listed.
    #[error("after {0} the side to move would have too many moves: the limit is {MAX_MOVES}")]
    TooManyMoves(String),
}

impl MoveError {
    pub(crate) fn illegal(text: &str, reason: Reason) -> Self {
        Self::Illegal(excerpt(text), Illegality(reason))
    }
}

/// A clause about the letter that starts `text`, if it stands where a piece's would and is none.
fn unknown_letter(text: &str) -> String {
    let mut chars = text.chars();
    let letter = chars.next().filter(|&c| c.is_uppercase() && !"KQRBNP".contains(c));
    let rest = chars.as_str().as_bytes();
    let has_square = rest.windows(2).take(3).any(|pair| matches!(pair, [b'a'..=b'h', b'1'..=b'8']));
    let letter = letter.filter(|_| has_square);
    letter.map(|letter| format!(": {letter} is not a known piece letter")).unwrap_or_default()
}

/// The rule that a move breaks. It displays as a clause that names the pieces and squares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Illegality(pub(crate) Reason);

impl fmt::Display for Illegality {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
