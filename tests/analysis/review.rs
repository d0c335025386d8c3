//! `analyse`. The errors in these games allow or miss a mate in one, so any network sees them.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::{self, Ran};

pub const SCHOLAR: &str = "[White \"Ann\"]\n[Black \"Bob\"]\n\n1. e4 {[%clk 0:05:00] mine} e5 \
    (1... c5 {sharper}) 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n\n";
pub const BROKEN: &str = "[White \"Cy\"]\n[Black \"Di\"]\n\n1. e4 e5 2. Ke3 *\n\n";

/// White misses a mate in one that either promotion gives.
pub const PROMOTION: &str =
    "[White \"Ann\"]\n[FEN \"6k1/1P3ppp/8/8/8/8/r4PPP/6K1 w\"]\n\n1. h3 *\n\n";

pub fn analyse(flags: &[&str], input: impl AsRef<[u8]>) -> Ran {
    common::run(&[&["analyse", "-", "--depth", "3", "--hash", "2"], flags].concat(), input)
}

pub fn games(ran: &Ran) -> Vec<Value> {
    ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn json_scores_are_after_the_move_and_from_whites_side() {
    let ran = analyse(&["--format", "json"], format!("{SCHOLAR}1. f3 e5 2. g4 -- *"));
    let [scholar, fool] = &games(&ran)[..] else { panic!("{ran:?}") };
    assert_eq!(scholar["headers"]["Black"], "Bob");
    assert!(scholar["accuracy"]["white"].as_f64() > scholar["accuracy"]["black"].as_f64());
    let fields = |it: &Value| json!([it["san"], it["uci"], it["cp"], it["mate"], it["judgement"]]);
    assert_eq!(fields(&scholar["moves"][5]), json!(["Nf6", "g8f6", null, 1, "blunder"]));
    assert_eq!(fields(&scholar["moves"][6]), json!(["Qxf7#", "h5f7", null, 0, null]));
    assert_eq!(scholar["moves"][6]["best"], "h5f7");
    assert_eq!(fields(&fool["moves"][2]), json!(["g4", "g2g4", null, -1, "blunder"]));
    assert_eq!(
        json!([fool["moves"][3]["uci"], fool["moves"][3]["judgement"]]),
        json!(["0000", null])
    );
}

#[test]
fn pgn_keeps_the_users_notes_and_a_second_run_changes_nothing() {
    let first = analyse(&[], SCHOLAR).stdout;
    for part in [
        "[%clk 0:05:00] mine}",
        "(1... c5 {sharper})",
        "Nf6 $4 {[%eval #1] [%jadoube blunder nag] Blunder. ",
    ] {
        assert!(one_line(&first).contains(part), "{part} in {first}");
    }
    assert!(one_line(&first).contains("] Nf6 allows mate in 1: Qxf7#.}"), "{first}");
    assert!(first.lines().all(|line| line.len() < 80), "{first}");
    assert_eq!(first.matches("[%eval").count(), 6);
    assert_eq!(analyse(&[], &first).stdout, first);
    let rewrapped = first.replace("Blunder. ", "Blunder.\n").replace("%jadoube ", "%jadoube\n");
    assert_eq!(analyse(&[], rewrapped).stdout, first);
}

#[test]
fn old_notes_go_and_the_users_own_sign_stays() {
    let old = "1. f3 e5 2. g4! Qh4# $4 {[%eval 0.1] [%jadoube blunder nag] Blunder. a6 was best. Ha} \
               (2... a6 {[%jadoube line]}) (2... b6 {[%jadoube line]} 3. a3) 0-1";
    let new = one_line(&analyse(&[], old).stdout);
    assert!(new.contains("g4 $1 {[%eval #-1] [%jadoube blunder] Blunder."), "{new}");
    assert!(new.ends_with("Qh4# {Ha} (2... b6 {[%jadoube line]} 3. a3) 0-1"), "{new}");
}

#[test]
fn the_review_does_not_depend_on_the_threads_or_the_encoding() {
    let text = format!("{SCHOLAR}{}", "Nf3 Nf6 Ng1 Ng8 ".repeat(7)).replace("Ann", "Réti");
    let utf16 = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let plain = common::run(&["analyse", "-", "--depth", "3", "--threads", "1"], &text).stdout;
    assert!(plain.contains("Réti"));
    assert_eq!(
        common::run(&["analyze", "-", "--depth", "3", "--threads", "3"], utf16).stdout,
        plain
    );
}

#[test]
fn a_broken_game_is_reported_and_reviewed_as_far_as_it_goes() {
    let ran = analyse(
        &["--format", "json"],
        format!("{SCHOLAR}{BROKEN}[Variant \"Atomic\"]\n1. e4 *\n{SCHOLAR}"),
    );
    assert_eq!(ran.status, 1);
    assert!(games(&ran).iter().map(|game| &game["game"]).eq([1, 2, 4].iter()));
    let broken = &games(&ran)[1];
    assert_eq!(json!([broken["moves"][1]["san"], broken["unread"]]), json!(["e5", "2. Ke3 *"]));
    assert!(
        ran.stderr.contains("game 2 (Cy - Di), line 9: at move 2.: illegal move Ke3"),
        "{ran:?}"
    );
    assert!(ran.stderr.contains("'Atomic'"), "{ran:?}");
}

#[test]
fn odd_clocks_are_read_and_a_slip_in_a_variation_stops_nothing() {
    let game = "1. e4 {[%clk -0:00:01]} e5 {[%clk 0:00:58,6]} (1... c5 2. Nf4) \
                2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7#";
    let ran = analyse(&["--format", "json"], game);
    let moves = &games(&ran)[0]["moves"];
    let read =
        json!([moves[0]["clock"], moves[1]["clock"], moves[5]["judgement"], moves[6]["san"]]);
    assert_eq!((ran.status, read), (0, json!([0.0, 58.6, "blunder", "Qxf7#"])));
    assert!(one_line(&analyse(&[], game).stdout).contains("(1... c5 2. Nf4)"));
}

#[test]
fn the_format_follows_the_extension() {
    let folder = tempfile::tempdir().unwrap();
    for (name, start) in [
        ("a.HTML", "<!DOCTYPE"),
        ("a.jsonl", "{\""),
        ("a.json", "{\""),
        ("a.epd", "r"),
        ("a", "[Event"),
    ] {
        let path = folder.path().join(name);
        let ran = analyse(&["-o", path.to_str().unwrap()], SCHOLAR);
        assert_eq!((ran.status, ran.stdout.as_str()), (0, ""));
        assert!(fs::read_to_string(path).unwrap().starts_with(start), "{name}");
    }
}

#[test]
fn the_summary_names_the_blunder_and_sends_no_control_codes() {
    let summary = analyse(&["--format", "summary"], SCHOLAR.replace("Ann", "A\x1b[2J")).stdout;
    assert!(summary.starts_with("Game 1: A\\u{1b}[2J - Bob, 1-0\n  White: accuracy "), "{summary}");
    assert!(summary.contains("  3... Nf6??") && !summary.contains('\x1b'), "{summary}");
    assert!(summary.contains("Nf6 allows mate in 1: Qxf7#."), "{summary}");
    let missing = common::run(&["analyse", "no\x1b[2Jfile"], "");
    assert!(missing.stderr.starts_with("error: no\\u{1b}[2Jfile: "), "{missing:?}");
}

#[test]
fn a_game_comes_out_before_the_input_ends_and_a_closed_pipe_is_quiet() {
    let mut command = common::jadoube();
    command.args(["analyse", "-", "--depth", "1", "--format", "json"]);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(SCHOLAR.as_bytes()).unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(first.contains("Qxf7#"));
    while input.write_all(SCHOLAR.as_bytes()).is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn a_game_drawn_by_repetition_ends_level() {
    let game = "[FEN \"6k1/8/8/8/8/8/8/Q3K3 w\"]\n\
        1. Qa2+ Kg7 2. Qa1+ Kg8 3. Qa2+ Kg7 4. Qa1+ Kg8 1/2-1/2";
    assert_eq!(games(&analyse(&["--format", "json"], game))[0]["moves"][7]["cp"], 0);
}

#[test]
fn a_judged_move_has_its_refutation_and_cause() {
    let ran = analyse(&["--format", "json"], format!("{SCHOLAR}{PROMOTION}"));
    let [scholar, promotion] = &games(&ran)[..] else { panic!("{ran:?}") };
    let (first, blunder) = (&scholar["moves"][0], &scholar["moves"][5]);
    assert_eq!(first["fen"], "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1");
    assert_eq!(json!([first["clock"], blunder["clock"]]), json!([300.0, null]));
    assert_eq!(json!([blunder["cause"], blunder["refutation"]]), json!(["allows_mate", ["h5f7"]]));
    assert!(blunder["loss"].as_f64() > Some(15.0) && scholar["moves"][6].get("cause").is_none());
    assert_eq!(promotion["moves"][0]["cause"], "misses_mate");
}

#[test]
fn an_explanation_that_the_user_has_changed_is_theirs() {
    let first = one_line(&analyse(&[], SCHOLAR).stdout);
    let added = one_line(&analyse(&[], first.replace("Qxf7#.}", "Qxf7#. Ouch.}")).stdout);
    assert_eq!(added, first.replace("Qxf7#.}", "Qxf7#. Ouch.}"));
    let changed = one_line(&analyse(&[], first.replace("Nf6 allows", "Nf6, alas, allows")).stdout);
    assert!(changed.contains("Qxf7#. Nf6, alas, allows mate in 1: Qxf7#.}"), "{changed}");
}

#[test]
fn the_puzzles_accept_every_good_move_and_suite_solves_them() {
    let named = PROMOTION.replace("Ann", r#"A\"; bm h3;"#);
    let puzzles = analyse(&["--format", "epd"], format!("{named}{SCHOLAR}")).stdout;
    let first = puzzles.lines().next().unwrap().replace("b8=R# b8=Q#", "b8=Q# b8=R#");
    let expected = "6k1/1P3ppp/8/8/8/8/r4PPP/6K1 w - - bm b8=Q# b8=R#; am h3; \
        id \"game 1, A', bm h3, - Black, 1. h3??\"; c0 \"h3 misses mate in 1: b8=";
    assert!(first.starts_with(expected), "{puzzles}");
    assert!(puzzles.contains("; am Nf6; "), "{puzzles}");
    let solved = common::run(&["suite", "-", "--depth", "3"], &puzzles);
    assert!(solved.status == 0 && !solved.stdout.contains("line 1 "), "{solved:?}");
    assert!(solved.stdout.ends_with(&format!(" of {}\n", puzzles.lines().count())), "{solved:?}");
}
