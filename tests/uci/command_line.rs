//! `--version`, `bench`, `perft`, and the exit statuses.

use std::process::Stdio;

use crate::common::{self, Ran, jadoube, run, run_command};

fn last_line(ran: &Ran) -> &str {
    assert_eq!(ran.status, 0, "{ran:?}");
    ran.stdout.lines().last().unwrap()
}

#[test]
fn the_version_names_the_instruction_set() {
    let ran = run_command(jadoube().arg("--version").env("JADOUBE_SIMD", "scalar"), "");
    assert_eq!(last_line(&ran), concat!("jadoube ", env!("CARGO_PKG_VERSION"), " (scalar)"));
}

#[test]
fn wrong_usage_is_2_and_bad_input_is_1() {
    for (args, status) in [
        (&["--help"][..], 0),
        (&["bench", "--help"], 0),
        (&["frobnicate"], 2),
        (&["--frobnicate"], 2),
        (&["perft"], 2),
        (&["perft", "65"], 2),
        (&["bench", "--threads", "0"], 2),
        (&["perft", "1", "--fen", "8/8 w"], 1),
        (&["genfens many", "quit"], 1),
    ] {
        assert_eq!(run(args, "").status, status, "{args:?}");
    }
}

#[test]
fn perft_counts_each_move() {
    let ran = run(&["perft", "3"], "");
    assert!(ran.stdout.contains("e2e4: 600\n"));
    assert_eq!(last_line(&ran), "Nodes searched: 8902");
    assert_eq!(last_line(&run(&["perft", "0"], "")), "Nodes searched: 1");
    assert_eq!(
        last_line(&run(&["perft", "6", "--fen", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -"], "")),
        "Nodes searched: 11030083"
    );
    let castling = run(&["perft", "1", "--chess960", "--fen", "4k3/8/8/8/8/8/8/4K2R w K -"], "");
    assert!(castling.stdout.contains("e1h1: 1\n"));
}

#[test]
fn the_bench_signature_is_the_same_however_it_is_run() {
    let nodes = |ran: Ran| match last_line(&ran).split(' ').collect::<Vec<_>>()[..] {
        [nodes, "nodes", nps, "nps"] if nps.parse::<u64>().is_ok() => nodes.parse::<u64>().unwrap(),
        _ => panic!("{ran:?}"),
    };
    let args = ["bench", "--depth", "4"];
    let signature = nodes(run(&args, ""));
    assert_eq!(
        nodes(run_command(jadoube().args(args).env("JADOUBE_SIMD", "scalar"), "")),
        signature
    );
    assert_eq!(nodes(run(&[], "setoption name MultiPV value 2\nbench 16 1 4\nquit\n")), signature);
}

#[test]
fn arguments_may_be_options_or_commands() {
    let ran = run(&["--MultiPV=2", "--Move Overhead=50"], "go depth 1\n");
    assert!(ran.stdout.contains("multipv 2") && !ran.stdout.contains(common::ERROR), "{ran:?}");
    let ran = run(&["position", "startpos", "moves", "e2e4", "d", "go", "perft", "1"], "");
    assert!(
        ran.stdout.contains("Fen: rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1\n")
    );
    assert_eq!(last_line(&ran), "Nodes searched: 20");
}

#[test]
fn eval_is_from_whites_side() {
    for turn in ["w", "b"] {
        let ran = run(&[&format!("position fen 4k3/pp6/8/8/8/8/PP6/3QK3 {turn} - -"), "eval"], "");
        assert!(last_line(&ran).starts_with("Final evaluation +"), "{ran:?}");
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    for args in [&["perft", "3"][..], &["go depth 3"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = jadoube().args(args).stdin(Stdio::null()).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
    }
}

#[test]
fn settings_may_precede_commands_and_a_fen_may_hold_a_d() {
    let words = "--UCI_Chess960=true position fen 3rk3/8/8/8/8/8/8/4K3 b d - 0 1 go perft 1";
    let ran = run(&words.split(' ').collect::<Vec<_>>(), "");
    assert_eq!((ran.status, last_line(&ran)), (0, "Nodes searched: 15"), "{ran:?}");
}
