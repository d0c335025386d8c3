//! `analyse --player`.

use crate::common;
use crate::files::Folder;
use crate::review::{PROMOTION, SCHOLAR, analyse, games, one_line};

/// Bob has a mate in one, and stalemates with 8 seconds left.
const STALEMATE: &str = "[White \"Brown, Bob\"]\n[Black \"Cy\"]\n[Opening \"Ending: Queen\"]\n\
    [FEN \"7k/8/5K2/8/8/8/8/6Q1 w - - 0 60\"]\n\n60. Qg6 {[%clk 0:00:08.5]} 1/2-1/2\n\n";
const OTHERS: &str = "[White \"Cy\"]\n[Black \"Di\"]\n\n1. d4 *\n\n";

#[test]
fn the_report_adds_up_the_players_moves_in_all_files() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("{OTHERS}{STALEMATE}")).unwrap();
    let flags = [file.path().to_str().unwrap(), "--player", "bob brown"];
    let ran = analyse(&flags, SCHOLAR.replace("Bob", "Bob Brown"));
    assert_eq!(ran.status, 0);
    assert!(!ran.stdout.contains("Game 2"), "{ran:?}");
    let report = one_line(ran.stdout.split_once("What to work on: ").unwrap().1);
    for part in [
        "Bob Brown and Brown, Bob, 2 games Won 0, drew 1, lost 1.",
        " in 4 moves, ",
        " Opening 3 ",
        " Endgame 1 19% 0 0 1 ",
        " Under 10 seconds 1 19% 0 0 1 ",
        " White 1 19% 0 0 1 +0 =1 -0 Black 3 ",
        " Ending 1 19% 0 0 1 +0 =1 -0 ",
        " Allowing a mate 1 Game 1, 3... Nf6?? ",
        " Stalemate 1 Game 3, 60. Qg6?? ",
        "Won positions not won: 1 of 1 game ",
        "Game 3, as White against Cy: mate in 1 at move 60, then 60. Qg6??. Drawn by stalemate.",
    ] {
        assert!(report.contains(part), "{part} in {report}");
    }
}

#[test]
fn a_rating_is_estimated_for_each_phase_that_has_enough_moves() {
    let game = |round| format!("[Round \"{round}\"]\n{SCHOLAR}");
    let report = |games| {
        let input: String = (0..games).map(game).collect();
        one_line(&analyse(&["--player", "Bob"], input).stdout)
    };
    let (one, many) = (report(1), report(8));
    assert!(!one.contains("Played like"), "{one}");
    assert!(many.contains("Played like about ") && many.contains(") in the opening. "), "{many}");
}

#[test]
fn the_report_stays_out_of_json_and_puzzles_are_the_players_own() {
    let input = format!("{SCHOLAR}{STALEMATE}");
    let ran = analyse(&["--player", "Brown", "--format", "json"], &input);
    assert!(games(&ran).len() == 1 && ran.stderr.starts_with("What to work on"), "{ran:?}");
    let [none, some] =
        ["Cy", "Brown"].map(|name| analyse(&["--player", name, "--format", "epd"], &input));
    assert!(none.stdout.is_empty() && none.stderr.contains("the output is empty"), "{none:?}");
    assert!(some.stdout.contains("am Qg6") && !some.stderr.contains("is empty"), "{some:?}");
}

#[test]
fn an_unknown_name_is_told_the_commonest() {
    let ran = common::run(&["analyse", "-", "--player", "C"], format!("{OTHERS}{STALEMATE}"));
    let expected = "error: no game has the player 'C'. \
        The commonest names are 'Cy' (2), 'Brown, Bob' (1), 'Di' (1)\n";
    assert_eq!((ran.status, ran.stdout.as_str(), ran.stderr.as_str()), (1, "", expected));
}

#[test]
fn a_first_name_is_enough_unless_two_players_have_it() {
    let game = |white: &str| format!("[White \"{white}\"]\n\n1. e4 *\n\n");
    let report = |names: &[&str]| {
        let folder = Folder::with(names.iter().copied().map(game).collect::<String>());
        folder.run("games.pgn --player ann", "")
    };
    assert!(report(&["Anna", "Smith, Ann"]).stdout.contains("work on: Smith, Ann, 1 game"));
    assert!(report(&["Smith, Ann", "Ann"]).stdout.contains("work on: Ann, 1 game"));
    let both = report(&["Smith, Ann", "Ann Lee"]);
    assert!(both.status == 1 && both.stderr.contains("'Ann Lee' or 'Smith, Ann'"), "{both:?}");
}

#[test]
fn a_game_and_its_annotated_copy_count_once() {
    let folder = Folder::with(format!("{SCHOLAR}{PROMOTION}"));
    folder.run("games.pgn -o annotated.pgn", "");
    let ran = folder.run("annotated.pgn games.pgn --player Ann", "");
    assert!(ran.stdout.contains("work on: Ann, 2 games"), "{ran:?}");
}
