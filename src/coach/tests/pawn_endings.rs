use shakmaty::{Bitboard, Color, Square};

use crate::coach::explain::kpk::Kpk;
use crate::coach::explain::pawn_endings::{Chase, Opposition, Race, races};
use crate::rules::tests::game;

fn race(fen: &str) -> Race {
    races(game(fen, "").position())[0]
}

#[test]
fn the_square_minds_who_moves() {
    assert_eq!(race("8/8/8/8/P7/5k2/8/7K w").chase, Chase::Outside);
    assert!(
        matches!(race("8/8/8/8/P7/5k2/8/7K b").chase, Chase::Enters(m) if m.to() == Square::E4)
    );
    assert_eq!(race("8/8/8/8/P7/6k1/8/7K b").chase, Chase::CannotEnter);
    assert_eq!(race("8/8/8/8/P3k3/8/8/7K w").chase, Chase::Inside);
}

#[test]
fn the_square_minds_the_double_step() {
    let race = race("7K/8/8/8/8/8/P5k1/8 w");
    assert_eq!((race.moves, race.chase), (5, Chase::Outside));
    assert_eq!(race.square, Bitboard(0x3f3f_3f3f_3f3f_0000));
}

#[test]
fn only_a_pawn_with_a_free_run_is_passed() {
    let game = game("4k3/p7/8/1P2P2p/4P1P1/8/8/4K3 w", "");
    let passed: Vec<Square> = races(game.position()).iter().map(|race| race.pawn.square).collect();
    assert_eq!(passed, [Square::E5]);
}

#[test]
fn the_side_not_to_move_has_the_opposition() {
    for (fen, expected) in [
        ("8/8/4k3/8/4K3/8/8/8 b", Some((Opposition::Direct, Color::White))),
        ("8/8/8/8/2k1K3/8/8/8 w", Some((Opposition::Direct, Color::Black))),
        ("8/8/2k5/8/4K3/8/8/8 w", Some((Opposition::Diagonal, Color::Black))),
        ("4k3/8/8/8/4K3/8/8/8 b", Some((Opposition::Distant, Color::White))),
        ("k7/8/8/8/4K3/8/8/8 b", Some((Opposition::DistantDiagonal, Color::White))),
        ("8/4k3/8/8/4K3/8/8/8 b", None),
    ] {
        assert_eq!(Opposition::of(game(fen, "").position()), expected, "{fen}");
    }
}

#[test]
fn textbook_endings_of_king_and_pawn_are_solved() {
    let is_won = |fen| Kpk::of(game(fen, "").position()).map(|kpk| kpk.is_won);
    assert_eq!(is_won("8/4k3/8/4K3/4P3/8/8/8 w"), Some(false));
    assert_eq!(is_won("8/4k3/8/4K3/4P3/8/8/8 b"), Some(true));
    assert_eq!(is_won("8/8/8/4p3/4k3/8/4K3/8 w"), Some(true));
    assert_eq!(is_won("4k3/8/4K3/4P3/8/8/8/8 w"), Some(true));
    assert_eq!(is_won("k7/8/K7/P7/8/8/8/8 b"), Some(false));
    assert_eq!(is_won("4k3/8/4K3/4P3/8/8/8/8 w - - 99 90"), None);
}
