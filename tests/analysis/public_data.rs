//! The readers and the prover on public files.

use std::fs;
use std::ops::ControlFlow;

use jadoube::internal::formats::Epd;
use jadoube::internal::formats::TextLines;
use jadoube::internal::formats::{PgnEntry, PgnGame, PgnReader, Variation};
use pgn_reader::{SanPlus, Skip, Visitor};

use crate::common;
use crate::solve::solve;

fn files(folder: &str) -> impl Iterator<Item = std::path::PathBuf> {
    fs::read_dir(common::data(folder)).unwrap().map(|entry| entry.unwrap().path())
}

fn records(bytes: &[u8]) -> Vec<PgnGame> {
    let record = |entry| match entry {
        Ok(PgnEntry::Game(_, record)) => Some(record),
        Ok(PgnEntry::Text(_)) => None,
        Ok(PgnEntry::Warning(guess)) if guess.contains("is read as windows-1252") => None,
        other => panic!("{other:?}"),
    };
    PgnReader::new(bytes).unwrap().filter_map(record).collect()
}

/// Lists where every move goes, variations included, as another crate reads them.
struct Oracle;

impl Visitor for Oracle {
    type Tags = ();
    type Movetext = Vec<String>;
    type Output = Vec<String>;

    fn begin_tags(&mut self) -> ControlFlow<Self::Output> {
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<Self::Output, Self::Movetext> {
        ControlFlow::Continue(Vec::new())
    }

    fn san(&mut self, moves: &mut Self::Movetext, san: SanPlus) -> ControlFlow<Self::Output> {
        moves.push(target(&san.to_string()));
        ControlFlow::Continue(())
    }

    fn begin_variation(&mut self, _: &mut Self::Movetext) -> ControlFlow<Self::Output, Skip> {
        ControlFlow::Continue(Skip(false))
    }

    fn end_game(&mut self, moves: Self::Movetext) -> Self::Output {
        moves
    }
}

/// The end of a move, which is the same however much of its origin is written.
fn target(san: &str) -> String {
    let san = san.trim_end_matches(['+', '#']);
    san[san.len() - 2..].to_owned()
}

fn targets(line: &Variation) -> Vec<String> {
    let of_node =
        line.moves.iter().map(|node| (target(&node.san), node.variations.iter().flat_map(targets)));
    of_node.flat_map(|(played, instead)| std::iter::once(played).chain(instead)).collect()
}

#[test]
#[ignore = "needs JADOUBE_TEST_DATA"]
fn every_pgn_file_reads_as_in_pgn_reader_and_survives_writing() {
    let mut games = 0;
    for path in files("pgn") {
        let bytes = fs::read(&path).unwrap();
        let ours = records(&bytes);
        let written: String = ours.iter().map(PgnGame::to_string).collect();
        let again: String = records(written.as_bytes()).iter().map(PgnGame::to_string).collect();
        assert!(written == again, "{path:?}");

        // The oracle knows castling only in SAN, so it is given that file as we write it.
        let bytes = if path.ends_with("uci-moves.pgn") { written.as_bytes() } else { &bytes };
        let (mut reader, mut oracle) = (pgn_reader::Reader::new(bytes), Oracle);
        let theirs =
            reader.read_games(&mut oracle).map(Result::unwrap).filter(|moves| !moves.is_empty());
        assert!(
            theirs.eq(ours.iter().map(|it| targets(&it.line)).filter(|it| !it.is_empty())),
            "{path:?}"
        );
        games += ours.len();
    }
    assert_eq!(games, 964);
}

#[test]
#[ignore = "needs JADOUBE_TEST_DATA"]
fn every_suite_reads_and_every_short_mate_is_exact() {
    let mut short_mates = 0;
    for path in files("suites") {
        let mut lines = TextLines::new(fs::File::open(&path).unwrap()).unwrap();
        while let Some(line) = lines.next_line().unwrap() {
            let epd = Epd::parse(&line).expect(&line).unwrap();
            if let Some(moves @ 1..=4) = epd.goal().expect(&line).mate
                && path.ends_with("mates.epd")
            {
                let (moves, fen) = (moves.unsigned_abs(), epd.game.fen());
                assert!(solve(moves, &fen).starts_with(&format!("mate in {moves}: ")), "{line}");
                assert!(moves == 1 || solve(moves - 1, &fen).starts_with("no mate"), "{line}");
                short_mates += 1;
            }
        }
    }
    assert_eq!(short_mates, 56);
}
