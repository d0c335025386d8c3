//! The lab's commands that make and measure the levels.

use std::fs;

use crate::lab::{lab, scratch, succeed};

const GAME: &str = "[WhiteElo \"1500\"]\n[BlackElo \"1500\"]\n\n1. e4 e5 2. Nf3 Nc6 *\n\n";

#[test]
fn a_model_of_human_moves_is_fitted_and_a_level_is_compared_with_people() {
    let folder = scratch(&[("games.pgn", &GAME.repeat(40))]);
    let fitted = lab(&folder, "human fit games.pgn -o model --epochs 30");
    assert!(fitted.stderr.ends_with("the favourite was played in 100.0%\n"), "{fitted:?}");
    assert!(fs::read(folder.path().join("model")).unwrap().starts_with(b"JADHUMAN"));

    let report = succeed(&folder, "human match games.pgn --positions 3");
    assert!(report.starts_with("1400-1599: ") && report.ends_with(" of 3 positions\n"), "{report}");
}

#[test]
fn a_model_of_human_moves_never_replaces_its_games() {
    let folder = scratch(&[("games.pgn", "1. e4 e5 *\n")]);
    let ran = lab(&folder, "human fit games.pgn -o ./games.pgn");
    assert!(ran.status == 2 && ran.stderr.contains("would replace the games"), "{ran:?}");
    assert_eq!(fs::read_to_string(folder.path().join("games.pgn")).unwrap(), "1. e4 e5 *\n");
}

#[test]
fn a_judge_finds_the_blunder_of_a_person() {
    // At 1500 the level itself drops the pawn on e5 one time in five.
    let game = GAME.replace("Nf3 Nc6", "Qh5 Ke7").replace("1500", "2400");
    let folder = scratch(&[("games.pgn", &game.repeat(40))]);
    let mut command = crate::common::jadoube();
    command
        .current_dir(&folder)
        .args("lab human match games.pgn --to 2500 --nodes 300 --judge".split(' '));
    let ran = crate::common::run_command(command.arg(env!("CARGO_BIN_EXE_jadoube")), "");
    let ends = |who, end| ran.stdout.lines().any(|it| it.contains(who) && it.ends_with(end));
    assert!(ends("people: ", "?? 25.0%") && ends("engine: ", "?? 0.0%"), "{ran:?}");
}

#[test]
fn a_calibration_needs_weak_and_strong_players() {
    let folder = scratch(&[("games.pgn", &GAME.repeat(40))]);
    let ran = lab(&folder, "calibrate games.pgn --nodes 50 -o table.rs");
    assert!(ran.status == 1 && ran.stderr.contains("2 games are too few"), "{ran:?}");
    assert!(!folder.path().join("table.rs").exists());
}

#[test]
fn levels_play_their_neighbours_and_estimates_are_checked() {
    let folder = scratch(&[("games.pgn", &GAME.repeat(200))]);
    let ladder = succeed(&folder, "human ladder --from 600 --to 900 --games 2");
    assert!(ladder.starts_with("800 scores ") && ladder.ends_with("% against 600 in 2 games\n"));
    let checked = succeed(&folder, "human estimate games.pgn --nodes 50");
    assert!(checked.starts_with("of 1 estimates, "), "{checked}");
}
