//! Analysis that resumes.

use std::fs;
use std::path::Path;

use crate::MIDDLEGAME;
use crate::common::{self, ERROR, Uci};

const SAVE: &str = "setoption name Save Hash";
const LOAD: &str = "setoption name Load Hash";

fn engine_with(file: &Path, hash: usize) -> Uci {
    let mut engine = Uci::start();
    engine.set("Hash", hash);
    engine.set("HashFile", file.display());
    engine
}

fn nodes(engine: &mut Uci) -> i64 {
    engine.search(MIDDLEGAME, "depth 14").number("nodes").unwrap()
}

#[test]
fn a_saved_table_saves_work_under_any_size_and_survives_one_new_game() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("my analysis.hash");
    let mut first = engine_with(&file, 4);
    let cold = nodes(&mut first);
    assert_eq!(first.sync(SAVE), [""; 0]);
    for hash in [3, 7, 4] {
        let mut second = engine_with(&file, hash);
        assert_eq!(second.sync(&format!("{LOAD}\nucinewgame")), [""; 0]);
        let warm = nodes(&mut second);
        assert!(warm < cold / 3, "{warm} nodes after loading into {hash} MiB, {cold} before");
        if hash == 4 {
            second.search(MIDDLEGAME, "depth 15").assert_sound(&common::game(MIDDLEGAME, false));
            second.sync("ucinewgame");
            assert_eq!(nodes(&mut second), cold);
        }
    }
}

#[test]
fn a_bad_file_is_refused_and_the_table_stays() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("table");
    let mut engine = engine_with(&file, 1);
    let cold = nodes(&mut engine);
    engine.sync(&format!("{SAVE}\nucinewgame"));
    let sound = fs::read(&file).unwrap();
    assert!(sound.starts_with(b"JDBHASH\n\x02\0"));
    let (mut flipped, mut newer) = (sound.clone(), sound.clone());
    newer[8] = 3;
    flipped[sound.len() - 100] ^= 1;
    for (bytes, cause) in [
        (&sound[..sound.len() / 2], "cut short"),
        (&flipped, "checksum"),
        (&newer, "another hash format"),
        (b"1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 *", "not a hash file"),
        (b"", "not a hash file"),
    ] {
        fs::write(&file, bytes).unwrap();
        let said = engine.sync(LOAD);
        assert!(
            matches!(&said[..], [line] if line.starts_with(ERROR) && line.contains(cause)),
            "{said:?}"
        );
    }
    assert_eq!(nodes(&mut engine), cold);
}

#[test]
fn saving_destroys_nothing_and_is_not_lost_at_quit() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("book.bin");
    let mut engine = engine_with(&file, 1);
    fs::write(&file, "a book").unwrap();
    assert!(engine.sync(SAVE)[0].contains("the table is empty"));
    engine.search(MIDDLEGAME, "depth 3");
    assert!(engine.sync(SAVE)[0].contains("not a hash file"));
    assert_eq!(fs::read(&file).unwrap(), b"a book");

    fs::remove_file(&file).unwrap();
    engine.send(&format!("go infinite\n{SAVE}\nquit"));
    engine.finish();
    assert_eq!(engine_with(&file, 1).sync(LOAD), [""; 0]);
}
