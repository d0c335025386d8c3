//! The real binary, spoken to as GUIs, scripts and people do.

#[path = "../common/mod.rs"]
mod common;

mod command_line;
mod genfens;
mod hash_file;
mod input;
#[cfg(feature = "lab")]
mod lab;
#[cfg(feature = "lab")]
mod lab_import;
#[cfg(feature = "lab")]
mod lab_levels;
mod library;
mod protocol;
mod strength;
mod typed_library;

const MIDDLEGAME: &str = "startpos moves d2d4 g8f6 c2c4 e7e6 g1f3 b7b6 g2g3 c8b7 f1g2 f8e7";
/// Only `a1a8` mates.
const BACK_RANK: &str = "fen 6k1/5ppp/8/8/8/8/7P/R3K3 w - - 0 1";
const CHECKMATED: &str = "fen R5k1/5ppp/8/8/8/8/7P/4K3 b - - 0 1";

fn assert_sound(position: &str, reply: &common::Reply) {
    reply.assert_sound(&common::game(position, false));
}
