//! `analyse`. The errors in these games allow or miss a mate in one, so any network sees them.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::{self, Ran};

pub const SCHOLAR: &str = "[White \"Ann\"]\n[Black \"Bob\"]\n\n1. e4 {[%clk 0:05:00] mine} e5 \
    (1... c5 {sharper}) 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n\n";
const BROKEN: &str = "[White \"Cy\"]\n[Black \"Di\"]\n\n1. e4 e5 2. Ke3 *\n\n";

pub fn analyse(flags: &[&str], input: impl AsRef<[u8]>) -> Ran {
    common::run(&[&["analyse", "-", "--depth", "3", "--hash", "2"], flags].concat(), input)
}

fn games(ran: &Ran) -> Vec<Value> {
    ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn one_line(text: &str) -> String {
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
fn a_broken_game_is_reported_and_the_others_are_reviewed() {
    let ran = analyse(
        &["--format", "json"],
        format!("{SCHOLAR}{BROKEN}[Variant \"Atomic\"]\n1. e4 *\n{SCHOLAR}"),
    );
    assert_eq!(ran.status, 1);
    assert!(games(&ran).iter().map(|game| &game["game"]).eq([1, 4].iter()));
    assert!(
        ran.stderr.contains("game 2 (Cy - Di), line 9: at move 2.: illegal move Ke3"),
        "{ran:?}"
    );
    assert!(ran.stderr.contains("'Atomic'"), "{ran:?}");
}

#[test]
fn the_format_follows_the_extension() {
    let folder = tempfile::tempdir().unwrap();
    for (name, start) in
        [("a.HTML", "<!DOCTYPE"), ("a.jsonl", "{\""), ("a.json", "{\""), ("a", "[Event")]
    {
        let path = folder.path().join(name);
        let ran = analyse(&["-o", path.to_str().unwrap()], SCHOLAR);
        assert_eq!((ran.status, ran.stdout.as_str()), (0, ""));
        assert!(fs::read_to_string(path).unwrap().starts_with(start), "{name}");
    }
}

#[test]
fn no_file_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.pgn");
    let name = path.to_str().unwrap();
    let games = format!("{BROKEN}{SCHOLAR}");
    fs::write(&path, &games).unwrap();

    for input in ["", "just some words", BROKEN] {
        assert_eq!(analyse(&["-o", name], input).status, 1);
    }
    assert_eq!(common::run(&["analyse", name, "--format", "json", "-o", name], "").status, 2);
    assert_eq!(fs::read_to_string(&path).unwrap(), games);

    assert_eq!(common::run(&["analyse", name, "--depth", "2", "-o", name], "").status, 1);
    let reviewed = fs::read_to_string(&path).unwrap();
    assert!(reviewed.starts_with(BROKEN) && reviewed.contains("[%eval #1]"), "{reviewed}");
}

#[test]
fn the_summary_names_the_blunder_and_sends_no_control_codes() {
    let summary = analyse(&["--format", "summary"], SCHOLAR.replace("Ann", "A\x1b[2J")).stdout;
    assert!(summary.starts_with("Game 1: A [2J - Bob, 1-0\n  White: accuracy "), "{summary}");
    assert!(summary.contains("  3... Nf6??") && !summary.contains('\x1b'), "{summary}");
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
fn a_file_with_text_between_its_games_is_not_replaced() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    for aside in ["My repertoire", "% a note", "; a note", "{closing thoughts}"] {
        let text = format!("{SCHOLAR}{aside}\n");
        fs::write(path, &text).unwrap();
        let ran = common::run(&["analyse", path, "--depth", "1", "-o", path], "");
        assert!(ran.status == 1 && ran.stderr.contains("would be lost"), "{ran:?}");
        assert_eq!(fs::read_to_string(path).unwrap(), text);
    }
}
