//! Writing moves in standard algebraic notation.

use shakmaty::san::San;
use shakmaty::{Chess, Move, Position};

/// A legal move in SAN, with `+` or `#`.
pub fn san(position: &Chess, m: Move) -> String {
    let mut text = San::from_move(position, m).to_string();
    let mut after = position.clone();
    after.play_unchecked(m);
    // Not `SanPlus`: it lists every reply, which can overflow. The replies to a check are few.
    if after.is_check() {
        text.push(if after.is_checkmate() { '#' } else { '+' });
    }
    text
}
