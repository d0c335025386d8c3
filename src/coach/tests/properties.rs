//! Seeded random games, judged by shakmaty.

use shakmaty::{Chess, Position};

use crate::coach::king::{pins, ways_out};
use crate::coach::play::touch::{Offence, Touches};
use crate::rules::MoveError;
use crate::rules::tests::properties::in_random_games;
use crate::rules::words::PlacedPiece;

#[test]
fn blocks_block_and_pinned_pieces_stay_on_their_line() {
    in_random_games(5, |game, _| {
        let position: &Chess = game.position();
        let king = position.board().king_of(position.turn()).unwrap();
        if position.is_check() {
            for m in ways_out(position).blocks {
                let checker = position.checkers().single_square().unwrap();
                assert!(shakmaty::attacks::between(king, checker).contains(m.to()));
            }
        }
        for pin in pins(position, position.turn()) {
            for m in position.legal_moves().iter().filter(|m| m.from() == Some(pin.shield.square)) {
                assert!(shakmaty::attacks::aligned(king, pin.by.square, m.to()));
            }
        }
    });
}

#[test]
fn no_touches_leave_a_player_without_a_move() {
    in_random_games(6, |game, rng| {
        let position = game.position();
        let mut touches = Touches::default();
        for _ in 0..4 {
            let square = rng.choice(position.board().occupied()).unwrap();
            touches.add(PlacedPiece::at(position.board(), square).unwrap());
            assert_eq!(touches.allowed(position).is_empty(), position.legal_moves().is_empty());
        }
    });
}

#[test]
fn any_mangled_move_is_an_offence_or_none_and_a_pawn_is_queened_legally() {
    let alphabet: Vec<char> = "kqrbnpKQRBNP12345678 -abcdefghx=O0♘–é".chars().collect();
    let mut queened = 0;
    in_random_games(7, |game, rng| {
        for text in game.legal_moves() {
            let mut chars: Vec<char> = text.chars().collect();
            let at = rng.usize(..chars.len());
            chars.splice(at..at + rng.usize(..2), rng.choice(&alphabet).copied());
            let text = String::from_iter(chars);
            if let Err(MoveError::Illegal(_, why)) = game.parse_move(&text)
                && let Some(Offence::Unreplaced(m)) = Offence::of(game.position(), &text, &why.0)
            {
                assert!(game.position().is_legal(m));
                queened += 1;
            }
        }
    });
    assert!(queened > 0);
}
