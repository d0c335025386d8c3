//! A position as a person gives it in an argument.

use super::{Error, Result};
use crate::rules::words::excerpt;
use crate::rules::{Game, MoveError};

/// A FEN, or else moves from the start. Only a FEN has a slash, but for the result of a draw.
pub fn read_position(text: &str, chess960: bool) -> Result<Game> {
    let is_move = |word: &&str| !["startpos", "moves", "*", "1-0", "0-1", "1/2-1/2"].contains(word);
    let words: Vec<&str> = text.split_whitespace().filter(is_move).collect();
    let as_fen = Game::from_typed_fen(text, chess960);
    if as_fen.is_ok() || text.trim().is_empty() || words.iter().any(|word| word.contains('/')) {
        return Ok(as_fen?);
    }
    let mut game = Game::from_fen(&Game::new().fen(), chess960)?;
    for word in words.into_iter().map(without_number).filter(|word| !word.is_empty()) {
        let (side, number) = (game.turn(), game.plies() / 2 + 1);
        game.play(word).map_err(|error| match error {
            MoveError::Unreadable(_) if game.plies() == 0 => {
                Error::new(format_args!("'{}' is neither a FEN nor moves", excerpt(text)))
            }
            _ => Error::new(format_args!("{side}'s move {number}: {error}")),
        })?;
    }
    Ok(game)
}

/// Drops the `12.` or `12...` of a move copied from a book.
pub fn without_number(text: &str) -> &str {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.starts_with(['.', '…']) { rest.trim_start_matches(['.', '…', ' ']) } else { text }
}
