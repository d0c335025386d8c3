//! `d` and `eval`, in the form that scripts know from other engines.

use shakmaty::{File, Position, Rank, Square};

use crate::engine::Engine;
use crate::rules::{Game, Side};
use crate::tools;

pub fn board(game: &Game) -> impl Iterator<Item = String> {
    let position = game.position();
    let row = |rank: Rank| {
        let piece = |file| position.board().piece_at(Square::from_coords(file, rank));
        let letters = File::ALL.map(|file| piece(file).map_or('.', |it| it.char()).to_string());
        format!("{rank} | {}", letters.join(" "))
    };
    let checkers: String = position.checkers().into_iter().map(|at| format!(" {at}")).collect();
    Rank::ALL.into_iter().rev().map(row).chain([
        "- + ---------------".to_owned(),
        "# | a b c d e f g h".to_owned(),
        format!("Fen: {}", game.fen()),
        format!("Key: {:016X}", tools::key(game)),
        format!("Checkers:{checkers}"),
    ])
}

pub fn evaluation(engine: &Engine, game: &Game) -> String {
    let sign = if game.turn() == Side::White { 1 } else { -1 };
    match tools::evaluate(engine, game) {
        Some(cp) => format!("Final evaluation {:+.2} (white side)", f64::from(sign * cp) / 100.0),
        None => "Final evaluation: none (in check)".to_owned(),
    }
}
