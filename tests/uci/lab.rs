//! The lab's commands and recipes, as the manual gives them. `gpu/check` follows recipes too.

use std::fs;
use std::io::Write;

use jadoube::internal::eval::Weights;
use tempfile::TempDir;

use crate::common::{self, Ran, Uci};

const SMALL_NETWORK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/network-2.nnue");

/// A folder that holds these files, and a small network named `old`.
pub fn scratch(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(SMALL_NETWORK, folder.path().join("old")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// Runs `jadoube lab` in `folder`, which also holds its games. Lines after the first are its input.
pub fn lab(folder: &TempDir, lines: &str) -> Ran {
    let (args, input) = lines.split_once('\n').unwrap_or((lines, ""));
    let mut command = common::jadoube();
    command.current_dir(folder).args(["lab", "--folder", "."]).args(args.split(' '));
    common::run_command(&mut command, input)
}

/// What a command prints that has nothing to complain of.
#[track_caller]
pub fn succeed(folder: &TempDir, lines: &str) -> String {
    let ran = lab(folder, lines);
    assert!(ran.status == 0 && !ran.stderr.contains("warning"), "{lines}: {ran:?}");
    ran.stdout
}

#[track_caller]
fn fail(folder: &TempDir, lines: &str, complaint: &str) -> Ran {
    let ran = lab(folder, lines);
    assert!(ran.status == 1 && ran.stderr.contains(complaint), "{lines}: {ran:?}");
    ran
}

fn network(folder: &TempDir, name: &str) -> Weights {
    Weights::load(&folder.path().join(name)).unwrap()
}

/// The held-out loss before and after the first training in a report.
fn losses(report: &str) -> [f64; 2] {
    let words: Vec<_> = report.split_once("held-out loss ").unwrap().1.split([' ', ',']).collect();
    [words[0], words[2]].map(|word| word.parse().unwrap())
}

#[test]
fn an_order_shows_the_settings_in_force() {
    let recipe = "# A comment\n\ntrain huber=0.1 seconds=1 samples=9 # replay=x\nplay samples=0";
    assert_eq!(
        succeed(&scratch(&[]), &format!("follow --dry-run\n{recipe}")),
        "train samples=9 window=0.9 future=0.25 result=0 stretch=1 huber=0.1 batch=16384 \
         rate=0.0005 relation-rate=0 decay=2 settle=0.1\n\
         play samples=0 nodes=300 random=4 chess960=0 lambda=0.92\n"
    );
}

#[test]
fn a_bad_line_is_named_before_any_work() {
    let folder = scratch(&[]);
    for (line, complaint) in [
        ("dance", "unknown verb dance"),
        ("train pull=0.1", "unknown setting pull"),
        ("play nodes=nan", "nodes is not a number from 1 to 1000000"),
        ("match one", "the second network is missing"),
        ("play fast", "unexpected word fast"),
    ] {
        fail(&folder, &format!("follow\nsave early\n{line}"), &format!("line 2: {complaint}\n"));
        assert!(!folder.path().join("early").exists());
    }
}

#[test]
fn an_order_that_lacks_something_says_what() {
    let folder =
        scratch(&[("bad.epd", "\u{feff}4k3/8/8/8/8/8/4P3/4K3 w - -\r\n\r\n4k3/8 w - -\r\n")]);
    for (line, complaint) in [
        ("train", "there are too few games"),
        ("centre", "there are too few games"),
        ("correct", "there are too few games"),
        ("games nowhere", "nowhere: it holds no games"),
        ("endings nowhere samples=5", "nowhere: it has no Syzygy tables"),
        ("openings bad.epd", "bad.epd: line 3"),
        ("take embedded width=128", "embedded: the network is wider than 128"),
    ] {
        fail(&folder, &format!("follow\n{line}"), &format!("line 1: {complaint}"));
    }
    fail(&folder, "follow\ntake old\nplay samples=1 nodes=1\ncentre", "has no relation network");
}

#[test]
fn one_recipe_goes_from_nothing_to_a_file_that_the_engine_plays() {
    let folder = scratch(&[]);
    let recipe = "follow\ntake piece-values width=128\nplay samples=300 nodes=5 random=10 seed=1\n\
        train samples=512 batch=128 rate=0.01 relation-rate=0.01 seed=1\n\
        adjudicate win=300 win-plies=1\nfit-wdl games=100 nodes=5 seed=1\nsave new\n\
        load new width=256\nsave wider\nprobe nodes=1\nsamples kept\nplay samples=20 nodes=5 seed=1\n\
        train samples=8 batch=8 seed=1\nsave plain";
    let report = succeed(&folder, recipe);
    let [new, wider, plain] = ["new", "wider", "plain"].map(|name| network(&folder, name));
    assert!(report.contains(&format!("won at {} ", new.wdl.half_won[1])), "{report}");
    assert!(new.relations.is_some() && wider.relations == new.relations && wider.wdl == new.wdl);
    assert!(plain.relations.is_none() && plain.shape == wider.shape && wider.shape.width == 256);

    let mut engine = Uci::start();
    engine.set("EvalFile", folder.path().join("new").display());
    crate::assert_sound("startpos", &engine.search("startpos", "depth 3"));
}

#[test]
fn the_seed_decides_the_samples_and_the_network_on_any_threads() {
    let run = |threads, seed| {
        let folder = scratch(&[]);
        // Enough games for several lots.
        let recipe = format!(
            "follow --threads {threads}\nload piece-values width=256\nsamples kept\n\
             adjudicate draw=600 draw-plies=1 draw-from=3\nplay samples=600 nodes=5 random=10 seed={seed}\n\
             train samples=512 batch=256 rate=0.1 relation-rate=0.1 seed=1\nsave new"
        );
        succeed(&folder, &recipe);
        ["kept", "new"].map(|name| fs::read(folder.path().join(name)).unwrap())
    };
    let (first, other) = (run(1, 1), run(1, 2));
    assert!(first == run(3, 1) && first[0] != other[0] && first[1] != other[1]);
}

#[test]
fn a_bare_adjudicate_changes_nothing() {
    let totals = |order| {
        let recipe =
            format!("follow\ntake embedded\n{order}\nplay samples=1500 nodes=5 random=10 seed=1");
        succeed(&scratch(&[]), &recipe).split_once("in all").unwrap().1.to_owned()
    };
    assert!(totals("") == totals("adjudicate") && totals("") != totals("adjudicate win-plies=9"));
}

#[test]
fn a_damaged_sample_file_keeps_its_whole_samples() {
    let (folder, play) =
        (scratch(&[]), "follow\nsamples kept\ntake old\nplay samples=20 nodes=5 seed=1");
    succeed(&folder, play);
    let path = folder.path().join("kept");
    let mut bytes = fs::read(&path).unwrap();
    bytes[20] ^= 1;
    fs::write(&path, &bytes[..bytes.len() - 5]).unwrap();

    let ran = lab(&folder, play);
    assert!(
        ran.stdout.starts_with(&format!("samples: {} in all", bytes.len() / 32 - 2)),
        "{ran:?}"
    );
    assert!(ran.stderr.contains("left out: 1") && ran.stderr.contains("cut short"), "{ran:?}");
    let again = lab(&folder, "follow\nsamples kept");
    assert!(
        ran.stdout.ends_with(&format!(" {} samples\n", again.stdout.split(' ').nth(1).unwrap()))
    );
    assert_eq!(again.stderr, "warning: kept: damaged samples left out: 1\n");
}

#[test]
fn lopsided_openings_get_a_warning_and_never_a_hang() {
    let folder = scratch(&[("odds", "4k3/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQ -\n")]);
    for order in ["play samples=1 nodes=1", "match piece-values piece-values games=2 nodes=1"] {
        let recipe = format!("follow\ntake piece-values\nopenings odds\n{order}");
        let ran = fail(&folder, &recipe, "line 3: the openings give no games");
        assert_eq!(ran.stderr.matches("odds: 1 of 1 positions tried are lopsided").count(), 1);
    }
}

#[test]
fn openings_read_alike_in_utf16_and_under_gzip() {
    let (folder, fen) = (scratch(&[]), "4k3/8/8/8/8/8/4P3/4K3 w - -");
    let probe = |bytes: &[u8]| {
        fs::write(folder.path().join("starts"), bytes).unwrap();
        succeed(&folder, "follow --openings starts\ntake old\nprobe nodes=1")
    };
    let text = format!("\u{feff}# Réti\r\n{fen} id \"a\";\r\n");
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&utf16).unwrap();
    let plain = probe(fen.as_bytes());
    assert!(plain.starts_with("probe: leaves 210 "), "{plain}");
    for bytes in [text.into(), utf16, gzip.finish().unwrap()] {
        assert_eq!(probe(&bytes), plain);
    }
}

#[test]
fn a_correction_is_learned_and_its_samples_stay_out_of_the_file() {
    let folder = scratch(&[]);
    let recipe = "follow\ntake old\nsamples kept\nplay samples=3000 nodes=20 random=10 seed=1\n\
                  correct samples=5000 seed=1\ntrain future=0 batch=256 seed=1";
    let report = succeed(&folder, recipe);
    let [before, after] = losses(&report);
    assert!(report.contains("; 5000 samples\n") && after < before, "{report}");
    let played = report.lines().nth(1).unwrap().rsplit(' ').nth(1).unwrap();
    assert_eq!(succeed(&folder, "follow\nsamples kept"), format!("samples: {played} in all\n"));
}

#[test]
#[ignore = "needs JADOUBE_TEST_DATA"]
fn endings_join_the_samples_and_their_file() {
    let (folder, tables) = (scratch(&[]), common::data("syzygy"));
    let recipe = format!("follow\ntake old\nsamples kept\nendings {} samples=50", tables.display());
    assert!(succeed(&folder, &recipe).ends_with("endings: 50 samples in all\n"));
    assert_eq!(succeed(&folder, "follow\nsamples kept"), "samples: 50 in all\n");
}

#[test]
fn a_command_stands_for_a_recipe_that_can_be_followed() {
    let folder = scratch(&[]);
    for (command, verbs) in [
        ("run", "take save record take games train save"),
        ("play old --positions 9", "take record"),
        ("train old -o new", "take games train save"),
        ("fit-relations old -o new", "take games train centre save"),
        ("match old", "match"),
        ("fit-wdl old", "take fit-wdl save"),
    ] {
        let recipe = succeed(&folder, &format!("{command} --dry-run"));
        assert!(recipe.lines().map(|line| line.split(' ').next().unwrap()).eq(verbs.split(' ')));
        assert_eq!(succeed(&folder, &format!("follow --dry-run\n{recipe}")), recipe);
    }
    assert_eq!(lab(&folder, "import old old --dry-run").status, 2);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn the_loop_resumes_without_playing_its_games_again() {
    let folder = scratch(&[]);
    let generation = || {
        let report =
            succeed(&folder, "run --generations 1 --positions 1500 --nodes 5 --king-buckets 2");
        let log = fs::read_to_string(folder.path().join("log.jsonl")).unwrap();
        let entry: serde_json::Value = serde_json::from_str(log.lines().last().unwrap()).unwrap();
        let numbers = [&entry["generation"], &entry["totals"]["positions"]].map(|it| it.as_u64());
        (numbers.map(Option::unwrap), report.contains("record: "))
    };
    let ([1, positions @ 1500..3000], true) = generation() else { panic!("no first generation") };
    let shape = network(&folder, "networks/0001.nnue").shape;
    assert_eq!((shape.width, shape.king_buckets.count(), shape.output_buckets), (128, 2, 8));

    // As if it had been killed while training.
    fs::remove_file(folder.path().join("networks/0001.nnue")).unwrap();
    assert_eq!(generation(), ([1, positions], false));
    assert!(matches!(generation(), ([2, more], true) if more >= positions + 1500));
}

#[test]
fn the_loop_starts_from_a_network_once() {
    let (folder, run) = (scratch(&[]), "run --from old --generations 1 --positions 200 --nodes 1");
    succeed(&folder, run);
    assert!(network(&folder, "networks/0001.nnue") == network(&folder, "old"));
    let again = lab(&folder, run);
    assert!(
        again.stderr.contains("not empty") && again.stdout.contains("0003.nnue: "),
        "{again:?}"
    );
}

#[test]
fn games_teach_either_network_what_piece_values_miss() {
    let folder = scratch(&[]);
    let fit = "fit-relations piece-values -o both --passes 6 --rate 0.02";
    fail(&folder, fit, "holds no games");
    assert!(!folder.path().join("both").exists());
    succeed(
        &folder,
        "follow\ntake embedded\nrecord games positions=12000 nodes=1 random=10 seed=1\ntake piece-values\nsave first",
    );

    let [before, after] = losses(&succeed(&folder, fit));
    assert!(after < 0.9 * before, "{before} to {after}");
    let both = network(&folder, "both");
    assert!(
        both.relations.is_some()
            && Weights { relations: None, ..both } == network(&folder, "first")
    );
    let [resumed, _] = losses(&succeed(&folder, "fit-relations both -o more --passes 1"));
    assert!(resumed < (before + after) / 2.0, "{before} to {after}, then {resumed}");

    let [before, after] = losses(&succeed(&folder, "train both -o new --batch 256 --passes 2"));
    assert!(
        after < 0.9 * before && network(&folder, "new").relations.is_none(),
        "{before} to {after}"
    );
    assert_eq!(fail(&folder, "train both -o nowhere/new", "nowhere/new: ").stdout, "");
}

#[test]
fn a_game_file_that_is_cut_short_gets_a_warning() {
    let folder = scratch(&[]);
    assert!(succeed(&folder, "play old --positions 200 --nodes 1").starts_with("record: "));
    fs::write(folder.path().join("games/on its way.games"), "JADOU").unwrap();
    let ran = lab(&folder, "train old -o new");
    assert_eq!(
        (ran.status, ran.stderr.matches("on its way.games: it is cut short").count()),
        (0, 1)
    );
}

#[test]
fn equal_players_tie_and_more_nodes_win() {
    let folder = scratch(&[]);
    let tie = succeed(&folder, "match embedded --games 7 --nodes 50");
    assert!(
        tie.starts_with("match: embedded against embedded: ")
            && tie.contains("0 +/- 0 Elo in 8 games")
    );
    let win = succeed(&folder, "match old old --games 8 --nodes 1500 --second-nodes 10");
    assert!(common::number(&win, "old:").unwrap() > 150, "{win}");
}

#[test]
fn a_model_of_results_is_stored_in_the_network_if_the_games_are_enough() {
    let folder = scratch(&[]);
    let old = network(&folder, "old");
    fail(&folder, "fit-wdl embedded", "embedded: ");
    fail(&folder, "fit-wdl old --games 2 --nodes 1", "too few to fit a model");
    assert!(network(&folder, "old") == old);
    succeed(&folder, "fit-wdl old --games 120 --nodes 50");
    let new = network(&folder, "old");
    assert!(new.wdl != old.wdl && Weights { wdl: old.wdl, ..new } == old);
}

#[test]
#[cfg(feature = "tune")]
fn tuning_moves_the_numbers_and_reports_by_tenths() {
    let report = succeed(&scratch(&[]), "tune old --games 60 --nodes 100");
    let (games, values): (Vec<_>, Vec<_>) =
        report.lines().filter_map(|line| line.split_once(" games:")).unzip();
    assert!(
        games.iter().map(|count| count.parse::<u32>().unwrap()).eq((6..=60).step_by(6)),
        "{report}"
    );
    assert_ne!(values[0], values[9]);
}

#[test]
#[cfg(feature = "tune")]
fn only_named_tunables_are_tuned_and_never_the_clocks() {
    let folder = scratch(&[]);
    let names = |only: &str| {
        let report = succeed(&folder, &format!("tune old --games 1 --nodes 1{only}"));
        Vec::from_iter(report.split(' ').filter_map(|it| Some(it.split_once('=')?.0.to_owned())))
    };
    let (mut all, family) = (names(""), names(" --only correction_*"));
    assert!(all.len() > 20 && !all.iter().any(|name| name.starts_with("time_")));
    assert_eq!(names(&format!(" --only {}", all[0])), all[..1]);
    all.retain(|name| name.starts_with("correction_"));
    assert!(family.len() > 1 && family == all);
    for stray in ["correction", "time_*"] {
        fail(&folder, &format!("tune old --only {},{stray}", all[0]), &format!("'{stray}'"));
    }
}
