use shakmaty::Position;

use crate::coach::play::touch::{Offence, Touches};
use crate::rules::tests::{START, game};
use crate::rules::words::PlacedPiece;
use crate::rules::{Game, MoveError};

fn touching(game: &Game, squares: &str) -> Touches {
    let mut touches = Touches::default();
    for square in squares.split(' ') {
        touches.add(PlacedPiece::at(game.position().board(), square.parse().unwrap()).unwrap());
    }
    touches
}

fn duty(fen: &str, squares: &str) -> String {
    let game = game(fen, "");
    touching(&game, squares).duty(game.position()).to_string()
}

fn may_play(fen: &str, squares: &str, text: &str) -> bool {
    let game = game(fen, "");
    touching(&game, squares).allowed(game.position()).contains(&game.parse_move(text).unwrap())
}

const CAPTURES: &str = "4k3/p7/8/3p4/4P3/2N5/8/R3K3 w";
const CASTLES: &str = "4k3/8/8/8/8/8/8/R3K2R w KQ";

#[test]
fn the_first_own_piece_that_can_move_must() {
    assert_eq!(duty(START, "a1 g1 e2"), "you must move the knight on g1");
    assert_eq!(duty(START, "a1 e7"), "you may make any legal move");
}

#[test]
fn the_first_enemy_piece_that_can_be_captured_must_be() {
    assert_eq!(duty(CAPTURES, "e8 d5 a7"), "you must capture the pawn on d5");
    assert!(may_play("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "d5", "exd6"));
    assert!(!may_play("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "d5", "e6"));
}

#[test]
fn one_of_each_colour_means_that_capture_or_else_the_first_touched() {
    assert_eq!(duty(CAPTURES, "c3 d5"), "you must capture the pawn on d5 with the knight on c3");
    assert_eq!(duty(CAPTURES, "d5 e4"), "you must capture the pawn on d5 with the pawn on e4");
    assert_eq!(duty(CAPTURES, "c3 a7"), "you must move the knight on c3");
    assert_eq!(duty(CAPTURES, "a7 c3"), "you must capture the pawn on a7");
}

#[test]
fn king_then_rook_means_castling() {
    assert_eq!(duty(CASTLES, "e1 h1"), "you must castle kingside");
    assert_eq!(duty(CASTLES, "e1 a1 h1"), "you must castle queenside");
    assert!(may_play(CASTLES, "e1", "O-O"));
}

#[test]
fn castling_that_is_illegal_binds_the_king_alone() {
    let attacked = "4kr2/8/8/8/8/8/8/R3K2R w KQ";
    assert_eq!(duty(attacked, "e1 h1"), "you must move the king on e1");
    assert!(may_play(attacked, "e1 h1", "O-O-O"));
    let hemmed_in = "4k3/8/8/8/8/8/3PPP2/3QKB1R w K";
    assert_eq!(duty(hemmed_in, "e1 h1"), "you may make any legal move");
}

#[test]
fn rook_then_king_forbids_castling_on_that_side() {
    assert_eq!(duty(CASTLES, "h1 e1"), "you must move the rook on h1");
    assert!(!may_play(CASTLES, "h1 e1", "O-O"));
    let shut_in_rook = "4k3/8/8/8/8/8/7P/R5KR w HA";
    assert!(!may_play(shut_in_rook, "h1 g1", "O-O"));
    assert!(may_play(shut_in_rook, "h1 g1", "O-O-O"));
}

#[test]
fn an_illegal_move_touches_the_pieces_it_would_have_lifted() {
    let offence = |fen, text| {
        let game = game(fen, "");
        let Err(MoveError::Illegal(_, why)) = game.parse_move(text) else { panic!("{text}") };
        match Offence::of(game.position(), text, &why.0) {
            None => "nothing".to_owned(),
            Some(Offence::Unreplaced(m)) => game.san(m),
            Some(Offence::Moved(pieces)) => {
                pieces.iter().map(|piece| piece.square.to_string()).collect()
            }
        }
    };
    assert_eq!(offence(START, "e5"), "e2");
    assert_eq!(offence(START, "bc4"), "f1");
    assert_eq!(offence(START, "Qxd7"), "d1d7");
    assert_eq!(offence(START, "O-O"), "e1h1");
    assert_eq!(offence(START, "e1c1"), "e1a1");
    assert_eq!(offence(START, "e7e5"), "e7");
    assert_eq!(offence(START, "Nd4"), "");
    assert_eq!(offence(START, "e4e5"), "nothing");
    assert_eq!(offence("4k3/8/8/8/8/5N2/8/1N2K3 w", "Nd2"), "nothing");
    assert_eq!(offence("8/4P3/8/8/8/8/8/K6k w", "e8"), "e8=Q");
}
