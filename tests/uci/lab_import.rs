//! `lab import`: PGN with scores becomes game files.

use std::fs;
use std::io::Write;

use jadoube::internal::eval::Weights;
use jadoube::internal::lab::GameFile;
use tempfile::TempDir;

use crate::common::Ran;
use crate::lab::{lab, scratch};

/// As game files hold them.
const MATE: i32 = 32_000;
const TABLEBASE_WIN: i32 = 30_999;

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

/// For a network whose pawn is 200 with all the material, and 300 with none.
fn import(folder: &TempDir, name: &str, bytes: &[u8]) -> Ran {
    let mut weights = Weights::load(&folder.path().join("old")).unwrap();
    weights.wdl.half_won = [300, 200];
    fs::write(folder.path().join("played"), weights.encode()).unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    lab(folder, &format!("import played {name}"))
}

/// The exit status; then the games added, their positions, and the games that were known and unfit.
fn counts(ran: Ran) -> Vec<i32> {
    let numbers = ran.stdout.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse);
    [ran.status].into_iter().chain(numbers).collect()
}

#[derive(Debug, PartialEq)]
struct Stored {
    result: u8,
    nodes: u64,
    white_begins: bool,
    moves: Vec<(String, Option<i32>)>,
}

/// By their results, Black's wins first.
fn stored(folder: &TempDir) -> Vec<Stored> {
    let mut games = Vec::new();
    for file in fs::read_dir(folder.path().join("games")).into_iter().flatten() {
        let unread = GameFile::open(&file.unwrap().path()).unwrap().read(|game| {
            let moves = game.moves.iter().map(|it| (it.mv.to_uci(true), it.score.map(i32::from)));
            let (white_begins, moves) = (game.start.turn().is_white(), moves.collect());
            games.push(Stored { result: game.result, nodes: game.nodes, white_begins, moves });
        });
        assert_eq!(unread.unwrap(), 0);
    }
    games.sort_by_key(|game| game.result);
    games
}

#[test]
fn a_jobs_archive_gives_moves_results_and_scores_in_the_networks_units() {
    let folder = scratch(&[]);
    let ran = import(&folder, "3.pgn.tar", &archive(&[COMPACT, VERBOSE]));
    assert_eq!(counts(ran), [0, 2, 6, 0, 0]);
    let [compact, verbose] = &stored(&folder)[..] else { panic!("two games") };

    let expected = [("e7e5", 100), ("g2g4", -250), ("d8h4", MATE - 1)];
    assert_eq!(compact.moves, expected.map(|(mv, score)| (mv.into(), Some(score))));
    assert_eq!((compact.result, compact.white_begins), (0, false));

    let expected = [
        ("e1b1", Some(TABLEBASE_WIN)),
        ("e8e7", None),
        ("c1b1", Some(0)),
        ("e7e6", Some(6 - MATE)),
    ];
    assert_eq!(verbose.moves, expected.map(|(mv, score)| (mv.into(), score)));
    assert_eq!((verbose.result, verbose.nodes), (1, 4721));
}

#[test]
fn a_score_is_scaled_by_the_material_before_its_move() {
    let folder = scratch(&[]);
    // The two queens are 18 of 78 points, so a pawn is 300 - 100 * 18 / 78.
    let pgn = "[FEN \"3qk3/8/8/8/8/8/8/3QK3 w - - 0 1\"]\n\n1. Qxd8+ {+1.00/1} 1/2-1/2";
    import(&folder, "games.pgn", pgn.as_bytes());
    assert_eq!(stored(&folder)[0].moves, [("d1d8".into(), Some(277))]);
}

#[test]
fn a_second_import_adds_only_what_is_new() {
    let folder = scratch(&[]);
    assert_eq!(counts(import(&folder, "a.pgn.bz2", &bzip2(COMPACT))), [0, 1, 3, 0, 0]);
    let grown = archive(&[COMPACT, VERBOSE]);
    assert_eq!(counts(import(&folder, "3.pgn.tar", &grown)), [0, 1, 3, 1, 0]);
    assert_eq!(stored(&folder).len(), 2);
}

#[test]
fn games_that_teach_nothing_true_are_counted_and_left_out() {
    let folder = scratch(&[]);
    let pgn = [
        "1. e4 {+0.10/5} *",
        "1. e4 {a 1/2 chance} e5 {1/2-1/2} 1-0",
        "[Termination \"time forfeit\"]\n\n1. e4 {+0.10/5} 0-1",
        "1. e4 {+0.10/5} e4 {+0.10/5} 1-0",
        COMPACT,
    ];
    let ran = import(&folder, "games.pgn", pgn.join("\n\n").as_bytes());
    assert!(ran.stderr.ends_with("games that could not be read: 1\n"), "{ran:?}");
    assert_eq!(counts(ran), [1, 1, 3, 0, 3]);
}

#[test]
fn a_damaged_download_is_named() {
    let (whole, packed) = (archive(&[COMPACT]), bzip2(COMPACT));
    for (name, bytes) in [
        ("cut.tar", &whole[..550]),
        ("refusal.tar", &br#"{"error": "Some machines are still on this Workload"}"#[..]),
        ("cut.pgn.bz2", &packed[..packed.len() / 2]),
    ] {
        let folder = scratch(&[]);
        let ran = import(&folder, name, bytes);
        assert!(ran.status == 1 && ran.stderr.contains(&format!("error: {name}")), "{ran:?}");
        assert_eq!(stored(&folder), []);
    }
}
