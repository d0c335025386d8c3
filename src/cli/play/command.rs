//! What the player can type.

use shakmaty::Square;

use crate::cli::position::without_number;
use crate::coach::play::Order;
use crate::rules::words::excerpt;

pub const HELP: &str = "\
Type a move, like e4, Nf3, g1f3, O-O or e8=Q, or one of these:
  hint        a good move, and its point
  why         how good the last moves were, and why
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

/// An order for the game, or one that concerns only the screen.
#[derive(Debug, PartialEq, Eq)]
pub enum Input<'a> {
    Order(Order<'a>),
    Help,
    Board,
    Flip,
    Fen,
}

impl<'a> Input<'a> {
    /// Anything that is not a command is taken for a move. `is_asked` says that taking a move back
    /// is on offer. The error is for the player to read.
    pub fn parse(line: &'a str, is_asked: bool) -> Result<Self, String> {
        let line = line.trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let word = word.to_lowercase().replace(['\'', '’', '`', '!'], "");
        Ok(Self::Order(match (word.as_str(), rest.trim()) {
            ("help" | "h" | "?", _) => return Ok(Self::Help),
            ("board", "") => return Ok(Self::Board),
            ("flip", "") => return Ok(Self::Flip),
            ("fen", "") => return Ok(Self::Fen),
            _ if is_asked && is_yes(line) => Order::Undo,
            ("n" | "no", "") if is_asked => Order::Keep,
            ("hint", "") => Order::Hint,
            ("why" | "why?", "") => Order::Why,
            ("moves", "") => Order::Moves(None),
            ("moves", text) => Order::Moves(Some(square(text)?)),
            ("undo" | "takeback", "") => Order::Undo,
            ("draw", text) => Order::Draw((!text.is_empty()).then_some(text)),
            ("resign", "") => Order::Resign,
            ("quit" | "exit" | "q", "") => Order::Quit,
            ("touch", "") => return Err("Say which square to touch, like: touch e2".into()),
            ("touch", text) => Order::Touch(squares(text)?),
            ("jadoube" | "adjust", text) => Order::Adjust(squares(text)?),
            _ => Order::Move(without_number(line)),
        }))
    }
}

pub fn is_yes(line: &str) -> bool {
    matches!(&*line.trim().to_lowercase(), "y" | "yes")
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
        for (line, order) in [
            (" MOVES\tE2 ", Order::Moves(Some(Square::E2))),
            ("J’adoube!", Order::Adjust(Vec::new())),
            ("touch e1 h1", Order::Touch(vec![Square::E1, Square::H1])),
            ("draw Ng1", Order::Draw(Some("Ng1"))),
            ("12... Nf6", Order::Move("Nf6")),
            ("0-0", Order::Move("0-0")),
            ("e2 e4", Order::Move("e2 e4")),
        ] {
            assert_eq!(Input::parse(line, false), Ok(Input::Order(order)));
        }
        assert!(Input::parse("moves e9", false).is_err());
    }
}
