//! Counting move sequences.

use shakmaty::Position;

use crate::board::{self, Board};
use crate::cpu::{Level, SCALAR};
use crate::rules::{Game, Move};

/// The deepest count. One this deep would never finish in any but a nearly forced position.
pub const MAX_PERFT_DEPTH: u32 = 64;

/// A count this deep takes a moment at most, and is not interrupted.
const BRIEF: u32 = 4;

/// The number of legal move sequences of `depth` plies from the game's position, or `None` if
/// `depth` is over 64.
///
/// ```
/// assert_eq!(jadoube::perft(&jadoube::Game::new(), 3), Some(8902));
/// ```
pub fn perft(game: &Game, depth: u32) -> Option<u64> {
    let board = Board::from_position(game.position());
    (depth <= MAX_PERFT_DEPTH).then(|| board::perft(Level::current(), &board, depth))
}

/// The count for each first move in turn; `None` for those cut short by `stopped`.
pub fn divide(
    game: &Game,
    depth: u32,
    stopped: &dyn Fn() -> bool,
) -> impl Iterator<Item = (Move, Option<u64>)> {
    let board = Board::from_position(game.position());
    let notation = game.position().castles().mode();
    let moves = board.legal_moves(SCALAR).into_iter().filter(move |_| depth > 0);
    moves.map(move |mv| {
        (
            Move::new(board.to_shakmaty_move(mv), notation),
            count(&board.play(SCALAR, mv), depth - 1, stopped),
        )
    })
}

fn count(board: &Board, depth: u32, stopped: &dyn Fn() -> bool) -> Option<u64> {
    if depth <= BRIEF {
        return Some(board::perft(Level::current(), board, depth));
    }
    let after = |mv| (!stopped()).then(|| count(&board.play(SCALAR, mv), depth - 1, stopped))?;
    board.legal_moves(SCALAR).into_iter().map(after).sum()
}
