//! Verdicts that rest on facts of chess, so that any network reaches them.

use serde_json::Value;

use crate::common::{self, Ran};
use crate::review::{games, one_line};

const REPEATED: (&str, &str) =
    ("8/8/1k6/8/2K5/1P6/8/8 w - - 0 50", "Kb4 Kc6 Kc4 Kb6 Kb4 Kc6 Kc4 Kb6");

fn analyse((fen, moves): (&str, &str), format: &str) -> Ran {
    let flags = ["analyse", "-", "--nodes", "20000", "--hash", "2", "--format", format];
    common::run(&flags, format!("[FEN \"{fen}\"]\n\n{moves} *"))
}

fn first_move(fen: &str, san: &str) -> Value {
    games(&analyse((fen, san), "json"))[0]["moves"][0].clone()
}

#[track_caller]
fn assert_explains(fen: &str, san: &str, words: &str) -> Value {
    let judged = first_move(fen, san);
    assert!(judged["explanation"].as_str().is_some_and(|it| it.contains(words)), "{judged}");
    judged
}

#[test]
fn a_gross_error_is_a_blunder_however_lopsided_the_game_is() {
    for (fen, san, words) in [
        ("6k1/5ppp/8/8/8/8/5PPP/R5K1 w", "h3", "misses mate in 1: Ra8#"),
        ("3r2k1/pp3ppp/2n5/8/8/8/PP3PPP/6K1 w", "a3", "allows mate in 1: Rd1#"),
        ("5k1r/ppp2ppp/8/8/8/2N2N2/PPPQ1PPP/R3R1K1 w", "Qh6", "hangs the queen on h6"),
        ("r1b1k2r/pppq1ppp/2nb4/4p3/8/5N2/PPP2PPP/5RK1 w", "Nd4", "hangs the knight on d4"),
    ] {
        let judged = assert_explains(fen, san, words);
        assert!(
            judged["judgement"] == "blunder" && judged["loss"].as_f64() >= Some(15.0),
            "{judged}"
        );
    }
}

#[test]
fn a_draw_by_rule_is_named_and_is_no_exercise() {
    let repeating = &games(&analyse(REPEATED, "json"))[0]["moves"][6];
    assert_eq!(repeating["explanation"], "Kc4 allows a draw by threefold repetition: Kb6.");
    assert_eq!(analyse(REPEATED, "epd").stdout, "");
    let late = "7k/6pp/8/8/8/8/P7/K5Q1 w - - 98 90";
    assert_eq!(first_move(late, "Qh1")["cause"], "fifty_moves");
    assert_eq!(analyse((late, "Qh1"), "epd").stdout, "");
}

#[test]
fn an_ending_of_four_men_is_judged_by_its_result() {
    assert!(first_move("8/8/8/4K3/3Q4/8/2p1k3/8 w", "Qa4")["judgement"].is_null());
    assert_explains("2R5/8/1k5n/8/3K4/8/8/8 w", "Rc1", "turns a won ending into a drawn one");
}

#[test]
fn only_material_that_cannot_be_saved_is_named() {
    let fen = "2kr2nr/ppp2ppp/2n5/q2Pp3/6b1/2P1BN2/P1P1BPPP/R2Q1RK1 b";
    assert_explains(fen, "Qxc3", "loses a knight");
    for (fen, san) in [
        ("3r2k1/6pp/2p5/p3p1N1/8/qP3P2/b1P1Q1PP/5RK1 b", "Qb2"),
        ("3r2k1/6pp/2p1N3/p3p3/8/1P3P2/bqP1Q1PP/5RK1 b", "Rd5"),
    ] {
        let said = first_move(fen, san)["explanation"].to_string();
        assert!(!said.contains("loses a pawn") && !said.contains("a rook and"), "{said}");
    }
}

#[test]
fn a_threat_that_was_there_before_the_move_is_called_ignored() {
    let fen = "2q2rk1/prp2ppp/QpN1pn2/3p4/3Pn3/2P1P1P1/PP1N1PP1/R3K2R b KQ";
    assert_explains(fen, "h6", "ignores a threat, and loses the queen to a fork");
    let fen = "rnbqkb1r/pppp1ppp/5n2/4p3/4P3/3P4/PPP2PPP/RNBQKBNR w KQkq";
    assert_explains(fen, "Qh5", "Qh5 hangs the queen on h5");
}

#[test]
fn an_exercise_has_a_clear_answer() {
    let fork = analyse(("r3k3/7p/8/3N4/8/8/6PP/4K3 w", "h3"), "epd").stdout;
    assert!(fork.contains(" bm Nc7+; am h3; "), "{fork}");
    // Of the moves that mate, only the quickest are the answer.
    let mate = analyse(("7k/8/6K1/8/8/8/8/5Q2 w", "Qf7"), "epd").stdout;
    assert!(mate.contains(" bm Qf8#; am Qf7; "), "{mate}");
    // Nearly any other move would do.
    let hung = ("rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq", "Ba6");
    assert!(one_line(&analyse(hung, "summary").stdout).contains("hangs the bishop on a6"));
    assert_eq!(analyse(hung, "epd").stdout, "");
}
