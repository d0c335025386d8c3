//! How a game ends.

use std::fmt;

use shakmaty::Color;

use super::words::player_name;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The player who moves first.
    White,
    /// The player who moves second.
    Black,
}

impl Side {
    pub(crate) fn of(color: Color) -> Self {
        color.fold_wb(Self::White, Self::Black)
    }

    pub(crate) fn color(self) -> Color {
        Color::from_white(self == Self::White)
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(player_name(self.color()))
    }
}

/// An end of the game that nobody has to claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// This side has given checkmate.
    Checkmate(Side),
    /// The side to move has no legal move and is not in check.
    Stalemate,
    /// Neither side has the material to give checkmate.
    InsufficientMaterial,
    /// The same position has appeared five times.
    FivefoldRepetition,
    /// Each side has made 75 moves without a capture or a pawn move.
    SeventyFiveMoves,
}

impl Ending {
    /// Who won, or `None` for a draw.
    pub fn winner(self) -> Option<Side> {
        match self {
            Self::Checkmate(winner) => Some(winner),
            _ => None,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Checkmate(_) => "checkmate",
            Self::Stalemate => "stalemate",
            Self::InsufficientMaterial => "insufficient material",
            Self::FivefoldRepetition => "fivefold repetition",
            Self::SeventyFiveMoves => "the 75-move rule",
        })
    }
}

/// A draw that the player to move may claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawClaim {
    /// The same position has appeared three times.
    ThreefoldRepetition,
    /// Each side has made 50 moves without a capture or a pawn move.
    FiftyMoves,
}

impl fmt::Display for DrawClaim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::ThreefoldRepetition => "threefold repetition",
            Self::FiftyMoves => "the 50-move rule",
        })
    }
}
