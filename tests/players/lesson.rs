//! `--coach`, `why`, `hint`, the review at the end, and `--resume`.

use std::fs;
use std::path::Path;

use crate::assert_says;
use crate::common::{jadoube, run_command};
use crate::play::{BACK_RANK, Played, play};

pub const SCHOLARS: &str = "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3";

#[test]
fn the_coach_says_why_a_move_is_a_blunder_and_takes_it_back() {
    let played = play(&["--coach", "--fen", SCHOLARS], "Nf6\ne4\nwhy\nyes\ng6\n");
    assert_says(&played.screen, &["Nf6 is a blunder. It allows mate in 1: Qxf7#.\nTake it back?"]);
    assert_says(&played.screen, &["Type yes", "stops the threat of Qxf7#", "move is taken back"]);
    assert_eq!(played.screen.matches("is a blunder").count(), 2);
    assert_eq!((played.moves()[0].as_str(), played.moves().len()), ("g6", 2));
}

#[test]
fn the_coach_speaks_in_a_lopsided_game_too() {
    let fen = "5k1r/ppp2ppp/8/8/8/2N2N2/PPPQ1PPP/R3R1K1 w";
    let played = play(&["--coach", "--fen", fen], "Qh6\n");
    assert_says(&played.screen, &["Qh6 is a blunder. It hangs the queen on h6"]);
}

#[test]
fn a_blunder_may_stand_and_the_review_names_it() {
    let played = play(&["--coach", "--fen", SCHOLARS], "Nf6\nno\nyes\n");
    assert_eq!(played.ends("1-0", "normal", "checkmate").moves(), ["Nf6", "Qxf7#"]);
    assert_says(&played.screen, &["Review the game?", "Black: accuracy", "Nf6??"]);
    let uncoached = play(&["--fen", SCHOLARS], "Nf6\n");
    assert!(!uncoached.screen.contains("blunder") && !uncoached.screen.contains('?'));
}

#[test]
fn a_stalemate_can_be_taken_back_and_otherwise_ends_the_game() {
    let args = ["--coach", "--fen", "7k/8/6K1/8/8/8/8/5Q2 w"];
    play(&args, "Qf7\ny\nQf8\n").ends("1-0", "normal", "Qf7 is a blunder. It stalemates.");
    for input in ["Qf7\nn\n", "Qf7\n", "Qf7\nresign\n"] {
        play(&args, input).ends("1/2-1/2", "normal", "Draw by stalemate");
    }
}

#[test]
fn under_touch_move_a_blunder_is_explained_and_stands() {
    let played = play(&["--coach", "--touch-move", "--fen", SCHOLARS], "Nf6\n");
    assert!(!played.ends("1-0", "normal", "allows mate in 1").screen.contains("Take it back"));
}

#[test]
fn why_explains_both_of_the_last_moves() {
    let fork = "r3k3/8/8/3N4/8/8/6P1/4K3 w";
    let played = play(&["--fen", fork], "why\nhint\nNc7\nwhy\n");
    assert_says(&played.screen, &["No move has been played", "Hint: Nc7+, which wins a rook"]);
    assert_says(&played.screen, &["Your 1. Nc7+ is the best move", "\nJadoube's 1... K"]);
}

fn play_in(folder: &Path, args: &[&str], input: &str) -> Played {
    let ran =
        run_command(jadoube().args(["play", "--depth", "2"]).args(args).current_dir(folder), input);
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
    Played { screen: ran.stdout, pgn: fs::read_to_string(folder.join("a.pgn")).unwrap() }
}

#[test]
fn a_resumed_game_keeps_its_place_sides_strength_and_clocks() {
    let folder = tempfile::tempdir().unwrap();
    let play = |args: &[&str], input| play_in(folder.path(), args, input);
    let terms = ["--pgn", "a.pgn", "--colour", "black", "--elo", "900", "--clock", "90+600"];
    let first = play(&terms, "Nc6\n");
    assert_says(&first.screen, &["--resume \"a.pgn\""]);
    let both = play(&["--pgn", "a.pgn", "--fen", BACK_RANK], "Ra8\n").pgn;
    assert_eq!(both.matches("[Event ").count(), 2);

    let anew = play(&["--resume", "a.pgn", "--clock", "7", "--pgn", "b.pgn"], "");
    assert_says(&anew.screen, &["Jadoube (900)  7:00"]);
    let second = play(&["--resume", "a.pgn"], "Rb8\nresign\n");
    assert_says(&second.screen, &["You play Black", "Jadoube (900)  1:", "] 2... Rb8"]);
    assert!(!second.screen.contains("1:30:00"), "the clocks were reset:\n{}", second.screen);
    assert_eq!(second.moves()[..4], [first.moves(), vec!["Rb8".into()]].concat());
    assert_eq!(second.pgn.matches("[Event ").count(), 2);
    assert_says(&second.pgn, &["[WhiteElo \"900\"]", "Black resigns", "Ra8#"]);
    assert!(!second.pgn.contains('*'));
}

#[test]
fn another_programs_game_is_continued_as_a_copy() {
    let folder = tempfile::tempdir().unwrap();
    let original = "[White \"Ann\"]\n[Black \"Bob\"]\n\n1. f3 e5 2. g4 *\n";
    fs::write(folder.path().join("a.pgn"), original).unwrap();
    let played = play_in(folder.path(), &["--resume", "a.pgn"], "Qh4\n");
    let copy = played.pgn.strip_prefix(original).unwrap();
    assert_says(copy, &["[White \"Jadoube", "[Black \"Bob\"]", "2. g4 Qh4#", "0-1"]);
}

#[test]
fn an_illegal_move_of_an_earlier_sitting_still_counts() {
    let folder = tempfile::tempdir().unwrap();
    play_in(folder.path(), &["--pgn", "a.pgn", "--touch-move"], "e5\ne4\n");
    let played = play_in(folder.path(), &["--resume", "a.pgn", "--touch-move"], "Ke3\n");
    played.ends("0-1", "rules infraction", "second illegal move");
}

#[test]
fn utf_8_is_not_added_to_a_file_in_another_encoding() {
    let folder = tempfile::tempdir().unwrap();
    let (path, latin1) = (folder.path().join("a.pgn"), b"[Black \"M\xfcller\"]\n\n1. f3 *\n");
    fs::write(&path, latin1).unwrap();
    let ran = run_command(jadoube().args(["play", "--resume"]).arg(&path), "e5\n");
    assert_eq!(ran.status, 1);
    assert_says(&ran.stderr, &["not in UTF-8", "--pgn"]);
    let args = ["play", "--resume", "a.pgn", "--pgn", "b.pgn"];
    run_command(jadoube().current_dir(folder.path()).args(args), "resign\n");
    assert_says(&fs::read_to_string(folder.path().join("b.pgn")).unwrap(), &["Müller"]);
    assert_eq!(fs::read(&path).unwrap(), latin1);
}

#[test]
fn a_file_with_nothing_to_resume_is_an_error_and_stays_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.pgn");
    for (text, cause) in [
        ("", "no game"),
        ("1. e4 e5 1-0", "no unfinished game in it: the last one ended 1-0"),
        ("1. d4 *\n\n1. e4 e5 2. Ke3 *", "Ke3"),
    ] {
        fs::write(&path, text).unwrap();
        let ran = run_command(jadoube().args(["play", "--resume"]).arg(&path), "resign\n");
        assert_eq!((ran.status, ran.stdout.as_str()), (1, ""));
        assert_says(&ran.stderr, &["a.pgn", cause]);
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}
