use crate::assert_says;
use crate::common::{Uci, run};
use crate::dead::WALL;
use crate::lesson::SCHOLARS;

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
        let ran = run(&["explain", fen, text, "--nodes", "2000"], "");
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
        (&["1. e4 e5 2. Ke3"], 1, "White's move 2: illegal move Ke3"),
        (&["hello"], 1, "neither a FEN nor moves"),
        (&[""], 1, "empty"),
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

#[test]
fn a_legal_move_gets_its_consequence_on_a_later_line() {
    for (position, text, consequence) in [
        (SCHOLARS, "Nf6", "Nf6 is a blunder. It allows mate in 1: Qxf7#.\nBetter is "),
        (SCHOLARS, "g6", "stops the threat of Qxf7#"),
        ("e4 e5 Nf3 d6 d4 Nf6", "Ba6", "hangs the bishop on a6"),
        ("e4 e5", "Nf3", "attacks the pawn on e5 and develops the knight"),
        ("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6", "dxc6", "recaptures on c6"),
        ("k7/8/2K5/8/8/8/8/7R w", "Kb6", "forces mate in 2 (Kb6 Kb8 Rh8#)"),
        // A mate is named even when the game was lost anyway.
        ("6k1/8/5K2/8/8/8/8/1Q6 b", "Kf8", "Qb8#"),
        ("7k/8/6K1/8/8/8/8/5Q2 w", "Qf2", "Better is Qf8#"),
        ("4k3/8/8/4K3/4P3/8/8/8 w", "Ke6", "takes the opposition"),
        (WALL, "Be2", "the position is dead"),
    ] {
        let ran = run(&["explain", position, text, "--nodes", "30000"], "");
        let (first, rest) = ran.stdout.split_once('\n').unwrap();
        assert!(first.starts_with("legal: "), "{first}");
        assert_says(rest, &[consequence]);
    }
}

#[test]
fn moves_from_the_start_stand_for_a_fen() {
    let fen = explain("rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2");
    let facts = fen.split_once("Verdict").unwrap().0;
    for moves in ["1. e4 e5 2. Nf3", "1.e4 1...e5 2.Nf3 1/2-1/2", "startpos moves e2e4 e7e5 g1f3"] {
        assert_says(&explain(moves), &[facts]);
    }
    assert_says(&explain(&"Nf3 Nf6 Ng1 Ng8 ".repeat(2)), &["three times, so White may claim"]);
    let once_more = explain("1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1");
    assert_says(&once_more, &["Black may claim a draw by announcing Ng8"]);
}

#[test]
fn a_dead_position_is_a_draw_and_gets_no_verdict() {
    let text = explain(WALL);
    assert_says(&text, &["dead position", "drawn (FIDE 5.2.2)", "pawns are locked"]);
    assert!(!text.contains("Verdict"), "{text}");
    let one_sided = explain("2b1k1b1/8/3B4/1p1p1p1p/1P1P1P1P/8/8/4K3 w");
    assert_says(&one_sided, &["Black can never mate"]);
}

#[test]
fn classic_draws_are_named_and_pawn_rules_are_left_to_pawn_endings() {
    for (fen, words) in [
        ("8/8/8/4k3/8/8/8/1N2K1N1 w", "Two knights cannot force mate"),
        ("7k/8/8/7P/7P/8/4B3/4K3 w", "The wrong bishop"),
        ("k7/8/K7/P7/8/8/8/8 w", "A rook's pawn"),
        ("1K1k4/1P6/8/8/8/8/r7/2R5 w", "Verdict"),
        ("8/8/8/4k3/8/4K3/8/7R w", "Verdict"),
    ] {
        let text = explain(fen);
        assert_says(&text, &[words]);
        assert!(!text.contains("of the square") && !text.contains("opposition"), "{text}");
    }
    assert!(!explain("7k/8/8/7P/8/8/3B4/4K3 w").contains("wrong bishop"));
    assert!(!explain("7k/8/5NK1/4N3/8/8/8/8 w").contains("it is a draw"));
}

#[test]
fn threats_come_first() {
    let scholars = explain("e4 e5 Bc4 Nc6 Qh5");
    let [threat, rights] =
        ["White threatens mate in 1: Qxf7#.", "castle"].map(|it| scholars.find(it));
    assert!(threat.is_some() && threat < rights, "{scholars}");
    let noahs_ark =
        "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 d6 d4 b5 Bb3 Nxd4 Nxd4 exd4 Qxd4 c5 Qd5 Be6 Qc6 Bd7 Qd5 c4";
    assert_says(&explain(noahs_ark), &["the bishop on b3: it is trapped"]);
    assert!(!explain("startpos").contains("threatens"));
}
