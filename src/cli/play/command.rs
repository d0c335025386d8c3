//! What the player can type.

use shakmaty::Square;

use crate::rules::words::excerpt;

pub const HELP: &str = "\
Type a move, like e4, Nf3, g1f3, O-O or e8=Q, or one of these:
  hint        a good move
  moves [e2]  the legal moves, or those of one piece
  undo        take back your last move
  board       draw the board again
  flip        turn the board round
  fen         the position as a FEN
  draw [Nf3]  claim a draw, or else offer one; with a move, after that move
  resign      give up the game
  quit        leave the game unfinished";

pub const TOUCH_HELP: &str = "\
Touch-move is on, so there is no undo, and a second illegal move loses:
  touch e2    touch a piece: it must then move, or be captured, if it can
  j'adoube    (or adjust) said first, makes the next touch free";

#[derive(Debug, PartialEq, Eq)]
pub enum Command<'a> {
    Move(&'a str),
    Help,
    Hint,
    Moves(Option<Square>),
    Undo,
    Board,
    Flip,
    Fen,
    /// With the move that the player means to make.
    Draw(Option<&'a str>),
    Resign,
    Quit,
    Touch(Vec<Square>),
    Adjust(Vec<Square>),
}

impl<'a> Command<'a> {
    /// Anything that is not a command is taken for a move. The error is for the player to read.
    pub fn parse(line: &'a str) -> Result<Self, String> {
        let line = line.trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let word = word.to_lowercase().replace(['\'', '’', '`', '!'], "");
        Ok(match (word.as_str(), rest.trim()) {
            ("help" | "h" | "?", _) => Self::Help,
            ("hint", "") => Self::Hint,
            ("moves", "") => Self::Moves(None),
            ("moves", text) => Self::Moves(Some(square(text)?)),
            ("undo" | "takeback", "") => Self::Undo,
            ("board", "") => Self::Board,
            ("flip", "") => Self::Flip,
            ("fen", "") => Self::Fen,
            ("draw", text) => Self::Draw((!text.is_empty()).then_some(text)),
            ("resign", "") => Self::Resign,
            ("quit" | "exit" | "q", "") => Self::Quit,
            ("touch", "") => return Err("Say which square to touch, like: touch e2".into()),
            ("touch", text) => Self::Touch(squares(text)?),
            ("jadoube" | "adjust", text) => Self::Adjust(squares(text)?),
            _ => Self::Move(without_number(line)),
        })
    }
}

/// Drops the `12.` or `12...` of a move copied from a book.
fn without_number(text: &str) -> &str {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.starts_with(['.', '…']) { rest.trim_start_matches(['.', '…', ' ']) } else { text }
}

fn square(text: &str) -> Result<Square, String> {
    let square = text.to_ascii_lowercase().parse();
    square.map_err(|_| format!("'{}' is not a square: they run from a1 to h8.", excerpt(text)))
}

fn squares(text: &str) -> Result<Vec<Square>, String> {
    text.split_whitespace().map(square).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_ignore_case_and_spacing() {
        for (line, command) in [
            (" MOVES\tE2 ", Command::Moves(Some(Square::E2))),
            ("J’adoube!", Command::Adjust(Vec::new())),
            ("touch e1 h1", Command::Touch(vec![Square::E1, Square::H1])),
            ("draw Ng1", Command::Draw(Some("Ng1"))),
            ("12... Nf6", Command::Move("Nf6")),
            ("0-0", Command::Move("0-0")),
            ("e2 e4", Command::Move("e2 e4")),
        ] {
            assert_eq!(Command::parse(line), Ok(command));
        }
        assert!(Command::parse("moves e9").is_err());
    }
}
