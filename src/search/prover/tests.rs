use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, Position};

use super::*;

fn position(fen: &str) -> Chess {
    fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap()
}

/// The definition of a forced mate, with nothing clever.
fn plainly_is_key(position: &Chess, key: shakmaty::Move, moves: u8) -> bool {
    let after = position.clone().play(key).unwrap();
    let loses = |&reply: &shakmaty::Move| {
        let next = after.clone().play(reply).unwrap();
        next.legal_moves().iter().any(|&attack| plainly_is_key(&next, attack, moves - 1))
    };
    after.is_checkmate()
        || moves > 1 && !after.is_stalemate() && after.legal_moves().iter().all(loses)
}

fn main_line(fen: &str, most: u8, hash_bytes: usize) -> Option<Vec<String>> {
    let mut board = Board::from_position(&position(fen));
    let mut prover = Prover::new(hash_bytes, &|_| false).unwrap();
    let line = prover.first_mate(&board, &board.legal_moves(SCALAR), most).unwrap()?;
    for &mv in &line {
        assert!(board.is_legal(SCALAR, mv));
        board = board.play(SCALAR, mv);
    }
    assert!(is_checkmate(SCALAR, &board));
    Some(line.iter().map(|mv| mv.to_uci(false)).collect())
}

#[test]
fn every_kind_of_key_is_found_with_any_amount_of_memory() {
    for (kind, fen, key, moves) in [
        ("zugzwang", "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", "a1a6", 2),
        ("underpromotion", "8/5P1k/5K2/8/8/8/8/8 w - - 0 1", "f7f8r", 2),
        ("castling", "8/8/4Q3/8/7B/5k2/8/4K2R w K - 0 1", "e1g1", 1),
        ("en passant", "8/8/7p/R3Pp1k/8/7K/8/6R1 w - f6 0 1", "e5f6", 1),
        ("past the move counter", "kbK5/pp6/1P6/8/8/8/8/R7 w - - 100 90", "a1a6", 2),
    ] {
        for hash_bytes in [0, 1 << 20] {
            let line = main_line(fen, moves + 1, hash_bytes).expect(kind);
            assert_eq!((line[0].as_str(), line.len()), (key, 2 * usize::from(moves) - 1), "{kind}");
            assert_eq!(main_line(fen, moves - 1, hash_bytes), None, "{kind}");
        }
    }
}

#[test]
fn stalemate_is_not_mate() {
    assert_eq!(main_line("k7/P7/1K6/8/8/8/8/8 w - - 0 1", 20, 1 << 20), None);
}

#[test]
fn it_agrees_with_the_definition_near_the_end_of_random_games() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut prover = Prover::new(1 << 12, &|_| false).unwrap();
    let (mut keys, mut games) = (0, 0);
    while games < 25 {
        let mut game = vec![Chess::new()];
        while let Some(mv) =
            random.choice(game[game.len() - 1].legal_moves()).filter(|_| game.len() < 200)
        {
            game.push(game[game.len() - 1].clone().play(mv).unwrap());
        }
        if !game[game.len() - 1].is_checkmate() {
            continue;
        }
        games += 1;
        for (position, moves) in game.iter().rev().skip(1).zip([3, 2, 2, 2, 2, 2]) {
            let board = Board::from_position(position);
            for mv in position.legal_moves().into_iter().take(if moves == 3 { 3 } else { 99 }) {
                let expected = plainly_is_key(position, mv, moves);
                let found = prover.is_key(&board, Move::from_shakmaty(mv), moves);
                assert_eq!(found, Ok(expected), "{mv} in {position:?}");
                keys += usize::from(expected);
            }
        }
    }
    assert!(keys > 100, "too few mates to mean anything: {keys}");
}

#[test]
fn it_stops_when_told() {
    let board = Board::startpos();
    let mut prover = Prover::new(1 << 16, &|nodes| nodes >= 5000).unwrap();
    assert_eq!(prover.first_mate(&board, &board.legal_moves(SCALAR), 50), Err(Stopped));
    assert!(prover.nodes() < 5000 + NODES_BETWEEN_POLLS);
}
