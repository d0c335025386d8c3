//! The library's typed moves, setters, PGN, reviews and proofs.

use std::path::Path;
use std::time::Duration;

use jadoube::{Engine, EngineError, Game, GameRecord, Limits, MateSolver, PgnError, PieceKind};
use jadoube::{Judgement, Score, Side, Solution, read_pgn};

fn game(fen: &str) -> Game {
    Game::from_fen(fen, false).unwrap()
}

#[test]
fn every_typed_move_plays_as_its_text_does() {
    for fen in [
        "r3k2r/1P6/8/3pP3/8/8/8/RB2K2R w KQkq d6",
        "4k3/8/8/8/8/2p5/1P6/1B2K3 w",
        "1r2k2r/8/8/8/8/8/8/1R3KR1 w GBhb",
    ] {
        let start = game(fen);
        let moves = start.legal_move_list();
        assert!(moves.iter().map(ToString::to_string).eq(start.legal_moves()));
        for mv in moves {
            let (mut typed, mut text) = (start.clone(), start.clone());
            typed.play_move(mv).unwrap();
            text.play_uci(&mv.to_string()).unwrap();
            assert_eq!((typed.fen(), typed.history()), (text.fen(), vec![Some(mv)]));
            assert_eq!(start.find_move(&mv.san(&start).unwrap()), Ok(mv));
        }
    }
}

#[test]
fn special_moves_give_their_squares_and_pieces() {
    let start = game("r3k2r/1P6/8/3pP3/8/8/8/1R3KR1 w GB d6");
    let [castling, en_passant, promotion] =
        ["O-O-O", "exd6", "bxa8=N"].map(|text| start.find_move(text).unwrap());
    assert_eq!(format!("{castling} {} {}", castling.from(), castling.to()), "f1b1 f1 c1");
    assert!(castling.is_castling() && castling.captured().is_none());
    assert_eq!(en_passant.captured(), Some(PieceKind::Pawn));
    assert_eq!((en_passant.to().file(), en_passant.to().rank()), (3, 5));
    assert_eq!(promotion.promotion().unwrap().to_string(), "knight");
}

#[test]
fn a_move_from_another_position_is_checked() {
    let rook = game("1k6/8/8/8/8/8/8/K3R3 w").find_move("Rg1").unwrap();
    let mut other = game("1k6/8/8/8/8/8/8/4K2R w K");
    assert!(other.play_move(rook).unwrap_err().to_string().contains("not a rook"));
    assert!(rook.san(&other).is_err() && other.plies() == 0);
}

#[test]
fn setters_do_what_their_options_do() {
    let mut engine = Engine::new().unwrap();
    engine.set_threads(2).and(engine.set_hash(1)).and(engine.set_multi_pv(3)).unwrap();
    assert_eq!(engine.search(&Game::new(), &Limits::new().depth(2)).info.lines.len(), 3);
    for refused in [engine.set_threads(0), engine.set_multi_pv(0), engine.set_elo(Some(1))] {
        assert!(matches!(refused, Err(EngineError::BadValue { .. })));
    }
    assert!(engine.set_tablebases(&[Path::new("missing")]).unwrap()[0].contains("missing"));
    assert_eq!(engine.set_tablebases(&[]).unwrap(), [""; 0]);

    // One entry: 1. a3 in the start position.
    let book = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&book, 0x463b_9618_1691_fc9c_0210_0001_0000_0000_u128.to_be_bytes()).unwrap();
    engine.set_multi_pv(1).unwrap();
    for (file, is_from_book) in [(Some(book.path()), true), (None, false)] {
        engine.set_book(file).unwrap();
        let best = engine.search(&Game::new(), &Limits::new().depth(6)).best.unwrap();
        assert_eq!(best.to_string() == "a2a3", is_from_book);
    }
}

#[test]
fn pgn_keeps_its_warnings_and_goes_on_after_a_broken_game() {
    let text = b"[White \"Dvo\xf8\xe1k\"]\n1. e4 e5 3. Nf3 *\n\n1. e5 *\n\n1. d4 {x} *";
    let games: Vec<_> = read_pgn(&text[..]).encoding("windows-1250").unwrap().collect();
    let [Ok(first), Err(PgnError::Game { number: 2, line: 4, .. }), Ok(last)] = &games[..] else {
        panic!("{games:?}")
    };
    assert!(first.tags().eq([("White", "Dvořák")]) && first.warnings()[0].contains("numbered 3"));
    assert!(last.warnings().is_empty() && last.to_string().ends_with("1. d4 {x} *\n\n"));

    for bad in [&b"\x1f\x8b"[..], b"We played 1. e4"] {
        assert!(matches!(read_pgn(bad).collect::<Vec<_>>()[..], [Err(PgnError::Text(_))]));
    }
    assert!(read_pgn(&b""[..]).next().is_none());
}

#[test]
fn a_review_is_the_same_from_an_engine_that_plays_weakly() {
    let record = read_pgn(&b"1. f3 e5 2. -- -- 3. g4 Qh4#"[..]).next().unwrap().unwrap();
    let record = GameRecord::new(&record.game());
    assert_eq!(record.result(), "0-1");
    let (mut engine, limits) = (Engine::new().unwrap(), Limits::new().depth(6));
    let review = engine.review(&record, &limits);
    let [.., blunder, mate] = &review.moves[..] else { panic!("{review:?}") };
    assert_eq!((blunder.ply, blunder.side, blunder.score), (4, Side::White, Score::Mate(-1)));
    assert_eq!(blunder.judgement, Some(Judgement::Blunder));
    assert_eq!((mate.score, mate.best_line[0]), (Score::Mate(1), mate.played));

    engine.set_elo(Some(400)).and(engine.set_multi_pv(2)).unwrap();
    assert_eq!(engine.review(&record, &limits).annotated.to_string(), review.annotated.to_string());
    engine.set_elo(None).unwrap();
    assert_eq!(engine.search(&Game::new(), &limits).info.lines.len(), 2);
}

#[test]
fn a_proof_gives_lines_that_end_in_mate_or_says_why_it_gives_none() {
    let start = game("kbK5/pp6/1P6/8/8/8/8/R7 w");
    let solver = MateSolver::new().threads(3).hash(1);
    let Ok(Solution::Mate { lines, .. }) = solver.solve(&start, 2) else { panic!() };
    assert_eq!(lines.len(), 7);
    for line in lines {
        let mut game = start.clone();
        line.into_iter().for_each(|mv| game.play_move(mv).unwrap());
        assert_eq!(game.outcome().unwrap().winner(), Some(Side::White));
    }
    assert!(solver.solve(&start, 128).unwrap_err().to_string().contains("127"));
    assert_eq!(solver.time(Duration::ZERO).solve(&Game::new(), 20).unwrap(), Solution::OutOfTime);
}
