//! `gpu/check` also follows the committed recipes, on both labs.

use std::fs;

use super::Workbench;
use super::grammar::read_recipe;
use crate::lab::tests::{SILENT, with_warnings};
use crate::lab::{Monitor, OpeningSet, Result, with_threads};

fn follow(text: &str, monitor: Monitor) -> Result<Vec<String>> {
    let mut workbench = Workbench::new(OpeningSet::default(), None, monitor);
    let reports = read_recipe(text)?.into_iter().map(|order| workbench.follow(&order));
    Ok(reports.collect::<Result<Vec<_>>>()?.concat())
}

/// A folder, and its path as a recipe writes it.
fn scratch() -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let name = folder.path().to_string_lossy().into_owned();
    (folder, name)
}

#[test]
fn an_order_shows_the_settings_in_force() {
    let orders = read_recipe("# A comment\n\ntrain pull=0.1 samples=9 # replay=x\n").unwrap();
    let expected = "train samples=9 window=0.9 future=0.25 result=0 huber=0.1 batch=16384 rate=0.0005 decay=2 settle=0.1";
    assert_eq!((orders.len(), orders[0].line, orders[0].to_string()), (1, 3, expected.into()));
}

#[test]
fn a_bad_line_is_named_before_any_work() {
    for (line, complaint) in [
        ("dance", "unknown verb dance"),
        ("play nods=3", "unknown setting nods"),
        ("play nodes=nan", "nodes is not a number from 1 to 1000000"),
        ("match one", "the second network is missing"),
        ("play fast", "unexpected word fast"),
    ] {
        let error = read_recipe(&format!("play seconds=1000\n{line}")).unwrap_err();
        assert_eq!(error.to_string(), format!("line 2: {complaint}"));
    }
}

#[test]
fn the_seed_decides_the_samples_and_the_network_on_any_threads() {
    let run = |threads, seed| {
        let (_folder, at) = scratch();
        // Enough games for several lots.
        let text = format!(
            "load piece-values width=256\nsamples {at}/samples\nadjudicate draw=600 draw-plies=1 draw-from=3\n\
             play samples=600 nodes=5 random=10 seed={seed}\ntrain samples=512 batch=256 rate=0.1 seed=1\nsave {at}/network"
        );
        with_threads(threads, || follow(&text, SILENT)).unwrap().unwrap();
        ["samples", "network"].map(|name| fs::read(format!("{at}/{name}")).unwrap())
    };
    let (first, other) = (run(1, 1), run(1, 2));
    assert!(first == run(3, 1) && first[0] != other[0] && first[1] != other[1]);
}

#[test]
fn a_damaged_sample_file_keeps_its_whole_samples() {
    let (_folder, at) = scratch();
    let (path, reopen) = (format!("{at}/kept"), format!("samples {at}/kept\n"));
    let play = format!("{reopen}load piece-values width=256\nplay samples=20 nodes=5 seed=1");
    with_warnings(|_| follow(&play, SILENT)).0.unwrap();
    let mut bytes = fs::read(&path).unwrap();
    let count = bytes.len() / 32;
    bytes[20] ^= 1;
    fs::write(&path, &bytes[..bytes.len() - 5]).unwrap();

    let (report, warnings) = with_warnings(|monitor| follow(&play, monitor).unwrap());
    assert_eq!((&report[0], warnings.len()), (&format!("samples: {} in all", count - 2), 2));
    let (again, warnings) = with_warnings(|monitor| follow(&reopen, monitor).unwrap());
    assert!(report[1].ends_with(&format!(" {} samples", again[0].split(' ').nth(1).unwrap())));
    assert_eq!(warnings, [format!("{path}: damaged samples left out: 1")]);
}

#[test]
fn lopsided_openings_get_a_warning_and_never_a_hang() {
    let (_folder, at) = scratch();
    fs::write(format!("{at}/odds"), "4k3/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQ -\n").unwrap();
    for order in ["play samples=1 nodes=1", "match piece-values piece-values games=2 nodes=1"] {
        let text = format!("load piece-values width=256\nopenings {at}/odds\n{order}");
        let (result, warnings) = with_warnings(|monitor| follow(&text, monitor));
        assert!(result.unwrap_err().to_string().starts_with("line 3: the openings give no games"));
        assert!(
            matches!(&warnings[..], [only] if only.contains("odds: 1 of 1 positions tried are lopsided"))
        );
    }
}
