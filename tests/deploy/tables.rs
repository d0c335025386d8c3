//! Syzygy tables, through UCI.

use std::fs;
use std::path::Path;

use jadoube::{Ending, Game};
use tempfile::TempDir;

use crate::common::{ERROR, Reply, Uci, data, number, pv};

const PAWN_ENDING: &str = "fen 5k2/8/6K1/6P1/8/8/8/8 w - - 0 1";

fn engine_with_all_tables() -> Uci {
    let mut engine = Uci::start();
    engine.set("SyzygyPath", data("syzygy").display());
    engine
}

/// An engine with a faulty set of tables, and the errors that it reported.
fn engine_with(folder: &Path) -> (Uci, Vec<String>) {
    let mut engine = Uci::start();
    let mut said = engine.sync(&format!("setoption name SyzygyPath value {}", folder.display()));
    said.retain(|line| line.starts_with(ERROR));
    (engine, said)
}

fn copy_of_tables(keep: impl Fn(&str) -> bool) -> TempDir {
    let folder = tempfile::Builder::new().prefix("Endspiele für ♔ ").tempdir().unwrap();
    for file in fs::read_dir(data("syzygy")).unwrap().map(Result::unwrap) {
        if keep(file.file_name().to_str().unwrap()) {
            fs::write(folder.path().join(file.file_name()), fs::read(file.path()).unwrap())
                .unwrap();
        }
    }
    folder
}

fn is_win(line: &str) -> bool {
    number(line, "mate") > Some(0) || number(line, "cp") > Some(10_000)
}

fn says_win(reply: &Reply) -> bool {
    is_win(reply.final_lines()[0])
}

/// Plays `fen` out against a defender with all the tables, and says whether the mover mates.
fn converts(engine: &mut Uci, fen: &str, limits: &str) -> bool {
    let mut defender = engine_with_all_tables();
    let mut game = Game::from_fen(fen, false).unwrap();
    let (attacker, mut position) = (game.turn(), format!("fen {fen} moves"));
    while game.outcome().is_none() && game.claimable_draw().is_none() {
        let reply = if game.turn() == attacker {
            engine.search(&position, limits)
        } else {
            defender.search(&position, "depth 6")
        };
        game.play_uci(&reply.best).unwrap();
        position = format!("{position} {}", reply.best);
    }
    game.outcome() == Some(Ending::Checkmate(attacker))
}

#[test]
fn an_absent_folder_gets_one_line_and_play_goes_on() {
    let (mut engine, errors) = engine_with(Path::new("./absent/"));
    assert!(matches!(&errors[..], [error] if error.contains("./absent/")), "{errors:?}");
    let reply = engine.search(PAWN_ENDING, "depth 4");
    assert_eq!((reply.errors().len(), reply.number("tbhits")), (0, Some(0)));
}

#[test]
fn a_folder_that_is_filled_later_is_found_and_nothing_is_said_twice() {
    let folder = tempfile::tempdir().unwrap();
    let (mut engine, errors) = engine_with(folder.path());
    assert_eq!(errors.len(), 1, "{errors:?}");
    let again = format!("setoption name SyzygyPath value {}", folder.path().display());
    assert_eq!(engine.sync(&again), [""; 0]);

    // Until a table is probed, only its name and its size are looked at.
    for piece in "QRBNP".chars() {
        for extension in ["rtbw", "rtbz"] {
            fs::write(folder.path().join(format!("K{piece}vK.{extension}")), [0; 80]).unwrap();
        }
    }
    assert_eq!(engine.sync(&again), ["info string found 10 Syzygy files, for up to 3 pieces"]);
    assert_eq!(engine.sync(&again), [""; 0]);
}

#[test]
#[ignore = "needs the tables in JADOUBE_TEST_DATA"]
fn after_a_repetition_the_engine_makes_progress() {
    let position = format!("{PAWN_ENDING} moves g6f6 f8g8 f6g6 g8f8");
    for limits in ["depth 1", "depth 10"] {
        assert_eq!(engine_with_all_tables().search(&position, limits).best, "g6h7");
    }
}

#[test]
#[ignore = "needs the tables in JADOUBE_TEST_DATA"]
fn a_win_too_long_for_the_counter_is_a_draw() {
    let mut engine = engine_with_all_tables();
    let too_late =
        ["fen 8/8/6k1/3B4/3K4/4N3/8/8 w - - 54 106", "fen 8/4Q3/8/8/8/8/8/k6K w - - 95 1"];
    for position in too_late {
        assert_eq!(engine.search(position, "depth 8").number("cp"), Some(0), "{position}");
    }
    assert!(says_win(&engine.search("fen 8/8/6k1/3B4/3K4/4N3/8/8 w - - 53 106", "depth 8")));
    engine.set("Syzygy50MoveRule", false);
    for position in too_late {
        assert!(says_win(&engine.search(position, "depth 8")), "{position}");
    }
}

#[test]
#[ignore = "needs the tables in JADOUBE_TEST_DATA"]
fn a_damaged_file_is_named_once_and_play_goes_on() {
    let fen = "8/8/8/Q7/3K4/1k6/2r5/8 w - - 0 1";
    // A sound file could have any of these lengths but the first, so only a probe can tell.
    for length in [10_000 - 1, 10_000, 80] {
        let folder = copy_of_tables(|_| true);
        let file = fs::File::options().write(true).open(folder.path().join("KQvKR.rtbw"));
        file.unwrap().set_len(length).unwrap();

        let (mut engine, mut said) = engine_with(folder.path());
        for _ in 0..2 {
            let reply = engine.search(&format!("fen {fen}"), "depth 10");
            Game::from_fen(fen, false).unwrap().play_uci(&reply.best).unwrap();
            said.extend(reply.errors().into_iter().map(str::to_owned));
        }
        assert!(matches!(&said[..], [line] if line.contains("KQvKR.rtbw")), "{length}: {said:?}");
    }
}

#[test]
#[ignore = "needs the tables in JADOUBE_TEST_DATA"]
fn a_file_that_is_spoilt_before_its_first_use_is_named_once() {
    let position = "fen 8/8/8/Q7/3K4/1k6/2r5/8 w - - 0 1";
    for length in [Some(0), Some(10_000), None] {
        let folder = copy_of_tables(|_| true);
        let (mut engine, _) = engine_with(folder.path());
        let path = folder.path().join("KQvKR.rtbw");
        match length {
            Some(length) => fs::write(&path, &fs::read(&path).unwrap()[..length]).unwrap(),
            None => fs::remove_file(path).unwrap(),
        }
        let reply = engine.search(position, "depth 8");
        assert!(matches!(reply.errors()[..], [line] if line.contains("KQvKR.rtbw")), "{reply:?}");
        assert_eq!(engine.search(position, "depth 8").errors(), [""; 0]);
    }
}

#[test]
#[ignore = "needs the tables in JADOUBE_TEST_DATA"]
fn a_partial_set_still_promotes_and_mates() {
    let fen = "8/5P1k/5K2/8/8/8/8/8 w - - 0 1";
    for part in ["KPvK.", "KPvK.rtbw", ".rtbw"] {
        let folder = copy_of_tables(|name| name.contains(part));
        let (mut engine, errors) = engine_with(folder.path());
        assert_eq!(errors.len(), 1, "{errors:?}");
        let best = engine.search(&format!("fen {fen}"), "depth 10").best;
        assert!(["f7f8r", "f6e7", "f6e6"].contains(&best.as_str()), "{part}: {best}");
        assert!(converts(&mut engine, fen, "nodes 100000"), "{part}");
    }
}

#[test]
#[ignore = "needs the tables in JADOUBE_TEST_DATA"]
fn multipv_shows_the_draws_after_the_wins() {
    let mut engine = engine_with_all_tables();
    engine.set("MultiPV", 5);
    let reply = engine.search(PAWN_ENDING, "depth 8");
    let lines = reply.final_lines();
    let mut moves: Vec<_> = lines.iter().map(|line| pv(line)[0]).collect();
    moves[..3].sort_unstable();
    moves[3..].sort_unstable();
    assert_eq!(moves, ["g6f6", "g6h6", "g6h7", "g6f5", "g6h5"]);
    assert!(lines[..3].iter().all(|line| is_win(line)), "{lines:#?}");
    assert!(lines[3..].iter().all(|line| number(line, "cp") == Some(0)), "{lines:#?}");
}

#[test]
#[ignore = "needs the tables in JADOUBE_TEST_DATA"]
fn the_tree_is_probed_up_to_the_limit() {
    let mut engine = engine_with_all_tables();
    let five_pieces = "fen 8/8/8/3k4/8/8/1n2P3/1R2K3 w - - 0 1";
    let reply = engine.search(five_pieces, "depth 6");
    assert!(says_win(&reply) && reply.number("tbhits") > Some(0), "{reply:?}");

    engine.set("SyzygyProbeLimit", 0);
    for position in [five_pieces, PAWN_ENDING] {
        assert_eq!(engine.search(position, "depth 6").number("tbhits"), Some(0));
    }
}

#[test]
#[ignore = "needs the tables in JADOUBE_TEST_DATA"]
fn depth_two_wins_at_the_highest_counter_that_can() {
    let mut engine = engine_with_all_tables();
    let expected = fs::read_to_string(data("syzygy/expected.epd")).unwrap();
    let wins: Vec<_> =
        expected.lines().filter_map(|line| line.split_once(" wdl 2; dtz ")).collect();
    assert!(wins.len() > 50);
    for (position, dtz) in wins {
        let dtz: u32 = dtz.trim_end_matches(';').parse().unwrap();
        // A table may be one ply short, and then the engine must know it.
        let at = |counter: u32| format!("{position} {counter} 100");
        let in_time = says_win(&engine.search(&format!("fen {}", at(100 - dtz)), "depth 2"));
        let fen = at(100 - dtz - u32::from(!in_time));
        assert!(converts(&mut engine, &fen, "depth 2"), "{fen}");
    }
}
