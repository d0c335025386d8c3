//! The English names of pieces, sides and lists of them.

use std::fmt;

use shakmaty::{Board, CastlingSide, Color, Piece, Role, Square};

/// A piece and where it stands. Displays as "the bishop on a5".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlacedPiece {
    /// Whose it is.
    pub color: Color,
    /// Its kind.
    pub role: Role,
    /// Where it stands.
    pub square: Square,
}

impl PlacedPiece {
    /// What stands on `square`.
    pub fn at(board: &Board, square: Square) -> Option<Self> {
        board.piece_at(square).map(|Piece { color, role }| Self { color, role, square })
    }

    /// Its colour and kind.
    pub fn piece(self) -> Piece {
        self.role.of(self.color)
    }

    /// What stands on each of `squares`.
    pub fn all(board: &Board, squares: impl IntoIterator<Item = Square>) -> Vec<Self> {
        squares.into_iter().filter_map(|square| Self::at(board, square)).collect()
    }
}

impl fmt::Display for PlacedPiece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} on {}", role_name(self.role), self.square)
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
    let shown = printable(&text.trim().chars().take(LENGTH + 1).collect::<String>());
    let mut chars = shown.chars();
    let start: String = chars.by_ref().take(LENGTH).collect();
    if chars.next().is_some() { start + "..." } else { start }
}

/// A user's text on one line, with the characters that a terminal would obey spelled out: `\u{1b}`.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let turns_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match c {
            _ if c.is_whitespace() => shown.push(' '),
            _ if c.is_control() || turns_text => shown.extend(c.escape_unicode()),
            _ => shown.push(c),
        }
    }
    shown
}
