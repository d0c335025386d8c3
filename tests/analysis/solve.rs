//! `solve`.

use crate::common;

/// Morphy's problem: the key gives up a rook for zugzwang.
const MORPHY: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";

pub fn solve(moves: u32, fen: &str) -> String {
    let ran = common::run(&["solve", "--mate", &moves.to_string(), fen], "");
    assert_eq!(ran.status, 0, "{ran:?}");
    ran.stdout
}

#[test]
fn the_shortest_mate_comes_with_a_line_for_each_defence() {
    let solution = solve(5, MORPHY);
    assert!(solution.starts_with("mate in 2: Ra6\n"), "{solution}");
    assert!(
        solution.contains("\n1. Ra6 bxa6 2. b7#\n") && solution.contains("\n1. Ra6 Bc7 2. Rxa7#\n")
    );
    assert_eq!(solution.lines().count(), 8);
    assert_eq!(solve(1, MORPHY), "no mate in 1\n");
    assert!(solve(1, "1. f3 e5 2. g4").starts_with("mate in 1: Qh4#\n"));
}

#[test]
fn cooks_show() {
    let solution = solve(1, "8/8/8/8/8/8/R7/2k1K2R w K - 0 1");
    assert_eq!(solution, "mate in 1: Ke2# Kf2# O-O#\n1. Ke2#\n1. Kf2#\n1. O-O#\n");
}

#[test]
fn a_finished_game_has_no_mate_to_give() {
    assert_eq!(solve(3, "R6k/8/6K1/8/8/8/8/8 b - - 0 1"), "no mate in 3\n");
    assert_eq!(solve(127, "7k/8/6K1/8/8/8/8/8 w - - 0 1"), "no mate in 127\n");
}

#[test]
fn a_position_with_271_moves_gets_one_clear_error_from_every_command() {
    let fen = "QQQQQQBk/Q5RB/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - - 0 1";
    for ran in [
        common::run(&["solve", "--mate", "1", fen], ""),
        common::run(&["suite", "-"], format!("{fen} dm 1;")),
        common::run(&["analyse", "-"], format!("[FEN \"{fen}\"] *")),
    ] {
        assert_eq!((ran.status, ran.stderr.lines().count()), (1, 1), "{ran:?}");
        assert!(ran.stderr.contains("28"), "the count of pieces is named: {ran:?}");
    }
}

#[test]
fn bad_input_and_wrong_usage_differ() {
    let status = |args: &[&str]| common::run(&[&["solve", "--mate"], args].concat(), "").status;
    assert_eq!(status(&["2", "8/8/8 w"]), 1);
    assert_eq!(status(&["2", MORPHY, "--hash", "33554432"]), 1);
    assert_eq!(status(&["0", MORPHY]), 2);
    assert_eq!(status(&[&["2"], &MORPHY.split(' ').collect::<Vec<_>>()[..]].concat()), 0);
}
