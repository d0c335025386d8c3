use super::{START, game};
use crate::rules::{FenError, Game, MoveError, Side};

#[test]
fn a_pasted_fen_reads_like_a_clean_one() {
    let clean = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1";
    let board = clean.split(' ').next().unwrap();
    for text in [
        format!("{board}/ b KQkq - 0 0"),
        format!("{board}_b_KQkq_-"),
        format!("{board}+b+KQkq+-+0+1"),
        clean.replace(' ', "%20").replace('/', "%2F"),
        format!("\u{feff} {board}\tb\u{a0}KQkq  –  0 1\r\n"),
        format!("[FEN \"{clean}\"]"),
        format!("Fen: {clean}"),
        format!("“{clean}”"),
        format!("{board} B HAha e3 0"),
        format!("{board} black qkQK"),
        format!("{board} b KQkq 0 1"),
        format!("{board} b KQkq - - -"),
        format!("{board} b KQkq - bm e5; id \"one\";"),
        format!("{clean};"),
    ] {
        assert_eq!(game(&text, "").fen(), clean, "{text:?}");
    }
}

#[test]
fn a_slash_after_the_last_rank_and_move_number_zero_are_forgiven() {
    let board = "r1bqkbnr/pp1ppppp/2n5/2p5/2P1PP2/8/PP1P2PP/RNBQKBNR";
    assert_eq!(game(&format!("{board}/ b KQkq - 0 0"), "").fen(), format!("{board} b KQkq - 0 1"));
}

#[test]
fn rights_that_cannot_hold_are_dropped() {
    for (board, typed, kept) in [
        ("8/4R3/8/8/8/5k1P/7P/3K3R w", "KQkq -", "- -"),
        ("8/4R3/8/8/8/5k1P/7P/4K2R w", "KQkq -", "K -"),
        ("4k3/pp6/8/8/8/8/5PPP/4K3 w", "HAha -", "- -"),
        ("7k/8/8/3Pn3/8/8/8/K7 w", "- e6", "- -"),
        ("7k/3p4/8/8/4P3/8/8/K7 b", "- e6", "- -"),
        ("7k/8/8/3Pp3/8/8/8/K7 w", "e6", "- e6"),
    ] {
        let game = game(&format!("{board} {typed} 0 1"), "");
        assert_eq!(game.fen(), format!("{board} {kept} 0 1"));
        assert!(!game.is_chess960());
    }
}

#[test]
fn chess960_rights_name_the_right_rook() {
    let castling = |rights: &str, chess960| {
        let game = Game::from_fen(&format!("k7/8/8/8/8/8/8/1K2R2R w {rights}"), chess960).unwrap();
        game.parse_move("O-O").map(|m| game.uci(m)).ok()
    };
    assert_eq!(castling("E", true).as_deref(), Some("b1e1"));
    assert_eq!(castling("E", false).as_deref(), Some("b1e1"));
    assert_eq!(castling("K", true), None, "the inner rook is in the way of the outer one");

    let shuffled = "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1";
    assert_eq!(Game::from_fen(shuffled, true).unwrap().fen(), shuffled);
    assert_eq!(Game::from_fen_of_either_kind(shuffled).unwrap().fen(), shuffled);
    assert!(!Game::from_fen_of_either_kind(START).unwrap().is_chess960());
}

#[test]
fn a_bad_fen_names_its_cause() {
    use FenError::*;
    let kings = "4k3/8/8/8/8/8/8/4K3";
    for (text, error) in [
        (" ".to_owned(), Empty),
        ("4k3/8/8/8/8/8/4K3 w".into(), RankCount(7)),
        ("4k3/8/8/8/8/9/8/4K3 w".into(), RankLength(3)),
        ("4k3/8/8/8/8/8/8p/4K3 w".into(), RankLength(2)),
        ("4k2/8/8/8/8/8/8/4K3 w".into(), RankLength(8)),
        ("4k3/8/8/8/8/8/3T4/4K3 w".into(), Piece('T')),
        (kings.into(), MissingTurn),
        (format!("{kings} x"), Turn("x".into())),
        (format!("{kings} w KX"), Castling("KX".into())),
        (format!("{kings} w - e9"), EnPassant("e9".into())),
        (format!("{kings} w - - -1 1"), Counter("-1".into())),
        (format!("{kings} w - - 0 99999999999"), Counter("99999999999".into())),
        (format!("{kings} w - - 0 1 e1e2"), Trailing("e1e2".into())),
        ("8/8/8/8/8/8/8/4K3 w".into(), Kings(Side::Black, 0)),
        ("4k3/8/8/8/8/8/8/K3K3 w".into(), Kings(Side::White, 2)),
        ("P3k3/8/8/8/8/8/8/4K3 w".into(), PawnOnEndRank("a8".into())),
        ("3k4/8/8/8/8/8/3R4/4K3 w".into(), OppositeCheck(Side::Black)),
        ("8/8/8/8/8/8/8/3kK3 b".into(), OppositeCheck(Side::White)),
        ("QQQQQQBk/Q5RB/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w".into(), TooManyMen(Side::White, 28)),
    ] {
        assert_eq!(Game::from_fen(&text, false).unwrap_err(), error, "{text}");
    }
}

#[test]
fn an_error_is_one_short_line() {
    let junk = "z\n\u{1b}[2J\u{2028}".repeat(100_000);
    let of_fen = Game::from_fen(&format!("4k3/8/8/8/8/8/8/4K3 {}", "\u{1b}".repeat(999)), false);
    for message in
        [of_fen.unwrap_err().to_string(), Game::new().play(&junk).unwrap_err().to_string()]
    {
        assert!(message.len() < 150 && !message.contains(char::is_control), "{message:?}");
    }
}

#[test]
fn surplus_material_is_played() {
    let game = game("rnbqkbnr/pppppppp/8/8/8/8/QQQQQQQQ/QQ2K3 w kq - 0 1", "Qfxf7");
    assert!(game.outcome().is_some());
    let most_in_a_real_game = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1";
    assert_eq!(super::game(most_in_a_real_game, "").legal_moves().len(), 218);
}

/// Set-ups of over 24 pieces are the ones known to overflow, so this goes around that limit.
fn crowded(fen: &str) -> Result<Game, FenError> {
    let setup = fen.parse::<shakmaty::fen::Fen>().unwrap().into_setup();
    crate::rules::fen::build(setup, shakmaty::CastlingMode::Standard).map(Game::starting_at)
}

#[test]
fn a_move_list_that_would_overflow_is_refused() {
    let board = "QQQQQQBk/Q5RB/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ";
    assert_eq!(crowded(&format!("{board} w")).unwrap_err(), FenError::TooManyMoves);
    let passed = crowded(&format!("{board} b")).unwrap().play_null();
    assert!(matches!(passed, Err(MoveError::TooManyMoves(_))));

    let mut game = crowded("QQQQQQBk/Q5RB/Q4n1Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ b").unwrap();
    assert_eq!(game.san(game.parse_move("f6g8").unwrap()), "Nxg8");
    assert_eq!(game.play("Nxg8"), Err(MoveError::TooManyMoves("f6g8".into())));
    assert_eq!(game.plies(), 0);
}
