//! The board against shakmaty, on random games.

use proptest::strategy::Strategy;
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, Position, PositionError, Role};

use super::*;
use crate::cpu::{Level, SCALAR, dispatch};
use crate::testing::{RandomGame, for_all, games};

const STARTS: [&str; 6] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    "qrk3r1/1p1p2pp/8/2P1p3/2p1P3/8/1P1P2PP/QR3KR1 w GBgb - 0 1",
    "rk5r/1P4P1/8/8/8/8/1p4p1/2R3KR w HCha - 0 1",
    "nrkbbrqn/pppppppp/8/8/8/8/PPPPPPPP/BBRKRNNQ w ECfb - 0 1",
];

fn position(fen: &str) -> Chess {
    let parsed = fen.parse::<Fen>().unwrap().into_position(CastlingMode::Chess960);
    parsed.or_else(PositionError::ignore_too_much_material).unwrap()
}

pub(crate) fn board(fen: &str) -> Board {
    Board::from_position(&position(fen))
}

pub(crate) fn find_move(board: &Board, uci: &str) -> Move {
    board.legal_moves(SCALAR).into_iter().find(|mv| mv.to_uci(false) == uci).unwrap()
}

/// Any game, standard or Chess960.
pub(crate) fn any_game() -> impl Strategy<Value = RandomGame> {
    games(STARTS.map(position), 150)
}

/// A fixed set of games to work on, as each position with the move played from it.
pub(crate) fn random_games(count: usize) -> Vec<Vec<(Chess, shakmaty::Move)>> {
    let mut dice = fastrand::Rng::with_seed(1);
    let play_out = |fen| {
        let mut position = position(fen);
        let turns = std::iter::from_fn(|| {
            let mv = dice.choice(position.legal_moves())?;
            let before = position.clone();
            position.play_unchecked(mv);
            Some((before, mv))
        });
        turns.take(150).collect()
    };
    STARTS.into_iter().cycle().take(count).map(play_out).collect()
}

fn sorted(moves: impl IntoIterator<Item = Move>) -> Vec<Move> {
    let mut moves: Vec<_> = moves.into_iter().collect();
    moves.sort_by_key(|mv| mv.bits());
    moves
}

#[test]
fn moves_equal_shakmatys_on_every_instruction_set() {
    let levels = Level::available();
    let check = |position: &Chess| {
        let board = Board::from_position(position);
        let expected = sorted(position.legal_moves().into_iter().map(Move::from_shakmaty));
        for &level in &levels {
            assert_eq!(sorted(dispatch!(level, cpu => board.legal_moves(cpu))), expected);
            let (mut noisy, mut quiet) = (WideMoves::new(), WideMoves::new());
            dispatch!(level, cpu => board.list_noisy(cpu, &mut noisy));
            dispatch!(level, cpu => board.list_quiet(cpu, board.threats(cpu).all, &mut quiet));
            let [noisy, quiet] = [noisy, quiet]
                .map(|list| sorted(list.into_iter().map(|bits| Move::from_bits(bits as u16))));
            assert!(noisy.iter().all(|mv| mv.is_noisy()) && !quiet.iter().any(|mv| mv.is_noisy()));
            assert_eq!(sorted([noisy, quiet].concat()), expected, "{level}");
        }
        assert_eq!(board.count_moves(SCALAR), expected.len());
        let by_piece = |&mv: &Move| !matches!(board.mover(mv).role(), Role::Pawn | Role::King);
        assert!(
            board.in_check() || board.only_pieces_can_move(SCALAR) == expected.iter().all(by_piece)
        );
    };
    for_all(600, any_game(), |game| game.turns.iter().for_each(|(position, _)| check(position)));
}

#[test]
fn a_piece_that_is_spared_cannot_be_taken() {
    for_all(100, any_game(), |game| {
        for (position, _) in game.turns {
            let threats = Board::from_position(&position).threats(SCALAR);
            for mv in position.legal_moves().into_iter().filter(|mv| !mv.is_castle()) {
                let mut after = position.clone();
                after.play_unchecked(mv);
                let takers = after.king_attackers(mv.to(), after.turn(), after.board().occupied());
                assert!(takers.is_empty() || !threats.spares(Move::from_shakmaty(mv)), "{mv}");
            }
        }
    });
}

#[test]
fn a_played_board_equals_a_rebuilt_one() {
    for_all(600, any_game(), |game| {
        let mut board = Board::from_position(&game.turns[0].0);
        for (position, mv) in game.turns {
            assert_eq!(board, Board::from_position(&position));
            assert_eq!(Board::from_position(&board.to_position().unwrap()), board);
            assert_eq!(board.checkers(), position.checkers());
            assert_eq!(board.is_insufficient_material(), position.is_insufficient_material());
            assert_eq!(board.to_shakmaty_move(Move::from_shakmaty(mv)), mv);
            board = board.play(SCALAR, Move::from_shakmaty(mv));
        }
    });
}

#[test]
fn of_all_bit_patterns_only_the_generated_moves_are_legal() {
    for_all(330, any_game(), |mut game| {
        let board = Board::from_position(&game.turns.pop().unwrap().0);
        let accepted = (0..=u16::MAX).map(Move::from_bits).filter(|&mv| board.is_legal(SCALAR, mv));
        assert_eq!(sorted(accepted), sorted(board.legal_moves(SCALAR)));
    });
}

#[test]
fn perft_equals_shakmatys() {
    for fen in STARTS {
        let expected = shakmaty::perft(&position(fen), 4);
        for level in Level::available() {
            assert_eq!(perft(level, &board(fen), 4), expected, "{fen} on {level:?}");
        }
    }
}

#[test]
fn the_list_holds_more_moves_than_any_game_has() {
    let crowded = board("QQQQQQBk/Q5RB/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - - 0 1");
    assert_eq!(crowded.legal_moves(SCALAR).len(), 271);
}

#[test]
fn exchanges_have_their_exact_value() {
    let [pawn, knight, _, rook, queen, _] = Role::ALL.map(exchange_value);
    for (fen, uci, value) in [
        ("4k3/8/8/3p4/8/8/3R4/4K3 w - - 0 1", "d2d5", pawn),
        ("4k3/8/4p3/3p4/8/8/3R4/4K3 w - - 0 1", "d2d5", pawn - rook),
        // The second rook joins in from behind the first.
        ("3rk3/8/8/3n4/8/8/3R4/3RK3 w - - 0 1", "d2d5", knight),
        // The king may take back only on an undefended square.
        ("4k3/3p4/8/8/8/8/3R4/3RK3 w - - 0 1", "d2d7", pawn),
        ("4k3/3p4/8/8/8/8/3R4/4K3 w - - 0 1", "d2d7", pawn - rook),
        // En passant opens the file behind the captured pawn.
        ("4k3/8/8/3pP3/8/8/3r4/4K3 w - d6 0 1", "e5d6", 0),
        ("7k/P7/8/8/8/8/8/4K3 w - - 0 1", "a7a8q", queen - pawn),
        ("1r5k/P7/8/8/8/8/8/4K3 w - - 0 1", "a7a8q", -pawn),
    ] {
        let board = board(fen);
        let mv = find_move(&board, uci);
        assert!(board.see_at_least(SCALAR, mv, value), "{fen}");
        assert!(!board.see_at_least(SCALAR, mv, value + 1), "{fen}");
    }
}

#[test]
#[ignore = "needs the perft suites in JADOUBE_TEST_DATA"]
fn perft_agrees_with_the_published_counts() {
    let folder = std::path::Path::new(&std::env::var("JADOUBE_TEST_DATA").unwrap()).join("perft");
    let mut checked = 0;
    for file in std::fs::read_dir(folder).unwrap() {
        for line in std::fs::read_to_string(file.unwrap().path()).unwrap().lines() {
            let mut fields = line.split(';').map(str::trim);
            let board = board(fields.next().unwrap());
            for (depth, count) in fields.filter_map(|field| field[1..].split_once(' ')) {
                let count: u64 = count.parse().unwrap();
                if count <= 10_000_000 {
                    let found = perft(Level::current(), &board, depth.parse().unwrap());
                    assert_eq!(found, count, "{line}");
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 20_000, "only {checked} counts were found");
}
