//! Files that earlier versions wrote, which every later one must open. Never write them again.
//!
//! | File | Written by |
//! |---|---|
//! | `network-1.nnue` | Commit 2f762c4: eight neurons of its network, in two king buckets |
//! | `network-2.nnue` | 0.1.0: the same weights, saved by `lab fit-wdl` |
//! | `network-3.gz` | Commit 8a0b14b: `lab fit-relations` on `network-2.nnue`, then gzip |
//! | `network-3-set-2.gz` | Commit 54c2af6: the same, with input set 2 |
//! | `hash-1.gz` | 0.1.0: `Save Hash` with 1 MiB after `go depth 7` from the start, then gzip |
//! | `games-1.games` | 0.1.0: `lab play`, with the first network |

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jadoube::internal::board::Board;
use jadoube::internal::cpu::SCALAR;
use jadoube::internal::eval::{Evaluator, Network, Weights};
use jadoube::internal::search::{Bound, SavedTable, TranspositionTable};
use jadoube::{Engine, Game, Limits};
use shakmaty::CastlingMode;
use shakmaty::fen::Fen;
use tempfile::NamedTempFile;

/// The name by which games and saved tables know the two networks.
const CHECKSUM: u32 = 2_116_792_204;

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(name)
}

fn unpacked(name: &str) -> NamedTempFile {
    let mut unpacked = NamedTempFile::new().unwrap();
    let mut packed = flate2::read::GzDecoder::new(File::open(file(name)).unwrap());
    io::copy(&mut packed, &mut unpacked).unwrap();
    unpacked
}

fn board(fen: &str) -> Board {
    let position = fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard);
    Board::from_position(&position.unwrap())
}

#[test]
fn networks_of_versions_1_and_2_evaluate_as_they_did() {
    for (name, half_won) in [("network-1.nnue", [295, 88]), ("network-2.nnue", [242, 256])] {
        Engine::new().unwrap().set_option("EvalFile", file(name).to_str().unwrap()).unwrap();
        assert_eq!(Weights::load(&file(name)).unwrap().wdl.half_won, half_won);
        let network = Arc::new(Network::load(&file(name)).unwrap());
        assert_eq!(network.checksum(), CHECKSUM);
        // Worked out from the file by the network's definition, in floating point.
        for (fen, expected) in [
            ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 8.01),
            ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 2.84),
            ("6k1/5pp1/8/8/2Q5/8/1K6/8 b - - 0 1", -382.47),
        ] {
            let mut evaluator = Evaluator::new(Arc::clone(&network));
            evaluator.reset(SCALAR, &board(fen));
            let score = f64::from(evaluator.evaluate(SCALAR, &board(fen)));
            assert!((score - expected).abs() < 1.0, "{name} gives {score} for {fen}");
        }
    }
}

/// The scores of all positions so many `plies` on, added up.
fn total_score(evaluator: &mut Evaluator, board: &Board, plies: u32) -> i32 {
    if plies == 0 {
        evaluator.reset(SCALAR, board);
        return evaluator.evaluate(SCALAR, board);
    }
    let after = |mv| total_score(evaluator, &board.play(SCALAR, mv), plies - 1);
    board.legal_moves(SCALAR).into_iter().map(after).sum()
}

#[test]
fn networks_of_version_3_evaluate_as_they_did() {
    // What the commit that wrote each one gave.
    for (name, expected) in [
        ("network-3.gz", (924_380_562, [-7_238_113, -549_843, 72_131])),
        ("network-3-set-2.gz", (1_848_364_772, [8_168_342, -639_233, 73_328])),
    ] {
        let network = Arc::new(Network::load(unpacked(name).path()).unwrap());
        let checksum = network.checksum();
        let mut evaluator = Evaluator::new(network);
        // So many positions that a change to any of the relation network's questions shows.
        let totals = [
            "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
            "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1",
            "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
        ]
        .map(|fen| total_score(&mut evaluator, &board(fen), 3));
        assert_eq!((checksum, totals), expected, "{name}");
    }
}

#[test]
fn a_saved_table_of_version_1_keeps_its_entries() {
    const ITS_NETWORK: u32 = 3_498_609_748;
    let unpacked = unpacked("hash-1.gz");
    let mut engine = Engine::new().unwrap();
    engine.set_option("HashFile", unpacked.path().to_str().unwrap()).unwrap();
    engine.set_option("Load Hash", "").unwrap();

    for mebibytes in [1, 3] {
        let table = TranspositionTable::new(mebibytes).unwrap();
        SavedTable::open(unpacked.path()).unwrap().pour_into(&table, ITS_NETWORK).unwrap();
        let root = table.probe(Board::startpos().key()).unwrap();
        assert_eq!((root.mv.to_uci(false), root.bound), ("d2d4".into(), Bound::Exact));
        assert_eq!((root.depth, root.score, root.eval), (7, 20, 39));
    }
}

#[test]
fn a_search_resumes_from_a_saved_table_of_version_1_at_any_halfmove_clock() {
    let unpacked = unpacked("hash-1.gz");
    // Its keys have no clock in them, so it is also the table of these searches.
    for clock in [0, 14, 40] {
        let fen = format!("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - {clock} 30");
        let mut engine = Engine::new().unwrap();
        engine.set_option("HashFile", unpacked.path().to_str().unwrap()).unwrap();
        engine.set_option("Load Hash", "").unwrap();
        let info =
            engine.search(&Game::from_fen(&fen, false).unwrap(), &Limits::new().depth(7)).info;
        assert_eq!((info.nodes, info.lines[0].pv[0].to_string()), (0, "d2d4".into()), "{clock}");
    }

    let (table, start) = (TranspositionTable::new(1).unwrap(), Board::startpos());
    SavedTable::open(unpacked.path()).unwrap().pour_into(&table, 0).unwrap();
    let late = board("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 40 30");
    let replies = |board: &Board| -> Vec<_> {
        let after = |mv| table.probe(board.play(SCALAR, mv).tt_key()).map(|it| (it.mv, it.score));
        board.legal_moves(SCALAR).into_iter().map(after).collect()
    };
    assert_ne!(replies(&late), replies(&start));
    table.rekey(&late);
    assert_eq!(replies(&late), replies(&start));
}

#[test]
#[cfg(feature = "lab")]
fn games_of_version_1_keep_their_moves_and_scores() {
    let file = jadoube::internal::lab::GameFile::open(&file("games-1.games")).unwrap();
    let mut games = Vec::new();
    let unread = file.read(|game| games.push(game)).unwrap();
    assert_eq!((file.network, unread), (CHECKSUM, 0));

    let sizes = games.iter().map(|it| (it.result, it.nodes, it.moves.len(), it.scored_positions()));
    assert!(sizes.eq([(1, 6243, 51, 16), (1, 16_981, 116, 46)]));
    let start = board("r2qkbnr/ppp1pppp/4N3/2np1b2/1P6/7P/P1PPPPP1/RNBQKB1R b KQkq - 4 1");
    assert_eq!(games[0].start.key(), start.key());
    let first = games[0].moves.iter().take(2).map(|it| (it.mv.to_uci(false), it.score));
    assert!(first.eq([("c5d3".into(), Some(-7)), ("e2d3".into(), None)]));
    for game in games {
        game.moves.iter().fold(game.start, |board, played| {
            assert!(board.is_legal(SCALAR, played.mv));
            board.play(SCALAR, played.mv)
        });
    }
}
