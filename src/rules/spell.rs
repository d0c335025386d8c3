//! Writing moves in standard algebraic notation.

use shakmaty::san::San;
use shakmaty::{Chess, Move, Position};

use super::fits_move_list;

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

/// A line of UCI moves in SAN, as far as they are legal.
pub fn san_line(position: &Chess, moves: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let mut position = position.clone();
    let mut spell = |text: &str| {
        let m = fits_move_list(&position).then(|| super::read_uci_move(&position, text))?.ok()?;
        let spelled = san(&position, m);
        position.play_unchecked(m);
        Some(spelled)
    };
    moves.into_iter().map_while(|text| spell(text.as_ref())).collect()
}
