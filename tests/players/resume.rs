//! `--resume` opens the game that was meant, and loses none of it.

use std::fs;

use tempfile::{TempDir, tempdir};

use crate::assert_says;
use crate::common::{Ran, jadoube, run_command};

fn play(folder: &TempDir, arguments: &str, input: &str) -> Ran {
    let mut command = jadoube();
    command.args(["play", "--depth", "2"]).args(arguments.split(' ')).current_dir(folder);
    run_command(&mut command, input)
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn each_printed_command_opens_its_own_game() {
    let folder = tempdir().unwrap();
    let commands = ["a3\n", "h3\n"].map(|first| {
        let screen = play(&folder, "--pgn a.pgn", first).stdout;
        screen.trim_end().split_once("To go on: ").unwrap().1.replace('"', "")
    });
    assert_eq!(play(&folder, &commands[0], "Ra2\n").stderr, "");
    assert_eq!(play(&folder, &commands[1], "Rh2\n").stderr, "");
    assert_eq!(play(&folder, "--resume a.pgn --game 1", "resign\n").stderr, "");
    let saved = read(&folder, "a.pgn");
    let [_, first, second] = saved.split("[Event ").collect::<Vec<_>>()[..] else {
        panic!("{saved}")
    };
    assert_says(first, &["2. Ra2", "resigns"]);
    assert_says(second, &["2. Rh2", "*"]);
    assert_says(&play(&folder, &commands[0], "").stderr, &["that game ended 0-1"]);
    assert_says(&play(&folder, "--resume a.pgn --game 3", "").stderr, &["no game '3'"]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn an_edited_game_goes_on_in_its_place_and_the_edit_is_kept() {
    for (old, new) in [("1. e4", "1. e4!"), ("\n", "\r\n"), ("1. e4", "{Mine} 1.e4")] {
        let folder = tempdir().unwrap();
        play(&folder, "--pgn a.pgn", "e4\n");
        let edited = read(&folder, "a.pgn").replace(old, new);
        fs::write(folder.path().join("a.pgn"), &edited).unwrap();
        assert_says(&play(&folder, "--resume a.pgn", "Nf3\n").stderr, &["as a.original.pgn"]);
        assert_eq!(play(&folder, "--resume a.pgn", "").stderr, "");
        let saved = read(&folder, "a.pgn");
        assert!(saved.matches("[Event ").count() == 1 && saved.contains("2. Nf3"), "{saved}");
        assert_eq!(read(&folder, "a.original.pgn"), edited);
    }
}

#[test]
fn undo_to_the_start_keeps_the_opening_comment_and_the_old_moves() {
    let folder = tempdir().unwrap();
    play(&folder, "--pgn a.pgn", "e4\n");
    let edited = read(&folder, "a.pgn").replace("1. e4", "{Mine} 1. e4");
    fs::write(folder.path().join("a.pgn"), &edited).unwrap();
    play(&folder, "--resume a.pgn", "undo\n");
    assert!(read(&folder, "a.pgn").ends_with("\n{Mine} *\n\n"));
    assert_eq!(read(&folder, "a.original.pgn"), edited);
}

#[test]
fn a_changed_clock_is_remembered() {
    for keys in ["", "Nf3\n"] {
        let folder = tempdir().unwrap();
        play(&folder, "--pgn a.pgn --clock 300+3", "e4\n");
        play(&folder, "--resume a.pgn --clock 100+0", keys);
        assert_says(&play(&folder, "--resume a.pgn", "").stdout, &["Jadoube  1:", "You  1:"]);
    }
}
