//! Random games and set-ups, judged by shakmaty.

use fastrand::Rng;
use proptest::prelude::any;
use shakmaty::san::SanPlus;
use shakmaty::{CastlingSide, Move, Position, Role, Square};

use super::START;
use crate::rules::notation::is_null_move;
use crate::rules::words::PlacedPiece;
use crate::rules::{Game, MoveError, Reason, diagnose};
use crate::testing::{for_all, games};

const OPENINGS: [&str; 5] = [
    START,
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq",
    "8/2p1p1P1/3p4/KP1P3r/1R3p1k/8/p3P1P1/8 w",
    "1r1k2r1/1b4b1/8/8/8/8/1B4B1/1R1K2R1 w GBgb",
    "rkr5/2q3n1/8/8/8/8/1N3Q2/5RKR w HFca",
];

/// Calls `check` in each position of some random games, with dice for choices of its own.
pub fn in_random_games(seed: u64, mut check: impl FnMut(&Game, &mut Rng)) {
    let starts = OPENINGS.map(|fen| Game::from_fen(fen, false).unwrap().position().clone());
    for_all(64, (games(starts, 130), any::<u64>()), |(random, dice)| {
        let mut game = Game::starting_at(random.turns[0].0.clone());
        let mut dice = Rng::with_seed(seed ^ dice);
        for (_, played) in random.turns {
            check(&game, &mut dice);
            game.push(played).unwrap();
        }
        check(&game, &mut dice);
    });
}

fn reason(game: &Game, text: &str) -> Option<Reason> {
    match game.parse_move(text) {
        Ok(_) => None,
        Err(MoveError::Illegal(_, why)) => Some(why.0),
        Err(other) => panic!("{text}: {other}"),
    }
}

#[test]
fn a_rule_is_found_broken_exactly_when_shakmaty_refuses_the_move() {
    in_random_games(1, |game, rng| {
        let position = game.position();
        let legal = position.legal_moves();
        for piece in PlacedPiece::all(position.board(), position.us()) {
            for to in Square::ALL {
                let promotion = rng.choice(Role::ALL).filter(|_| rng.u8(..4) == 0);
                let is_it = |m: &Move| {
                    (m.from(), m.to(), m.promotion()) == (Some(piece.square), to, promotion)
                };
                let is_legal = legal.iter().any(|m| is_it(m) && !m.is_castle());
                let fault = diagnose::fault(position, piece, to, promotion);
                assert_eq!(fault.is_none(), is_legal, "{} {piece} to {to}: {fault:?}", game.fen());
            }
        }
    });
}

#[test]
fn the_verdict_on_random_moves_is_shakmatys_and_has_a_specific_reason() {
    let mut kinds = std::collections::HashSet::new();
    in_random_games(2, |game, rng| {
        let position = game.position();
        for _ in 0..40 {
            let to = rng.choice(Square::ALL).unwrap();
            let letter = rng.choice(["", "", "K", "Q", "R", "B", "N"]).unwrap();
            let text = format!("{letter}{to}");
            let oracle = text.parse::<shakmaty::san::San>().unwrap();
            let is_capture = !letter.is_empty() && position.them().contains(to);
            let oracle =
                if is_capture { format!("{letter}x{to}").parse().unwrap() } else { oracle };
            assert_eq!(game.parse_move(&text).ok(), oracle.to_move(position).ok(), "{text}");
            kinds.extend(reason(game, &text).as_ref().map(std::mem::discriminant));

            let from = rng.choice(position.board().occupied()).unwrap();
            let text = format!("{from}{to}");
            let oracle = text.parse::<shakmaty::uci::UciMove>().unwrap().to_move(position).ok();
            let found = game.parse_uci(&text).ok();
            // We also read a king's leap to its castled square in Chess960.
            assert!(found == oracle || (game.is_chess960() && found.is_some_and(Move::is_castle)));
            let why = reason(game, &text);
            assert!(!matches!(why, Some(Reason::NoneReaches { .. })), "{} {text}", game.fen());
            kinds.extend(why.as_ref().map(std::mem::discriminant));
        }
    });
    assert!(kinds.len() >= 20, "only {} kinds of reason were met", kinds.len());
}

#[test]
fn refused_castling_names_a_culprit() {
    in_random_games(3, |game, _| {
        for (text, side) in [("O-O", CastlingSide::KingSide), ("O-O-O", CastlingSide::QueenSide)] {
            let position = game.position();
            let why = reason(game, text);
            assert_eq!(why.is_none(), !position.castling_moves(side).is_empty());
            let right_is_gone = matches!(why, Some(Reason::CastlingRightGone { .. }));
            assert_eq!(right_is_gone, !position.castles().has(position.turn(), side));
            assert!(!matches!(why, Some(Reason::CastlingLands { by, .. }) if by.is_empty()));
        }
    });
}

#[test]
fn every_legal_move_and_fen_reads_back() {
    in_random_games(4, |game, _| {
        let position = game.position();
        let reread = Game::from_fen(&game.fen(), game.is_chess960()).unwrap();
        assert_eq!((reread.position(), reread.fen()), (position, game.fen()));
        for m in position.legal_moves() {
            let (san, uci) = (game.san(m), game.uci(m));
            assert_eq!(san, SanPlus::from_move(position.clone(), m).to_string());
            assert_eq!(game.parse_uci(&uci), Ok(m));
            for text in [&san, &uci, &uci.to_uppercase(), &m.to_string()] {
                assert_eq!(game.parse_move(text), Ok(m), "{} {text}", game.fen());
            }
            if !san.starts_with('B') {
                assert_eq!(game.parse_move(&san.to_lowercase()), Ok(m), "{} {san}", game.fen());
            }
        }
    });
}

#[test]
fn mangled_text_is_refused_or_gives_a_sound_game() {
    let alphabet: Vec<char> = "kqrbnpKQRBNP12345678/ wb-_acdefghx=O0♘–é".chars().collect();
    let mut accepted = 0;
    in_random_games(7, |game, rng| {
        let mut mangle = |text: String| {
            let mut chars: Vec<char> = text.chars().collect();
            for _ in 0..rng.usize(1..3) {
                let at = rng.usize(..chars.len());
                chars.splice(at..at + rng.usize(..2), rng.choice(&alphabet).copied());
            }
            String::from_iter(chars)
        };
        for _ in 0..5 {
            if let Ok(mut read) = Game::from_fen_of_either_kind(&mangle(game.fen())) {
                accepted += 1;
                for text in read.legal_moves() {
                    read.play_uci(&text).unwrap();
                    assert_eq!(read.position().board().kings().count(), 2);
                    read.undo();
                }
            }
        }
        for text in game.legal_moves().into_iter().map(mangle) {
            match game.parse_move(&text) {
                Ok(m) => assert!(game.position().is_legal(m) && !is_null_move(&text)),
                Err(MoveError::Illegal(..)) => {}
                Err(error) => assert!(matches!(error, MoveError::Unreadable(_))),
            }
        }
    });
    assert!(accepted > 1000);
}
