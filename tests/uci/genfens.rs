//! `genfens`, as OpenBench calls it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use jadoube::Game;

use crate::common::run;

const PAWNS: &str = "4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - -";

fn book(folder: &Path, name: &str, text: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    fs::write(&path, text).unwrap();
    path
}

fn board(fen: &str) -> &str {
    fen.split(' ').next().unwrap()
}

fn genfens(order: &str) -> Vec<String> {
    let ran = run(&[&format!("genfens {order}"), "quit"], "");
    assert_eq!(ran.status, 0, "{ran:?}");
    ran.stdout.lines().map(|l| l.strip_prefix("info string genfens ").unwrap().into()).collect()
}

#[test]
fn genfens_gives_playable_openings_that_follow_the_seed() {
    let fens = genfens("6 seed 18446744073709551615 book None");
    assert_eq!(fens.iter().collect::<HashSet<_>>().len(), 6);
    for fen in &fens {
        assert_eq!(fen.split(' ').count(), 6);
        assert_eq!(Game::from_fen(fen, false).unwrap().outcome(), None);
    }
    assert_eq!(genfens("2 seed 18446744073709551615 book None"), fens[..2]);
    assert_ne!(genfens("2 seed 1 book None"), fens[..2]);
}

#[test]
fn a_path_may_have_spaces_and_be_followed_by_other_words() {
    let folder = tempfile::tempdir().unwrap();
    book(folder.path(), "my", "a file that is not meant");
    let path = book(folder.path(), "my seed  book.epd", format!("{PAWNS} id \"pawns\";\r\n"));
    let fens = genfens(&format!("3 seed 5 book {} ", path.display()));
    assert_eq!(fens.len(), 3);
    assert!(fens.iter().all(|fen| !fen.contains(['r', 'R'])), "{fens:?}");
    assert_eq!(genfens(&format!("3 seed 5 book {} moves 8", path.display())), fens);
}

#[test]
fn a_pgn_book_gives_the_positions_at_which_its_games_end() {
    let folder = tempfile::tempdir().unwrap();
    let queens_off = "[Event \"?\"]\n\n1. d4 e5 2. dxe5 d6 3. exd6 Qxd6 4. Qxd6 Bxd6 1/2-1/2\n\n";
    let set_up = format!("[SetUp \"1\"]\n[FEN \"{PAWNS} 0 20\"]\n\n20. e4 {{book}} e5 *\n");
    let path = book(folder.path(), "book.PGN", format!("{queens_off}{set_up}"));
    let fens = genfens(&format!("12 seed 1 book {}", path.display()));
    assert!(fens.iter().all(|fen| !board(fen).contains(['q', 'Q'])), "{fens:?}");
    let with_rooks = fens.iter().filter(|fen| board(fen).contains('R')).count();
    assert!((1..12).contains(&with_rooks), "{fens:?}");
}

#[test]
fn a_bad_book_is_named_with_its_fault() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text, fault) in [
        ("empty book.epd", "", "holds no position"),
        ("book.epd", "\n8/8/8 w - -\n", "line 2"),
        ("book.pgn", "1. e4 *\n\n1. e4 e4 *\n", "game 2"),
    ] {
        let path = book(folder.path(), name, text);
        let ran = run(&[&format!("genfens 1 seed 1 book {}", path.display()), "quit"], "");
        assert_eq!(ran.status, 1, "{ran:?}");
        assert!(ran.stdout.contains(name) && ran.stdout.contains(fault), "{ran:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn millions_of_lines_are_all_drawn_from_in_constant_memory() {
    let folder = tempfile::tempdir().unwrap();
    let openings_and_peak_kib = |repeats| {
        let halves = ["k7/p7/8/8/8/8/P7/K7 w - -\n", "kn6/p7/8/8/8/8/P7/KN6 w - -\n"];
        let path = book(folder.path(), "book.epd", halves.map(|l| l.repeat(repeats)).concat());
        let mut uci = crate::common::Uci::start();
        uci.send(&format!("genfens 16 seed 1 book {}", path.display()));
        let lines: Vec<_> = (0..16).flat_map(|_| uci.expect("info string genfens")).collect();
        let status = fs::read_to_string(format!("/proc/{}/status", uci.id())).unwrap();
        let peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1);
        (lines, peak.unwrap().parse::<u64>().unwrap())
    };
    let ((_, small), (lines, large)) = (openings_and_peak_kib(1), openings_and_peak_kib(1_300_000));
    assert!(large < small + (16 << 10), "{small} KiB became {large} KiB");
    let with_knights = lines.iter().filter(|line| line.contains('N')).count();
    assert!((1..16).contains(&with_knights), "{lines:?}");
}
