//! Polyglot books, through UCI.

use std::fs;

use jadoube::Game;
use tempfile::TempDir;

use crate::common::{ERROR, Reply, Uci, data, number};

const START: u64 = 0x463b_9618_1691_fc9c;
const E2E4: u16 = 0x031c;

/// An engine whose book has these keys and moves, in a folder with an awkward name.
fn engine_with(entries: &[(u64, u16)]) -> (Uci, TempDir) {
    let folder = tempfile::Builder::new().prefix("répertoire; 本 ").tempdir().unwrap();
    let path = folder.path().join("my book.bin");
    let mut entries = entries.to_vec();
    entries.sort_unstable();
    let encode = |(key, packed)| u128::from(key) << 64 | u128::from(packed) << 48 | 1 << 32;
    let bytes: Vec<u8> = entries.into_iter().map(encode).flat_map(u128::to_be_bytes).collect();
    fs::write(&path, bytes).unwrap();

    let mut engine = Uci::start();
    engine.set("OwnBook", true);
    engine.set("BookFile", path.display());
    (engine, folder)
}

/// The book's move, or `None` if the engine searched.
fn book_move(engine: &mut Uci, position: &str) -> Option<String> {
    let reply = engine.search(position, "depth 5");
    (!was_searched(&reply)).then_some(reply.best)
}

fn was_searched(reply: &Reply) -> bool {
    reply.number("depth").unwrap() >= 5
}

#[test]
fn king_takes_rook_is_castling_only_for_a_king() {
    let (mut engine, _folder) =
        engine_with(&[(0xe89e_f213_9da5_825b, 0x0100), (0x0f7e_7471_7dc9_0388, 0x0100)]);
    let (rook, king) =
        ("fen 6k1/8/8/8/8/8/8/4R1K1 w - - 0 1", "fen 4k3/8/8/8/8/8/8/R3K3 w Q - 0 1");
    assert_eq!(book_move(&mut engine, rook).unwrap(), "e1a1");
    assert_eq!(book_move(&mut engine, king).unwrap(), "e1c1");
    engine.set("UCI_Chess960", true);
    assert_eq!(book_move(&mut engine, king).unwrap(), "e1a1");
}

#[test]
fn keys_count_en_passant_only_beside_a_pawn() {
    let (mut engine, _folder) =
        engine_with(&[(0x22a4_8b5a_8e47_ff78, 0x092d), (0x823c_9b50_fd11_4196, 0x0c28)]);
    assert_eq!(book_move(&mut engine, "startpos moves e2e4 d7d5 e4e5 f7f5").unwrap(), "e5f6");
    assert_eq!(book_move(&mut engine, "startpos moves e2e4").unwrap(), "a7a6");
}

#[test]
fn an_open_ended_search_ignores_the_book() {
    let (mut engine, _folder) = engine_with(&[(START, E2E4)]);
    assert_eq!(book_move(&mut engine, "startpos").unwrap(), "e2e4");
    for go in ["go infinite", "go ponder infinite"] {
        engine.send(&format!("position startpos\n{go}"));
        while number(engine.expect("info depth").last().unwrap(), "depth") < Some(5) {}
        engine.sync("");
        engine.send("stop");
        assert!(was_searched(&engine.reply()));
    }
}

#[test]
fn the_book_is_not_followed_into_a_third_repetition() {
    let (mut engine, _folder) = engine_with(&[(0x1dd5_a2ed_bb6b_bd0a, 0x0b7e)]);
    let once = "startpos moves g1f3 g8f6 f3g1";
    assert_eq!(book_move(&mut engine, once).unwrap(), "f6g8");
    assert_eq!(book_move(&mut engine, &format!("{once} f6g8 g1f3 g8f6 f3g1")), None);
}

#[test]
fn the_book_obeys_its_options_and_searchmoves() {
    let (mut engine, _folder) = engine_with(&[(START, E2E4), (0x823c_9b50_fd11_4196, 0x0c28)]);
    assert_eq!(engine.search("startpos", "depth 5 searchmoves a2a3").best, "a2a3");
    engine.set("BookDepth", 1);
    assert_eq!(book_move(&mut engine, "startpos").unwrap(), "e2e4");
    assert_eq!(book_move(&mut engine, "startpos moves e2e4"), None);
    engine.set("OwnBook", false);
    assert_eq!(book_move(&mut engine, "startpos"), None);
}

#[test]
fn a_book_that_fails_in_use_is_named_and_play_goes_on() {
    let (mut engine, folder) = engine_with(&[(START, E2E4)]);
    let path = folder.path().join("my book.bin");
    fs::write(&path, b"cut").unwrap();
    let reply = engine.search("startpos", "depth 5");
    assert!(was_searched(&reply));
    assert!(matches!(reply.errors()[..], [error] if error.contains("my book.bin")), "{reply:?}");

    let said = engine.sync("setoption name BookFile value absent.bin");
    assert!(matches!(&said[..], [line] if line.starts_with(ERROR) && line.contains("absent.bin")));
}

#[test]
#[ignore = "needs the books in JADOUBE_TEST_DATA"]
fn published_books_open_a_game() {
    for name in ["performance.bin", "small.bin"] {
        let mut engine = Uci::start();
        engine.set("BookFile", data("books").join(name).display());
        engine.set("OwnBook", true);
        let mut game = Game::new();
        for _ in 0..2 {
            let best = book_move(&mut engine, &format!("fen {}", game.fen())).unwrap();
            game.play_uci(&best).unwrap();
        }
    }
}
