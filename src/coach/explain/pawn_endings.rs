//! Two rules of thumb: the square of a passed pawn, and the opposition.
//!
//! Both are plain geometry. Whether they decide the game is for [`super::kpk`] or the engine.

use shakmaty::{Bitboard, Chess, Color, File, Position, Rank, Square};

use crate::coach::king::king;
use crate::rules::words::PlacedPiece;

/// The race between a passed pawn and the enemy king.
#[derive(Clone, Copy, Debug)]
pub struct Race {
    /// The passed pawn.
    pub pawn: PlacedPiece,
    /// The enemy king.
    pub king: PlacedPiece,
    /// Where the pawn promotes.
    pub goal: Square,
    /// The moves it needs to get there, counting a double step as one.
    pub moves: u32,
    /// Its square, on the king's side of it and cut off by the edge of the board.
    pub square: Bitboard,
    /// Where the king stands.
    pub chase: Chase,
}

/// Where a king stands in relation to the square of a pawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chase {
    /// In the square.
    Inside,
    /// Outside it, but to move, and this move enters it or captures the pawn.
    Enters(shakmaty::Move),
    /// Outside it, and the pawn's side is to move.
    Outside,
    /// Outside it, and no legal move enters it.
    CannotEnter,
}

impl Race {
    /// Whether the rule of the square says that the king catches the pawn.
    pub fn is_caught(&self) -> bool {
        matches!(self.chase, Chase::Inside | Chase::Enters(_))
    }
}

/// The race of each passed pawn, the nearest to promotion first.
pub fn races(position: &Chess) -> Vec<Race> {
    let board = position.board();
    let is_passed = |pawn: &PlacedPiece| {
        let color = pawn.color;
        let is_ahead = |other: Square| {
            color.relative_rank(other.rank()) > color.relative_rank(pawn.square.rank())
        };
        let stops = |other: Square| match other.file().distance(pawn.square.file()) {
            0 => true,
            1 => board.color_at(other) != Some(color),
            _ => false,
        };
        !board.pawns().into_iter().any(|other| is_ahead(other) && stops(other))
    };
    let pawns = PlacedPiece::all(board, board.pawns()).into_iter().filter(is_passed);
    let mut races: Vec<Race> = pawns.map(|pawn| race(position, pawn)).collect();
    races.sort_by_key(|race| race.moves);
    races
}

fn race(position: &Chess, pawn: PlacedPiece) -> Race {
    let color = pawn.color;
    let king = king(position, !color);
    let goal = Square::from_coords(pawn.square.file(), color.relative_rank(Rank::Eighth));
    let moves = pawn.square.distance(goal).min(5);
    let in_reach = |square: Square| square.distance(goal) <= moves;

    let rightwards = |square: Square| square.file() > goal.file();
    let on_file = |square: Square| square.file() == goal.file();
    let side = if on_file(king.square) { goal.file() < File::E } else { rightwards(king.square) };
    let is_drawn = |&square: &Square| on_file(square) || rightwards(square) == side;
    let square = Square::ALL.into_iter().filter(|&s| in_reach(s)).filter(is_drawn).collect();

    let chase = if in_reach(king.square) {
        Chase::Inside
    } else if position.turn() == color {
        Chase::Outside
    } else {
        let legal = position.legal_moves().into_iter().filter(|m| !m.is_castle());
        legal
            .filter(|m| m.from() == Some(king.square))
            .filter(|m| in_reach(m.to()) || m.to() == pawn.square)
            .min_by_key(|m| m.to().distance(pawn.square))
            .map_or(Chase::CannotEnter, Chase::Enters)
    };
    Race { pawn, king, goal, moves, square, chase }
}

/// How two kings on one line face each other, with an odd number of squares between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opposition {
    /// One square between, on a file or a rank.
    Direct,
    /// One square between, on a diagonal.
    Diagonal,
    /// Three or five squares between, on a file or a rank.
    Distant,
    /// Three or five squares between, on a diagonal.
    DistantDiagonal,
}

impl Opposition {
    /// The opposition of kings on these squares.
    pub fn between(one: Square, other: Square) -> Option<Self> {
        match (one.file().distance(other.file()), one.rank().distance(other.rank())) {
            (0, 2) | (2, 0) => Some(Self::Direct),
            (2, 2) => Some(Self::Diagonal),
            (0, 4 | 6) | (4 | 6, 0) => Some(Self::Distant),
            (4, 4) | (6, 6) => Some(Self::DistantDiagonal),
            _ => None,
        }
    }

    /// The opposition in `position`, and who has it: the side that is not to move.
    pub fn of(position: &Chess) -> Option<(Self, Color)> {
        let [one, other] = Color::ALL.map(|color| king(position, color).square);
        Some((Self::between(one, other)?, !position.turn()))
    }

    /// "direct", "diagonal" and so on.
    pub fn name(self) -> &'static str {
        match self {
            Self::Direct => "direct",
            Self::Diagonal => "diagonal",
            Self::Distant => "distant",
            Self::DistantDiagonal => "distant diagonal",
        }
    }
}
