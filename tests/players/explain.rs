use crate::assert_says;
use crate::common::{Uci, run};

fn explain(fen: &str) -> String {
    let ran = run(&["explain", fen, "--nodes", "2000"], "");
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
    ran.stdout
}

#[test]
fn a_move_is_legal_or_illegal_and_both_are_answers() {
    for (fen, text, answer) in [
        ("startpos", "nf3", "legal: Nf3 (the knight on g1 moves to f3)"),
        ("4k3/8/8/8/8/8/8/4K2R w K", "0-0", "legal: O-O (the king on e1 castles kingside)"),
        ("k7/8/8/3pP3/8/8/8/K7 w - d6", "ed6", "captures the pawn on d5 en passant)"),
        ("k7/4P3/1K6/8/8/8/8/8 w", "e8R", "moves to e8, becomes a rook and gives checkmate)"),
        ("k7/8/8/8/8/8/8/1K5R w K", "O-O", "legal: O-O"),
        ("startpos", "e7e5", "illegal: the pawn on e7 is not yours"),
        (
            "4k3/8/8/b7/8/2N5/8/4K3 w",
            "Nd5",
            "illegal: the knight on c3 is pinned by the bishop on a5",
        ),
    ] {
        let ran = run(&["explain", fen, text], "");
        assert_eq!(ran.status, 0);
        assert_eq!(ran.stdout.starts_with("legal: "), !answer.starts_with("illegal"));
        assert_says(&ran.stdout, &[answer]);
    }
}

#[test]
fn uci_gives_the_same_reason() {
    let reason = run(&["explain", "startpos", "f1c4"], "").stdout.replace("illegal: ", "");
    let said = Uci::start().sync("position startpos moves f1c4");
    assert_says(&said.concat(), &["f1c4", reason.trim()]);
}

#[test]
fn bad_input_is_an_error_that_names_its_cause() {
    for (args, status, cause) in [
        (&["8/8/8/8/8/8/8/K7 w"][..], 1, "king"),
        (&["startpos", "castle!"], 1, "cannot read 'castle!'"),
        (&["k7/8/8/8/8/8/8/K7", "w", "-", "-"], 2, "in quotes"),
    ] {
        let ran = run(&[&["explain"], args].concat(), "");
        assert_eq!((ran.status, ran.stdout.as_str()), (status, ""));
        assert_says(&ran.stderr, &[cause]);
    }
}

#[test]
fn a_check_comes_with_each_way_out() {
    let text = explain("R3r2k/8/8/8/8/8/3P1P2/3QK3 w");
    assert_says(&text, &[" 8  R  .  .  .  r  .  .  k\n", "White to move", "the rook on e8"]);
    assert_says(&text, &["capture: Rxe8+\n", "block: Qe2\n", "flee: Kf1\n", "Best move: "]);
    assert_says(&explain("4r2k/8/8/8/8/5n2/8/4K3 w"), &["double check", "block: none"]);
}

#[test]
fn mate_and_stalemate_say_why_each_flight_square_fails() {
    let mate = explain("R5k1/5ppp/8/8/8/8/8/6K1 b");
    assert_says(
        &mate,
        &["Checkmate: White wins", "f7: its own pawn", "h8: it is attacked by the rook"],
    );
    assert_eq!(mate.matches("cannot go to").count(), 5);
    let stalemate = explain("k7/P7/1K6/8/8/8/8/8 b");
    assert_says(
        &stalemate,
        &["Stalemate", "a7: it is next to the king on b6", "b8: it is attacked"],
    );
}

#[test]
fn pins_castling_and_en_passant_are_named() {
    assert_says(
        &explain("r3k3/8/8/b2pP3/2b5/2N5/8/R3K2R w KQq d6"),
        &[
            "knight on c3 is pinned to the king on e1 by the bishop on a5",
            "O-O is not legal now: in castling the king would cross f1",
            "O-O-O is legal now",
            "Black has the right to castle queenside",
            "exd6 is legal now",
        ],
    );
    assert_says(&explain("7k/8/8/KPp4r/8/8/8/8 w - c6"), &["bxc6 is not legal now"]);
}

#[test]
fn draws_are_claimed_or_automatic() {
    assert_says(&explain("7k/8/8/8/8/8/8/KR6 w - - 100 90"), &["White may claim a draw"]);
    assert_says(&explain("7k/8/8/8/8/8/8/KR6 w - - 150 90"), &["automatically, by the 75-move"]);
    assert_says(&explain("7k/8/8/8/8/8/8/KB6 w"), &["automatically, by insufficient material"]);
}

#[test]
fn the_square_is_drawn_and_minds_who_moves() {
    let text = explain("8/8/8/8/P7/5k2/8/7K b");
    assert_says(&text, &["steps in with Ke4", " 4 [P][.][.][.][.] .  .  .\n", "Best move: Ke4"]);
    let text = explain("7K/8/8/8/8/8/P5k1/8 w");
    assert_says(&text, &["double step", "cannot catch", "White wins", "Best move: a4"]);
    assert_says(&explain("7K/8/k1P5/7p/8/8/8/8 w"), &["Réti"]);
}

#[test]
fn the_opposition_is_named_and_weighed() {
    let text = explain("8/4k3/8/4K3/4P3/8/8/8 w");
    assert_says(&text, &["Black has the direct opposition", "Here it decides: it is a draw"]);
    assert_says(&explain("4k3/8/8/8/4K3/8/8/8 b"), &["White has the distant opposition"]);
    assert_says(&explain("4k3/8/4K3/4P3/8/8/8/8 w"), &["does not decide: White wins"]);
    assert_says(&explain("4k3/8/8/4K3/4P3/8/8/8 b"), &["Ke7 takes the direct opposition"]);
}

#[test]
fn the_verdict_finds_a_mate() {
    assert_says(&explain("r5k1/8/8/8/8/8/5PPP/6K1 b"), &["Black mates in 1", "Best move: Ra1#"]);
}

#[test]
fn a_rule_is_not_blamed_or_offered_where_it_does_not_apply() {
    let race = explain("7k/8/8/P7/8/8/7p/1K6 w");
    assert!(race.contains("it is a race") && !race.contains("misleads"), "{race}");
    assert!(!explain("k7/8/8/8/8/8/6q1/7K w - - 99 90").contains("may claim"));
    for draw in ["7k/8/8/8/8/8/8/1NN3K1 w", "k7/8/8/8/8/8/P7/K1B5 w"] {
        assert!(!explain(draw).contains("is winning"), "{draw}");
    }
}
