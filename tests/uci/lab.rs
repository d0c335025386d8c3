//! The lab's commands, one after another as the manual gives them.

use std::fs;
use std::path::Path;

use jadoube::internal::eval::Weights;

use crate::common::{self, Ran};

const SMALL_NETWORK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/network-2.nnue");

/// Runs `jadoube lab` in `folder`, which also holds its games.
fn lab(folder: &Path, args: &str) -> Ran {
    let mut command = common::jadoube();
    command.current_dir(folder).args(["lab", "--folder", "."]).args(args.split(' '));
    common::run_command(&mut command, "")
}

#[test]
fn games_become_a_relation_network_that_plays() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, fit) = (folder.path(), "fit-relations first.nnue -o both.nnue --passes 1");
    fs::copy(SMALL_NETWORK, folder.join("first.nnue")).unwrap();
    let refused = lab(folder, fit);
    assert!(refused.status == 1 && refused.stderr.contains("games"), "{refused:?}");
    assert!(!folder.join("both.nnue").exists());

    assert_eq!(lab(folder, "play embedded --nodes 1 --stride 1 --positions 50000").status, 0);
    let fitted = lab(folder, fit);
    assert!(fitted.stdout.starts_with("held-out loss "), "{fitted:?}");
    let [first, both] = ["first.nnue", "both.nnue"].map(|name| Weights::load(&folder.join(name)));
    let (first, both) = (first.unwrap(), both.unwrap());
    assert!(both.relations.is_some() && Weights { relations: None, ..both } == first);

    let played = lab(folder, "match both.nnue first.nnue --games 4 --nodes 50");
    assert!(played.stdout.contains(" Elo in 4 games"), "{played:?}");
}

#[test]
fn a_game_is_imported_once() {
    let folder = tempfile::tempdir().unwrap();
    let game = "[Result \"0-1\"]\n\nf3 {book} e5 {+0.50/7} g4 {-1.25/8} Qh4# {+M1/5} 0-1\n";
    fs::write(folder.path().join("job.pgn"), game).unwrap();
    for counts in ["1 (3 positions); there already: 0", "0 (0 positions); there already: 1"] {
        let ran = lab(folder.path(), "import embedded job.pgn");
        assert!(ran.stdout.starts_with(&format!("games added: {counts}")), "{ran:?}");
    }
}

#[test]
fn a_model_of_human_moves_never_replaces_its_games() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.pgn");
    fs::write(&path, "1. e4 e5 *\n").unwrap();
    let ran = lab(folder.path(), "human fit games.pgn -o ./games.pgn");
    assert!(ran.status == 2 && ran.stderr.contains("would replace the games"), "{ran:?}");
    assert_eq!(fs::read_to_string(path).unwrap(), "1. e4 e5 *\n");
}
