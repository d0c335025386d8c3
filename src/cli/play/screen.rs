//! The player's terminal, or a pair of pipes.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::thread;
use std::time::Instant;

use crossbeam_channel::{Receiver, RecvTimeoutError};
use shakmaty::{Bitboard, Color, Position};

use crate::cli::diagram::Style;
use crate::cli::prose;
use crate::rules::Game;
use crate::rules::words::excerpt;
use crate::uci::input::{self, InputLine};

/// What came of asking the player.
pub enum Typed {
    Line(String),
    TooLate,
    EndOfInput,
}

pub struct Screen {
    /// The side at the bottom of the board.
    pub view: Color,
    style: Style,
    /// Read on a thread, so that a flag can fall while the player thinks.
    input: Receiver<InputLine>,
}

impl Screen {
    pub fn new(view: Color) -> io::Result<Self> {
        let (sender, input) = crossbeam_channel::bounded(0);
        let read = move || input::lines(io::stdin().lock()).try_for_each(|line| sender.send(line));
        thread::Builder::new().name("input".into()).spawn(read)?;
        Ok(Self { view, style: Style::detect(), input })
    }

    /// Whether a person sits at it. What is typed then already appears in the output.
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

    /// Shows `prompt` and waits for a line, until `deadline` at the latest.
    pub fn ask(&self, prompt: &str, deadline: Option<Instant>) -> io::Result<Typed> {
        write!(io::stdout(), "{prompt}")?;
        io::stdout().flush()?;
        let received = match deadline {
            Some(deadline) => self.input.recv_deadline(deadline),
            None => self.input.recv().map_err(RecvTimeoutError::from),
        };
        match &received {
            Ok(_) if Self::is_terminal() => {}
            Ok(line) => self.say(excerpt(&line.text))?,
            Err(_) => self.say("")?,
        }
        Ok(match received {
            _ if deadline.is_some_and(|deadline| Instant::now() >= deadline) => Typed::TooLate,
            Ok(line) if line.too_long => Typed::Line(excerpt(&line.text)),
            Ok(line) => Typed::Line(line.text),
            Err(RecvTimeoutError::Timeout) => Typed::TooLate,
            Err(RecvTimeoutError::Disconnected) => Typed::EndOfInput,
        })
    }
}
