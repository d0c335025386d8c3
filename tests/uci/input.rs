//! Bad input gets one error line, and play goes on.

use crate::common::{self, ERROR, Uci};
use crate::{BACK_RANK, MIDDLEGAME, assert_sound};

fn assert_one_error(engine: &mut Uci, command: &str, cause: &str) {
    let said = engine.sync(command);
    let named = matches!(&said[..], [line] if line.starts_with(ERROR) && line.contains(cause));
    assert!(named, "{command:.80}: {said:?}");
}

#[test]
fn a_bad_command_names_its_cause() {
    let mut engine = Uci::start();
    for (command, cause) in [
        ("takeback 2", "takeback"),
        ("setoption", "name"),
        ("setoption name Swindle Mode value true", "Swindle Mode"),
        ("setoption name MultiPV value 0", "from 1 to 256"),
        ("setoption name Ponder value perhaps", "true or false"),
        ("setoption name Hash value 33554432", "memory"),
        ("setoption name EvalFile value missing.nnue", "missing.nnue"),
        ("setoption name BookFile value missing.bin", "missing.bin"),
        ("setoption name Debug Log File value missing/log", "missing/log"),
        ("setoption name Save Hash", "HashFile"),
        ("go perft 65", "64"),
        ("bench many", "hash"),
        ("genfens 1 seed 1 book missing.epd", "missing.epd"),
    ] {
        assert_one_error(&mut engine, command, cause);
    }
    assert_eq!(engine.search(BACK_RANK, "depth 3").best, "a1a8");
}

#[test]
fn a_refused_position_is_never_replaced_by_the_old_one() {
    let mut engine = Uci::start();
    let shuffle = " g1f3 g8f6 f3g1 f6g8";
    for (position, cause) in [
        ("startpos moves e2e5".to_owned(), "e2e5"),
        ("fen 8/8/8/8/8/8/8/K7 w - - 0 1".to_owned(), "king"),
        (format!("startpos moves{}", shuffle.repeat(5001)), "20"),
        (format!("startpos moves{}", shuffle.repeat(100_000)), "1 MiB"),
    ] {
        engine.sync("position startpos");
        assert_one_error(&mut engine, &format!("position {position}"), cause);
        assert_one_error(&mut engine, "d", "no position");
        engine.send("go wtime 60000 btime 60000");
        assert_eq!(engine.reply().best, "0000");
    }
    let longest = engine.search(&format!("startpos moves{}", shuffle.repeat(5000)), "depth 4");
    assert!(jadoube::Game::new().legal_moves().contains(&longest.best));
}

#[test]
fn a_bad_go_is_still_answered() {
    let mut engine = Uci::start();
    for limits in ["depth", "movetime soon", "dpeth 9", &"x".repeat(2 << 20)] {
        let reply = engine.search(MIDDLEGAME, limits);
        assert_eq!(reply.errors().len(), 1);
        assert_sound(MIDDLEGAME, &reply);
    }
}

#[test]
fn a_line_through_a_position_with_hundreds_of_moves_is_played() {
    let reply =
        Uci::start().search("fen QQQQQQB1/Q5Rk/Q6n/Q6Q/Q6Q/Q6Q/Q6Q/K1QQQQQ1 b - - 0 1", "depth 3");
    assert!(reply.errors().is_empty() && reply.best != "0000", "{reply:?}");
}

#[test]
fn mangled_conversations_get_one_answer_for_each_go() {
    let lines = [
        &format!("position {MIDDLEGAME}"),
        &format!("position {BACK_RANK} moves h2h3"),
        "go depth 2 wtime 100 btime 100 winc 1 movestogo 3 searchmoves e2e4 h2h3",
        "go ponder nodes 50 mate 1 movetime 9 infinite",
        "setoption name MultiPV value 3",
        "setoption name UCI_Chess960 value true",
        "setoption name Skill Level value 3",
        "ucinewgame",
        "ponderhit",
        "eval",
        "d",
    ];
    let spare = ["-1", "0", "99999999999999999999", "1e99", "NaN", "é", "\u{1b}", "moves", "0000"];
    let mut rng = fastrand::Rng::with_seed(7);
    let (mut script, mut searches) = (String::new(), 0);
    for _ in 0..1500 {
        let mut words: Vec<_> = rng.choice(lines).unwrap().split(' ').collect();
        for _ in 0..rng.usize(..3).min(words.len() - 1) {
            let at = rng.usize(1..words.len());
            match rng.u8(..3) {
                0 => drop(words.remove(at)),
                1 => words[at] = rng.choice(spare).unwrap(),
                _ => words[at] = &words[at][..words[at].floor_char_boundary(rng.usize(..30))],
            }
        }
        searches += usize::from(words[0] == "go");
        script += &(words.join(" ") + if rng.bool() { "\r\nstop\n" } else { "\n" });
    }
    let ran = common::run(&[], script + "stop");
    assert_eq!(ran.status, 0);
    assert_eq!(ran.stdout.lines().filter(|line| line.starts_with("bestmove")).count(), searches);
}
