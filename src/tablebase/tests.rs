use std::fs;
use std::path::PathBuf;

use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, Color, Position, Setup, Square};

use super::root::RootRanking;
use super::rounding::GoesOn;
use super::*;
use crate::board::Board;
use crate::cpu::SCALAR;

fn folder() -> PathBuf {
    PathBuf::from(std::env::var_os("JADOUBE_TEST_DATA").expect("JADOUBE_TEST_DATA")).join("syzygy")
}

fn tablebase() -> Tablebase {
    let tablebase = Tablebase::open(&[folder()]);
    assert_eq!((tablebase.file_count(), tablebase.take_warnings()), (70, vec![]));
    tablebase
}

fn board(fen: &str) -> Board {
    let fen: Fen = fen.parse().unwrap();
    Board::from_position(&fen.into_position(CastlingMode::Standard).unwrap())
}

/// A random legal placing of `pieces`, as FEN letters, with White to move.
fn scatter(pieces: &str, rng: &mut fastrand::Rng) -> Chess {
    loop {
        let mut setup = Setup { turn: Color::White, ..Setup::empty() };
        for piece in pieces.chars().filter_map(shakmaty::Piece::from_char) {
            setup.board.set_piece_at(Square::new(rng.u32(..64)), piece);
        }
        if let Ok(position) = setup.position::<Chess>(CastlingMode::Standard)
            && position.board().occupied().count() == pieces.len()
        {
            return position;
        }
    }
}

fn with_counter(position: &Chess, halfmoves: u32) -> Board {
    let setup = Setup { halfmoves, ..position.to_setup(shakmaty::EnPassantMode::Legal) };
    Board::from_position(&setup.position(CastlingMode::Standard).unwrap())
}

/// Plays random moves of the top rank, the worst that a search could do, until the game ends.
fn white_mates(tablebase: &Tablebase, mut board: Board, rng: &mut fastrand::Rng) -> bool {
    let mut keys = Vec::new();
    while let Some(RootRanking { moves, .. }) = tablebase.rank_root(&board, &keys, true, &|_| true)
    {
        let repeats = keys.iter().filter(|&&key| key == board.key()).count();
        if board.halfmove_clock() >= 100 || repeats >= 2 {
            return false;
        }
        let best = moves.iter().filter(|ranked| ranked.rank == moves[0].rank).count();
        keys.push(board.key());
        board = board.play(SCALAR, moves[rng.usize(..best)].mv);
    }
    board.turn() == Color::Black && board.in_check() && board.legal_moves(SCALAR).is_empty()
}

#[test]
#[ignore = "needs the tables in JADOUBE_TEST_DATA"]
fn probes_agree_with_the_published_results() {
    let tablebase = tablebase();
    let expected = fs::read_to_string(folder().join("expected.epd")).unwrap();
    for line in expected.lines() {
        let (fen, results) = line.split_once(" wdl ").unwrap();
        let wdl: i32 = results.split_once(';').unwrap().0.parse().unwrap();
        assert_eq!(tablebase.probe_wdl(&board(fen)).map(i32::from), Some(wdl), "{line}");
    }
    assert_eq!(expected.lines().count(), 200);
}

/// At the highest counter called a win, any top-ranked play mates. One higher, the defence holds.
#[test]
#[ignore = "needs the tables in JADOUBE_TEST_DATA"]
fn the_edge_of_the_fifty_move_rule_is_exact() {
    let tablebase = tablebase();
    let mut rng = fastrand::Rng::with_seed(7);
    let endings = ["KRk", "KPk", "KBNk", "KRRk", "KPPk", "KQkr", "KRkn", "KRkp", "KQkp", "KPkp"];
    for pieces in endings.into_iter().cycle().take(50) {
        let (position, plies) = loop {
            let position = scatter(pieces, &mut rng);
            let plies = tablebase.dtz(&position).unwrap().ignore_rounding().0;
            if plies > 2 {
                break (position, plies.unsigned_abs());
            }
        };
        for counter in [0, 99 - plies, 100 - plies, 101 - plies] {
            let board = with_counter(&position, counter);
            let outcome =
                tablebase.rank_root(&board, &[], true, &|_| true).unwrap().moves[0].outcome;
            let (won, fen) = (outcome == Some(Wdl::Win), Fen::try_from(board.to_setup()).unwrap());
            assert!(won || counter + plies >= 100, "{fen}");
            assert_eq!(white_mates(&tablebase, board, &mut rng), won, "{fen}");
        }
    }
}

/// Eight moves look alike in the table, and two of them are a ply too slow.
#[test]
#[ignore = "needs the tables in JADOUBE_TEST_DATA"]
fn a_proved_win_outranks_every_guess() {
    let (tablebase, board) = (tablebase(), board("4KR1N/8/8/8/8/8/1k6/8 w - - 79 90"));
    let best = |goes_on: GoesOn| -> Vec<_> {
        let moves = tablebase.rank_root(&board, &[], true, goes_on).unwrap().moves;
        assert_eq!(moves[0].outcome, Some(Wdl::Win));
        moves.iter().filter(|it| it.rank == moves[0].rank).map(|it| it.mv).collect()
    };
    let (guessed, all, first) = (best(&|_| false), best(&|_| true), best(&|proved| !proved));
    assert_eq!((guessed.len(), all.len(), first.len()), (8, 6, 1));
    assert!(all.contains(&first[0]));
}

#[test]
#[ignore = "needs the tables in JADOUBE_TEST_DATA"]
fn changed_bytes_never_cause_a_panic() {
    let mut rng = fastrand::Rng::with_seed(3);
    let copy = tempfile::tempdir().unwrap();
    let mut noticed = 0;
    for _ in 0..150 {
        let (ending, pieces) = *rng.choice(&[("KRvK", "KRk"), ("KPvK", "KPk")]).unwrap();
        for name in [format!("{ending}.rtbw"), format!("{ending}.rtbz")] {
            let mut bytes = fs::read(folder().join(&name)).unwrap();
            // Mostly near the start, where the structure is.
            let reach = rng.usize(1..bytes.len());
            bytes[rng.usize(..reach)] = rng.u8(..);
            fs::write(copy.path().join(name), bytes).unwrap();
        }
        let tablebase = Tablebase::open(&[copy.path().into()]);
        tablebase.take_warnings();
        tablebase.rank_root(
            &with_counter(&scatter(pieces, &mut rng), rng.u32(..100)),
            &[],
            true,
            &|_| true,
        );
        noticed += tablebase.take_warnings().len();
    }
    assert!(noticed > 0);
}

#[test]
fn a_file_of_zeros_is_named_once_at_its_first_probe() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("KRvK.rtbw");
    fs::write(&file, [0; 208]).unwrap();
    let tablebase = Tablebase::open(&[folder.path().into()]);
    tablebase.take_warnings();

    let board = board("8/8/8/4k3/8/8/8/R3K3 w - - 0 1");
    assert_eq!(tablebase.probe_wdl(&board), None);
    assert!(tablebase.rank_root(&board, &[], true, &|_| true).is_none());
    let warning = format!("the Syzygy file {} is damaged", file.display());
    assert_eq!(tablebase.take_warnings(), [warning]);
    assert_eq!(tablebase.probe_wdl(&board), None);
    assert!(tablebase.take_warnings().is_empty());
}
