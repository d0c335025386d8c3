//! Searches, and the order of commands around them.

use std::collections::HashSet;

use crate::common::{self, ERROR, Uci, number, pv};
use crate::{BACK_RANK, CHECKMATED, MIDDLEGAME, assert_sound};

#[test]
fn every_declared_default_is_accepted_back() {
    let mut engine = Uci::spawn(&mut common::jadoube());
    let greeting = engine.sync("uci");
    assert_eq!(greeting[0], concat!("id name Jadoube ", env!("CARGO_PKG_VERSION")));
    let manual = include_str!("../../docs/options.md");
    for option in greeting.iter().filter_map(|line| line.strip_prefix("option name ")) {
        let (name, kind) = option.split_once(" type ").unwrap();
        assert!(cfg!(feature = "tune") || manual.contains(&format!("`{name}`")), "{name}");
        if let Some(default) = common::word_after(kind, "default") {
            engine.set(&name.to_uppercase(), default);
        }
    }
}

#[test]
fn a_search_line_has_every_field_in_order() {
    let mut engine = Uci::start();
    engine.set("UCI_ShowWDL", true);
    let reply = engine.search(MIDDLEGAME, "depth 5");
    assert_sound(MIDDLEGAME, &reply);
    let line = reply.final_lines()[0];
    let words: Vec<_> = line.split(" pv ").next().unwrap().split(' ').collect();
    let names: Vec<_> = words.iter().copied().filter(|w| w.parse::<i64>().is_err()).collect();
    assert_eq!(
        names.join(" "),
        "info depth seldepth multipv score cp wdl nodes nps hashfull tbhits time"
    );
    let wdl = words.iter().skip_while(|&&word| word != "wdl").skip(1).take(3);
    assert_eq!(wdl.map(|word| word.parse::<u32>().unwrap()).sum::<u32>(), 1000);
    assert_eq!(reply.number("depth"), Some(5));
}

#[test]
fn the_first_limit_reached_ends_the_search() {
    let mut engine = Uci::start();
    let reply = engine.search(MIDDLEGAME, "wtime 9000000 btime 9000000 nodes 99999999 depth 3");
    assert_eq!(reply.number("depth"), Some(3));
    let reply = engine.search(MIDDLEGAME, "depth 9999 nodes 5000");
    assert!((5000..7000).contains(&reply.number("nodes").unwrap()), "{reply:?}");
    for limits in ["nodes 1", "movetime 0", "wtime 0 btime 0", "wtime -5 winc 9999999", "depth 0"] {
        assert_sound(MIDDLEGAME, &engine.search(MIDDLEGAME, limits));
    }
}

#[test]
fn go_mate_proves_or_falls_back() {
    let mut engine = Uci::start();
    let reply = engine.search("fen k7/8/8/2K5/8/8/8/7R w - - 0 1", "mate 2");
    assert_eq!((&*reply.best, reply.number("mate")), ("c5b6", Some(2)));
    assert_eq!(pv(reply.final_lines()[0]).len(), 3);
    let refuted = engine.search(MIDDLEGAME, "mate 2");
    assert_sound(MIDDLEGAME, &refuted);
    assert_eq!(refuted.number("mate"), None);
    assert_eq!(engine.search(BACK_RANK, "mate 1 searchmoves h2h3").best, "h2h3");
}

#[test]
fn searchmoves_holds_for_one_search() {
    let mut engine = Uci::start();
    assert_eq!(engine.search(BACK_RANK, "searchmoves a1b1 depth 4").best, "a1b1");
    assert_eq!(engine.search(BACK_RANK, "depth 4 searchmoves 0000").best, "a1a8");
    let reply = engine.search(BACK_RANK, "depth 4 searchmoves a1h8 h2h3");
    assert_eq!(reply.best, "h2h3");
    assert!(matches!(reply.errors()[..], [error] if error.contains("a1h8")), "{reply:?}");
}

#[test]
fn infinite_and_ponder_hold_the_answer() {
    let mut engine = Uci::start();
    for (position, best) in [(BACK_RANK, "a1a8"), (CHECKMATED, "0000"), ("fen nonsense", "0000")] {
        for (go, release) in [("infinite", "stop"), ("ponder", "ponderhit"), ("ponder", "stop")] {
            engine.sync(&format!("position {position}"));
            engine.send(&format!("go {go} depth 2"));
            if position == BACK_RANK {
                engine.expect("info depth 2");
            }
            // `sync` fails on an early `bestmove`.
            (0..20).for_each(|_| drop(engine.sync("")));
            engine.send(release);
            let reply = engine.reply();
            assert_eq!(reply.best, best);
            if (position, go) == (BACK_RANK, "ponder") {
                assert_eq!(reply.number("mate"), Some(1), "a line follows the ponder hit");
            }
        }
    }
}

#[test]
fn each_go_of_a_burst_gets_its_own_answer() {
    let mut engine = Uci::start();
    engine.set("Threads", 8);
    let round = format!(
        "position {MIDDLEGAME}\ngo infinite\nstop\nstop\nposition {BACK_RANK}\ngo depth 3\n\
         go ponder depth 3\nponderhit"
    );
    for _ in 0..20 {
        engine.send(&round);
        assert_sound(MIDDLEGAME, &engine.reply());
        for _ in 0..2 {
            let reply = engine.reply();
            assert_eq!((&*reply.best, reply.number("mate")), ("a1a8", Some(1)));
        }
    }
    engine.send("go infinite\ngo infinite\ngo\nstop");
    (0..3).for_each(|_| assert_sound(BACK_RANK, &engine.reply()));
    assert_eq!(engine.sync(""), [""; 0]);
}

#[test]
fn isready_overtakes_commands_queued_behind_a_search() {
    let mut engine = Uci::start();
    engine.send("go perft 1\ngo infinite\nsetoption name Hash value 2\nisready");
    engine.expect("readyok");
    engine.send("stop");
    assert_sound("startpos", &engine.reply());
}

#[test]
fn the_end_of_input_finishes_what_is_bounded_and_stops_the_rest() {
    let ran = common::run(&[], "go infinite\ngo ponder depth 99\ngo depth 6\nd");
    assert_eq!((ran.status, ran.stdout.matches("bestmove").count()), (0, 3));
    let last_search = ran.stdout.split("bestmove").nth(2).unwrap();
    assert_eq!(number(last_search.lines().last().unwrap(), "depth"), Some(6));
    assert!(ran.stdout.ends_with("Checkers:\n"));
}

#[test]
fn quit_ends_a_search_and_an_endless_count_but_not_a_short_one() {
    for script in ["go depth 200\nbench 16 1 99\nquit\n", "go perft 30\nquit\n"] {
        assert_eq!(common::run(&[], script).status, 0);
    }
    let ran = common::run(&[], "go perft 2\ngo perft 3\nquit\n");
    assert!(ran.stdout.ends_with("\n\nNodes searched: 8902\n"), "{ran:?}");
    let said = Uci::start().sync("bench 16 1 99\nstop");
    assert_eq!(said, [format!("{ERROR}bench was stopped before its end")]);
}

#[test]
fn multipv_lines_are_distinct_ordered_and_of_one_depth() {
    let mut engine = Uci::start();
    engine.set("MultiPV", 200);
    for (threads, limits) in [(1, "depth 3"), (3, "depth 3"), (1, "nodes 9000")] {
        engine.set("Threads", threads);
        let reply = engine.search(MIDDLEGAME, limits);
        assert_sound(MIDDLEGAME, &reply);
        let lines = reply.final_lines();
        let firsts: HashSet<_> = lines.iter().map(|line| pv(line)[0]).collect();
        assert_eq!(firsts.len(), common::game(MIDDLEGAME, false).legal_moves().len());
        assert!(lines.iter().all(|line| number(line, "depth") == reply.number("depth")));
        assert!(lines.iter().rev().map(|line| number(line, "cp")).is_sorted(), "{lines:#?}");
    }
}

#[test]
fn a_new_game_searches_like_a_new_process() {
    let signature = |engine: &mut Uci| {
        let reply = engine.search(MIDDLEGAME, "depth 8");
        (reply.number("nodes"), reply.number("cp"), reply.best)
    };
    let mut engine = Uci::start();
    let fresh = signature(&mut engine);
    engine.set("Threads", 3);
    engine.search("startpos", "depth 7");
    engine.sync("setoption name Threads value 1\nucinewgame");
    assert_eq!(signature(&mut engine), fresh);
}

#[test]
fn lines_end_at_a_draw() {
    let mut engine = Uci::start();
    for position in [
        "fen 6k1/6p1/8/7Q/8/1q6/rr4PP/7K w - - 0 1 moves h5e8 g8h7 e8h5 h7g8 h5e8 g8h7",
        "fen 8/8/2r1k3/8/8/3K4/5R2/8 w - - 96 130",
        "fen 8/8/2r1k3/8/8/3K4/5R2/8 w - - 120 130",
    ] {
        assert_sound(position, &engine.search(position, "depth 8"));
    }
}

#[test]
fn no_legal_move_gets_a_score_and_the_null_move() {
    let mut engine = Uci::start();
    for (position, score) in [(CHECKMATED, "mate 0"), ("fen 7k/5Q2/8/8/8/8/8/K7 b - - 0 1", "cp 0")]
    {
        let reply = engine.search(position, "depth 3");
        assert_eq!(
            (reply.lines, &*reply.best),
            (vec![format!("info depth 0 score {score}")], "0000")
        );
    }
}

#[test]
fn castling_is_spelled_by_the_option_whenever_it_was_set() {
    let mut engine = Uci::start();
    assert_eq!(engine.search("fen 8/4R3/8/8/8/5k1P/7P/4K2R w K - 0 1", "depth 3").best, "e1g1");
    engine.send("setoption name UCI_Chess960 value true\ngo depth 3");
    assert_eq!(engine.reply().best, "e1h1");
}

#[test]
fn contempt_lowers_the_worth_of_a_draw_except_in_analysis() {
    let drawn = "fen 8/p7/4k3/8/8/8/8/KQ6 w - - 99 120";
    let mut engine = Uci::start();
    engine.set("Contempt", 40);
    let score = engine.search(drawn, "depth 4").number("cp").unwrap();
    assert!((-45..=-35).contains(&score), "{score}");
    engine.sync("setoption name UCI_AnalyseMode value true\nucinewgame");
    assert_eq!(engine.search(drawn, "depth 4").number("cp"), Some(0));
}

#[test]
fn help_names_the_commands_and_runs_none_of_them() {
    let mut engine = Uci::start();
    let help = engine.sync("help");
    assert!(help.iter().any(|line| line.contains("go depth")), "{help:?}");
    assert_eq!(engine.sync("help go"), help);
    // As an argument it is still the command line's help.
    assert!(common::run(&["help", "perft"], "").stdout.contains("--fen"));
}

#[test]
fn the_debug_log_has_both_directions() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my log é.txt");
    let mut engine = Uci::start();
    engine.set("Debug Log File", path.display());
    engine.set("Debug Log File", "<empty>");
    let expected = ">> isready\n<< readyok\n>> setoption name Debug Log File value <empty>\n";
    assert_eq!(std::fs::read_to_string(path).unwrap(), expected);
}

#[test]
fn eval_file_changes_the_evaluation_until_it_is_emptied() {
    use jadoube::internal::eval::Weights;

    let mut weights = Weights::embedded();
    weights.scale /= 2;
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, weights.encode()).unwrap();
    let mut engine = Uci::start();
    let built_in = engine.sync("position fen 4k3/pp6/8/8/8/8/PP6/3QK3 w - -\neval");
    engine.set("EvalFile", file.path().display());
    assert_ne!(engine.sync("eval"), built_in);
    engine.set("EvalFile", "<empty>");
    assert_eq!(engine.sync("eval"), built_in);
}

#[cfg(feature = "tune")]
#[test]
fn every_spsa_row_is_an_option_that_reaches_the_search() {
    let mut engine = Uci::start();
    let nodes = |engine: &mut Uci| engine.search(MIDDLEGAME, "depth 7").number("nodes");
    let untuned = nodes(&mut engine);
    let declared = engine.sync("ucinewgame\nuci");
    for row in engine.sync("spsa") {
        let [name, "int", default, min, max, _, _] = row.split(", ").collect::<Vec<_>>()[..] else {
            panic!("{row}");
        };
        let option = format!("option name {name} type spin default {default} min {min} max {max}");
        assert!(declared.contains(&option), "{option}");
        engine.set(name, max);
    }
    assert_ne!(nodes(&mut engine), untuned);
}
