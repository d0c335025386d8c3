//! `d` and `eval`, in the form that scripts know from other engines.

use shakmaty::{File, Position, Rank, Square};

use crate::engine::{self, Engine};
use crate::rules::{Game, Side};

pub fn board(game: &Game) -> Vec<String> {
    let position = game.position();
    let row = |rank: Rank| {
        let pieces =
            File::ALL.map(|file| position.board().piece_at(Square::from_coords(file, rank)));
        let letters = pieces.map(|piece| piece.map_or('.', |piece| piece.char()).to_string());
        format!("{rank} | {}", letters.join(" "))
    };
    let checkers: String = position.checkers().into_iter().map(|at| format!(" {at}")).collect();
    let facts = [
        "- + ---------------".to_owned(),
        "# | a b c d e f g h".to_owned(),
        format!("Fen: {}", game.fen()),
        format!("Key: {:016X}", engine::key(game)),
        format!("Checkers:{checkers}"),
    ];
    Rank::ALL.into_iter().rev().map(row).chain(facts).collect()
}

pub fn evaluation(engine: &Engine, game: &Game) -> Vec<String> {
    vec![match engine.evaluate(game) {
        Some(centipawns) => {
            let for_white = if game.turn() == Side::White { centipawns } else { -centipawns };
            format!("Final evaluation {:+.2} (white side)", f64::from(for_white) / 100.0)
        }
        None => "Final evaluation: none (in check)".to_owned(),
    }]
}
