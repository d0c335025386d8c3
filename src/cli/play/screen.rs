//! What the player sees, on a terminal or through a pipe.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use shakmaty::{Bitboard, Color, Position};

use crate::cli::diagram::Style;
use crate::cli::prose;
use crate::rules::Game;

pub struct Screen {
    /// The side at the bottom of the board.
    pub view: Color,
    style: Style,
}

impl Screen {
    pub fn new(view: Color) -> Self {
        Self { view, style: Style::detect() }
    }

    /// Whether a person sits at it.
    pub fn is_terminal() -> bool {
        io::stdin().is_terminal() && io::stdout().is_terminal()
    }

    /// Prints sentences.
    pub fn say(&self, text: impl Display) -> io::Result<()> {
        self.print(prose::fit(&text.to_string()))
    }

    /// Prints what must keep its lines: a board, a FEN or PGN.
    pub fn print(&self, text: impl Display) -> io::Result<()> {
        writeln!(io::stdout(), "{text}")
    }

    /// On a terminal, shows that the engine is busy, until the next line takes that place.
    pub fn thinking(&self) -> io::Result<()> {
        if Self::is_terminal() {
            write!(io::stdout(), "Thinking...\r")?;
        }
        io::stdout().flush()
    }

    /// Draws the board with the last move marked, and `label` of each side next to its pieces.
    pub fn board(&self, game: &Game, label: impl Fn(Color) -> String) -> io::Result<()> {
        let last = game.moves().last().copied().flatten();
        let marked: Bitboard = match last.map(|m| (m, m.castling_side())) {
            Some((m, Some(side))) => {
                let color = !game.position().turn();
                m.from().into_iter().chain([side.king_to(color), side.rook_to(color)]).collect()
            }
            Some((m, None)) => m.from().into_iter().chain([m.to()]).collect(),
            None => Bitboard::EMPTY,
        };
        let lines = self.style.draw(game.position(), self.view, marked).join("\n");
        self.print(format_args!("\n    {}\n{lines}\n    {}\n", label(!self.view), label(self.view)))
    }
}
