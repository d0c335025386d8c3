use std::fs;
use std::io::Write;

use super::*;
use crate::lab::games::GameFile;

/// A pawn is 200 with all the material and 300 with none.
const WDL: WdlModel = WdlModel { half_won: [300, 200], spread: [60, 60] };

const COMPACT: &str = "[Result \"0-1\"]\n[ScaleFactor \"1.0\"]\n\n\
    f3 {book} e5 {+0.50/7} g4 {-1.25/8} Qh4# {+M1/5} 0-1\n";
const VERBOSE: &str = "[Result \"1/2-1/2\"]\n[FEN \"4k3/8/8/8/8/8/8/1R2K2R w HB - 0 9\"]\n\
    [Variant \"Chess960\"]\n\nO-O-O {+199.98/9 0.004s, n=700, sd=14} Ke7 {unknown} \
    Kb1 {0.00/3 0.001s, n=21, sd=4} Ke6 {-M6/9 0.1s, n=4000, sd=7} 1/2-1/2\n";

fn bzip2(text: &str) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

/// What OpenBench serves for a finished job.
fn archive(texts: &[&str]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (index, text) in texts.iter().enumerate() {
        let (bytes, mut header) = (bzip2(text), tar::Header::new_ustar());
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, format!("3.1.{index}.pgn.bz2"), &bytes[..]).unwrap();
    }
    archive.into_inner().unwrap()
}

/// The counts of games that were added, known, unfit and unread.
fn import(folder: &Path, name: &str, bytes: &[u8]) -> Result<[u64; 4]> {
    let downloads = tempfile::tempdir().unwrap();
    let file = downloads.path().join(name);
    fs::write(&file, bytes).unwrap();
    let weights = Weights { wdl: WDL, ..Weights::embedded() };
    let monitor = Monitor { bar: &|_, _| indicatif::ProgressBar::hidden(), warn: &|_| {} };
    let imported = Import::new(&weights, None, folder, monitor).run(&[file])?;
    assert_eq!(imported.shortfall().is_some(), imported.counts()[3] > 0);
    Ok(imported.counts())
}

/// By their results, Black's wins first.
fn stored(folder: &Path) -> Vec<PlayedGame> {
    let mut games = Vec::new();
    for file in fs::read_dir(folder).unwrap() {
        let file = GameFile::open(&file.unwrap().path()).unwrap();
        assert_eq!(file.read(|game| games.push(game)).unwrap(), 0);
    }
    games.sort_by_key(|game| game.result);
    games
}

fn moves(game: &PlayedGame) -> Vec<(String, Option<i32>)> {
    game.moves.iter().map(|ply| (ply.mv.to_uci(true), ply.score.map(i32::from))).collect()
}

#[test]
fn a_jobs_archive_gives_moves_results_and_scores_in_the_networks_units() {
    let folder = tempfile::tempdir().unwrap();
    let counts = import(folder.path(), "3.pgn.tar", &archive(&[COMPACT, VERBOSE])).unwrap();
    assert_eq!(counts, [2, 0, 0, 0]);
    let [compact, verbose] = &stored(folder.path())[..] else { panic!("two games") };

    let expected = [("e7e5", 100), ("g2g4", -250), ("d8h4", MATE - 1)];
    assert_eq!(moves(compact), expected.map(|(mv, score)| (mv.into(), Some(score))));
    assert_eq!((compact.result, compact.start.turn()), (0, shakmaty::Color::Black));

    let expected = [
        ("e1b1", Some(TABLEBASE_WIN)),
        ("e8e7", None),
        ("c1b1", Some(0)),
        ("e7e6", Some(6 - MATE)),
    ];
    assert_eq!(moves(verbose), expected.map(|(mv, score)| (mv.into(), score)));
    assert_eq!((verbose.result, verbose.nodes), (1, 4721));
}

#[test]
fn a_score_is_scaled_by_the_material_before_its_move() {
    let folder = tempfile::tempdir().unwrap();
    // The two queens are 18 of 78 points, so a pawn is 300 - 100 * 18 / 78.
    let pgn = "[FEN \"3qk3/8/8/8/8/8/8/3QK3 w - - 0 1\"]\n\n1. Qxd8+ {+1.00/1} 1/2-1/2";
    import(folder.path(), "games.pgn", pgn.as_bytes()).unwrap();
    assert_eq!(moves(&stored(folder.path())[0]), [("d1d8".into(), Some(277))]);
}

#[test]
fn a_second_import_adds_only_what_is_new() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(import(folder.path(), "a.pgn.bz2", &bzip2(COMPACT)).unwrap(), [1, 0, 0, 0]);
    let grown = archive(&[COMPACT, VERBOSE]);
    assert_eq!(import(folder.path(), "3.pgn.tar", &grown).unwrap(), [1, 1, 0, 0]);
    assert_eq!(stored(folder.path()).len(), 2);
}

#[test]
fn games_that_teach_nothing_true_are_counted_and_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let pgn = [
        "1. e4 {+0.10/5} *",
        "1. e4 {a 1/2 chance} e5 {1/2-1/2} 1-0",
        "[Termination \"time forfeit\"]\n\n1. e4 {+0.10/5} 0-1",
        "1. e4 {+0.10/5} e4 {+0.10/5} 1-0",
        COMPACT,
    ];
    let counts = import(folder.path(), "games.pgn", pgn.join("\n\n").as_bytes()).unwrap();
    assert_eq!(counts, [1, 0, 3, 1]);
}

#[test]
fn a_damaged_download_is_named() {
    let (whole, packed) = (archive(&[COMPACT]), bzip2(COMPACT));
    for (name, bytes) in [
        ("cut.tar", &whole[..550]),
        ("refusal.tar", &br#"{"error": "Some machines are still on this Workload"}"#[..]),
        ("cut.pgn.bz2", &packed[..packed.len() / 2]),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let error = import(folder.path(), name, bytes).unwrap_err().to_string();
        assert!(error.contains(name), "{error}");
        assert_eq!(stored(folder.path()), []);
    }
}
