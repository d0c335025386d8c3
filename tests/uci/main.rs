//! The real binary, spoken to as GUIs, scripts and people do.

#[path = "../common/mod.rs"]
mod common;

mod command_line;
mod hash_file;
mod input;
mod library;
mod protocol;
mod strength;

use jadoube::Game;

const MIDDLEGAME: &str = "startpos moves d2d4 g8f6 c2c4 e7e6 g1f3 b7b6 g2g3 c8b7 f1g2 f8e7";
/// Only `a1a8` mates.
const BACK_RANK: &str = "fen 6k1/5ppp/8/8/8/8/7P/R3K3 w - - 0 1";
const CHECKMATED: &str = "fen R5k1/5ppp/8/8/8/8/7P/4K3 b - - 0 1";

/// The game that `position <position>` sets up.
fn game(position: &str) -> Game {
    let (start, moves) = position.split_once(" moves").unwrap_or((position, ""));
    let fen = start.strip_prefix("fen ");
    let mut game = fen.map_or_else(Game::new, |fen| Game::from_fen(fen, false).unwrap());
    moves.split_whitespace().for_each(|mv| game.play_uci(mv).unwrap());
    game
}

/// Checks what every client relies on: each line is legal and ends with the game, and the answer
/// is the start of the last one.
fn assert_sound(position: &str, reply: &common::Reply) {
    for line in &reply.lines {
        let mut game = game(position);
        for (ply, mv) in common::pv(line).into_iter().enumerate() {
            assert!(ply == 0 || game.claimable_draw().is_none(), "{line} runs past a draw");
            assert!(game.legal_moves().iter().any(|legal| legal == mv), "{mv} in {line}");
            game.play_uci(mv).unwrap();
        }
    }
    let pv = common::pv(reply.final_lines()[0]);
    assert_eq!((pv[0], pv.get(1).copied()), (&*reply.best, reply.ponder.as_deref()));
}
