//! The English names of pieces, sides and lists of them.

use std::fmt;

use shakmaty::{Board, CastlingSide, Color, Piece, Role, Square};

/// A piece and where it stands. Displays as "the bishop on a5".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Man {
    /// Its colour and kind.
    pub piece: Piece,
    /// Where it stands.
    pub square: Square,
}

impl Man {
    /// What stands on `square`.
    pub fn at(board: &Board, square: Square) -> Option<Self> {
        board.piece_at(square).map(|piece| Self { piece, square })
    }

    /// What stands on each of `squares`.
    pub fn all(board: &Board, squares: impl IntoIterator<Item = Square>) -> Vec<Self> {
        squares.into_iter().filter_map(|square| Self::at(board, square)).collect()
    }
}

impl fmt::Display for Man {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} on {}", role_name(self.piece.role), self.square)
    }
}

/// "pawn", "knight" and so on.
pub fn role_name(role: Role) -> &'static str {
    match role {
        Role::Pawn => "pawn",
        Role::Knight => "knight",
        Role::Bishop => "bishop",
        Role::Rook => "rook",
        Role::Queen => "queen",
        Role::King => "king",
    }
}

/// "White" or "Black".
pub fn player_name(color: Color) -> &'static str {
    color.fold_wb("White", "Black")
}

/// "kingside" or "queenside".
pub fn wing_name(side: CastlingSide) -> &'static str {
    if side.is_king_side() { "kingside" } else { "queenside" }
}

/// "a", "a and b", or "a, b and c", with `conjunction` before the last item.
pub fn list(items: impl IntoIterator<Item = impl ToString>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
        None => String::new(),
    }
}

/// The start of a user's text, safe to repeat on one line of a terminal or a protocol.
pub fn excerpt(text: &str) -> String {
    const LENGTH: usize = 32;
    let breaks_line = |c: char| c.is_control() || c.is_whitespace();
    let mut chars = text.trim().chars().map(|c| if breaks_line(c) { ' ' } else { c });
    let start: String = chars.by_ref().take(LENGTH).collect();
    if chars.next().is_some() { start + "..." } else { start }
}
