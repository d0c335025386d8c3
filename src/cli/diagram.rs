//! The board as people see it: coloured on a terminal, plain text elsewhere.

use anstyle::Ansi256Color;
use shakmaty::{Bitboard, Chess, Color, File, Piece, Position, Rank, Square};

use super::terminal;

/// How boards are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Letters, with capitals for White and brackets around marked squares.
    Plain,
    /// Letters on coloured squares.
    Letters,
    /// Chess symbols on coloured squares.
    Figurines,
}

impl Style {
    /// The best that standard output can show.
    pub fn detect() -> Self {
        let locale =
            ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().filter_map(|v| std::env::var(v).ok());
        let is_utf8 = match locale.into_iter().find(|name| !name.is_empty()) {
            Some(name) => name.to_ascii_lowercase().contains("utf"),
            None => cfg!(windows),
        };
        match (terminal::colour(), is_utf8) {
            (false, _) => Self::Plain,
            (true, false) => Self::Letters,
            (true, true) => Self::Figurines,
        }
    }

    /// The nine lines of a diagram, as the player of `view` sees it, with `marked` standing out.
    pub fn draw(self, position: &Chess, view: Color, marked: Bitboard) -> Vec<String> {
        let (mut files, mut ranks) = (File::ALL, Rank::ALL);
        if view.is_white() {
            ranks.reverse()
        } else {
            files.reverse()
        }
        let row = |rank: Rank| {
            let squares = files.map(|file| Square::from_coords(file, rank));
            let cells = squares.map(|square| self.cell(position, square, marked.contains(square)));
            format!(" {rank} {}", cells.concat().trim_end())
        };
        let letters = format!("    {}", files.map(|file| file.to_string()).join("  "));
        ranks.into_iter().map(row).chain([letters]).collect()
    }

    fn cell(self, position: &Chess, square: Square, is_marked: bool) -> String {
        let piece = position.board().piece_at(square);
        if self == Self::Plain {
            let letter = piece.map_or('.', Piece::char);
            return if is_marked { format!("[{letter}]") } else { format!(" {letter} ") };
        }
        // Colours of the 256-colour palette: red, two yellows, and two shades of wood.
        let in_check = piece == Some(position.turn().king()) && position.is_check();
        let paper = match (in_check, is_marked, square.is_light()) {
            (true, ..) => 203,
            (_, true, true) => 228,
            (_, true, false) => 184,
            (_, false, true) => 223,
            (_, false, false) => 173,
        };
        let symbol = piece.map_or(" ", |piece| self.symbol(piece));
        let ink_on_paper = Ansi256Color(16).on(Ansi256Color(paper));
        format!("{ink_on_paper} {symbol} {ink_on_paper:#}")
    }

    fn symbol(self, piece: Piece) -> &'static str {
        let symbols = match (self, piece.color) {
            (Self::Figurines, Color::White) => ["♙", "♘", "♗", "♖", "♕", "♔"],
            // The selector keeps the black pawn from being drawn as a wide emoji.
            (Self::Figurines, Color::Black) => ["♟\u{fe0e}", "♞", "♝", "♜", "♛", "♚"],
            (_, Color::White) => ["P", "N", "B", "R", "Q", "K"],
            (_, Color::Black) => ["p", "n", "b", "r", "q", "k"],
        };
        symbols[usize::from(piece.role) - 1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_player_has_a_light_square_at_the_right() {
        for (view, rook) in [(Color::White, "♖"), (Color::Black, "♜")] {
            let lines = Style::Figurines.draw(&Chess::new(), view, Bitboard::EMPTY);
            assert!(lines[7].ends_with(&format!("48;5;223m {rook} \x1b[0m")), "{:?}", lines[7]);
        }
    }

    #[test]
    fn plain_text_shows_marks_and_coordinates() {
        let lines = Style::Plain.draw(&Chess::new(), Color::Black, Square::E8.into());
        assert_eq!(lines[7..], [" 8  r  n  b [k] q  b  n  r", "    h  g  f  e  d  c  b  a"]);
    }
}
