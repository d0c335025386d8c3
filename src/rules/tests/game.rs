use super::{START, game};
use crate::rules::limits::MAX_PLIES;
use crate::rules::{DrawClaim, Ending, Game, MoveError, Side};

const SHUFFLE: &str = "Nf3 Nf6 Ng1 Ng8 ";

#[test]
fn mate_and_stalemate_end_the_game() {
    assert_eq!(game(START, "f3 e5 g4 Qh4").outcome(), Some(Ending::Checkmate(Side::Black)));
    assert_eq!(game("7k/5Q2/8/8/8/8/8/K7 b", "").outcome(), Some(Ending::Stalemate));
    assert_eq!(Game::new().outcome(), None);
}

#[test]
fn only_hopeless_material_is_a_draw() {
    for (rank, is_draw) in [
        ("8", true),
        ("2B5", true),
        ("2n5", true),
        ("2B1b3", true),
        ("2Bb4", false),
        ("2NN4", false),
    ] {
        let ending = game(&format!("6k1/8/8/8/8/{rank}/8/7K w"), "").outcome();
        assert_eq!(ending, is_draw.then_some(Ending::InsufficientMaterial), "{rank}");
    }
}

#[test]
fn an_earlier_moment_keeps_only_the_history_that_can_repeat() {
    let whole = game(START, &format!("e4 e5 {}d4", SHUFFLE.repeat(2)));
    let earlier = whole.as_at(10);
    assert_eq!(
        (earlier.plies(), earlier.claimable_draw()),
        (8, Some(DrawClaim::ThreefoldRepetition))
    );
    assert_eq!((whole.as_at(11).plies(), whole.as_at(11).fen()), (0, whole.fen()));
}

#[test]
fn three_repetitions_may_be_claimed_and_five_end_the_game() {
    let after = |rounds| game(START, &SHUFFLE.repeat(rounds));
    assert_eq!(after(1).claimable_draw(), None);
    assert_eq!(after(2).claimable_draw(), Some(DrawClaim::ThreefoldRepetition));
    assert_eq!(after(3).outcome(), None);
    assert_eq!(after(4).outcome(), Some(Ending::FivefoldRepetition));
}

#[test]
fn a_position_with_other_rights_is_another_position() {
    let claim = |fen, moves: &str| game(fen, &moves.repeat(2)).claimable_draw().is_some();
    let (rook, kings) = ("Rh2 Kd8 Rh1 Ke8 ", "Kd1 Kd8 Ke1 Ke8 ");
    assert!(claim("4k3/8/8/8/8/8/8/4K2R w -", rook));
    assert!(!claim("4k3/8/8/8/8/8/8/4K2R w K", rook));
    assert!(!claim("4k3/8/8/3Pp3/8/8/8/4K3 w - e6", kings));
    assert!(claim("4k3/8/8/4p3/8/8/8/4K3 w - e6", kings), "no pawn could capture on e6");
}

#[test]
fn fifty_moves_may_be_claimed_and_seventy_five_end_the_game() {
    let after = |clock, text| game(&format!("6k1/5ppp/8/8/8/8/7P/R5K1 w - - {clock} 90"), text);
    assert_eq!(after(98, "Ra2").claimable_draw(), None);
    assert_eq!(after(99, "Ra2").claimable_draw(), Some(DrawClaim::FiftyMoves));
    assert_eq!(after(99, "h3").claimable_draw(), None);
    assert_eq!(after(99, "Ra8").claimable_draw(), None);
    assert_eq!(after(148, "Ra2").outcome(), None);
    assert_eq!(after(149, "Ra2").outcome(), Some(Ending::SeventyFiveMoves));
    assert_eq!(after(149, "Ra8").outcome(), Some(Ending::Checkmate(Side::White)));
    assert_eq!(after(u32::MAX, "Ra2").outcome(), Some(Ending::SeventyFiveMoves));
}

#[test]
fn a_null_move_passes_the_turn_unless_in_check() {
    let mut passing = game(START, "e4 a6 e5 d5");
    passing.play_uci("0000").unwrap();
    assert_eq!(passing.fen(), "rnbqkbnr/1pp1pppp/p7/3pP3/8/8/PPPP1PPP/RNBQKBNR b KQkq - 1 3");
    for _ in 0..8 {
        passing.play_null().unwrap();
    }
    assert_eq!(passing.claimable_draw(), None);
    assert!(matches!(game(START, "e4 f5 Qh5").play_null(), Err(MoveError::Illegal(..))));
}

#[test]
fn undo_stops_at_the_first_position() {
    let mut game = game(START, "e4");
    assert!(game.play("e4").is_err());
    assert_eq!((game.plies(), game.turn()), (1, Side::Black));
    assert!(game.undo());
    assert!(!game.undo());
    assert_eq!(game.fen(), START);
}

#[test]
fn a_game_stops_growing_at_its_limit() {
    let mut game = game(START, &SHUFFLE.repeat(MAX_PLIES / 4));
    assert_eq!(game.play("e4"), Err(MoveError::TooLong));
    assert_eq!(game.plies(), MAX_PLIES);
}
