use super::{START, game};
use crate::rules::{Game, MoveError, san_line};

#[track_caller]
fn all_read_as(fen: &str, expected: &str, spellings: &str) {
    let game = game(fen, "");
    for text in spellings.split(", ") {
        assert_eq!(game.parse_move(text).map(|m| game.uci(m)).as_deref(), Ok(expected), "{text}");
    }
}

#[test]
fn piece_and_pawn_moves() {
    all_read_as(START, "g1f3", "Nf3, nf3, NF3, g1f3, G1F3, Ng1-f3, g1–f3, g1 f3, Ngf3, N1f3");
    all_read_as(START, "g1f3", "♘f3, ♞f3, ♞\u{fe0f}f3, Nf3!?, Nf3+, Nf3‼,  Nf3\r");
    all_read_as(START, "e2e4", "e4, E4, Pe4, e2-e4, ♙e4, e4.");
    all_read_as(START, "b2b4", "b4, B4, b2b4, B2B4, B2b4");
}

#[test]
fn captures_and_en_passant() {
    let fen = "4k3/8/5n2/3pP3/8/8/8/4K3 w - d6";
    all_read_as(fen, "e5f6", "exf6, ef6, e:f6, ef6:, e×f6, e5xf6, EXF6, xf6, Pxf6, exf6ch");
    all_read_as(fen, "e5d6", "exd6, exd6e.p., exd6 e.p., exd6ep, ed6 (ep), e5d6, exd6 e.p.+");
}

#[test]
fn promotions() {
    let fen = "3r3k/4P3/8/8/8/8/8/K7 w";
    all_read_as(fen, "e7e8q", "e8=Q, e8Q, e8q, e8(Q), e8/Q, e8=♕+, e7e8q, e7-e8=Q+");
    all_read_as(fen, "e7d8b", "exd8=B, ed8b, e7d8b, Pe7xd8=B");
}

#[test]
fn castling() {
    let fen = "4k3/8/8/8/8/8/8/R3K2R w KQ";
    all_read_as(fen, "e1g1", "O-O, 0-0, o-o, OO, 00, 0–0, О-О, O-O+, e1g1, e1h1, Ke1-g1");
    all_read_as(fen, "e1c1", "O-O-O, 0–0–0, ooo, 0—0—0!, e1c1, e1a1");
    all_read_as("4k3/8/8/8/8/8/8/RK5R w HA", "b1h1", "O-O, b1h1, b1g1");
    all_read_as("4k3/8/8/8/8/8/8/RK5R w HA", "b1c1", "Kc1, b1c1");
    all_read_as("4k3/8/8/8/8/8/8/RK5R w HA", "b1a1", "O-O-O, b1a1");
    all_read_as("6k1/8/8/8/8/8/8/4R1K1 w", "e1a1", "e1a1");
}

#[test]
fn b_is_a_file_or_a_bishop() {
    let both = "4k3/8/8/8/8/2n5/1P1B4/7K w";
    all_read_as(both, "b2c3", "bxc3, b2c3, b2xc3");
    all_read_as(both, "d2c3", "Bxc3, Bc3, bdc3, ♗xc3");
    all_read_as(both, "d2e3", "be3");
    for text in ["bc3", "BXC3"] {
        let error = game(both, "").parse_move(text).unwrap_err().to_string();
        assert!(error.ends_with("ambiguous between Bxc3 and bxc3"), "{error}");
    }
    all_read_as("4k3/8/8/8/8/2n5/3B4/7K w", "d2c3", "bxc3, bc3");
    assert!(game("4k3/8/8/8/8/2n5/1P6/7K w", "").parse_move("Bxc3").is_err());
}

#[test]
fn a_pinned_piece_makes_no_ambiguity() {
    all_read_as("4k3/8/8/b7/8/2N5/8/4K1N1 w", "g1e2", "Ne2");
}

#[test]
fn a_push_is_never_read_as_a_capture() {
    assert!(game(START, "e4 d5").parse_move("d5").is_err());
}

#[test]
fn other_text_is_unreadable() {
    for text in
        ["", "e", "e9", "i4", "Sf3", "2e4", "O", "O-O-O-O", "0000", "--", "1-0", "e4e5e6", "é4"]
    {
        assert_eq!(Game::new().play(text), Err(MoveError::Unreadable(text.into())));
    }
}

#[test]
fn uci_notation_is_strict() {
    for text in ["Nf3", "e4", "g1-f3", "g1f3+", "Ng1f3", "g1f", "g1f3qq", "g1é3", ""] {
        assert_eq!(Game::new().play_uci(text), Err(MoveError::NotUci(text.into())));
    }
    for text in ["e1g1", "e1h1", "O-O"] {
        let mut game = game("4k3/8/8/8/8/8/8/4K2R w K", "");
        game.play_uci(text).unwrap();
        assert_eq!(game.fen(), "4k3/8/8/8/8/8/8/5RK1 b - - 1 1");
    }
}

#[test]
fn a_line_is_spelled_as_far_as_it_is_legal() {
    let line = san_line(Game::new().position(), ["f2f3", "e7e5", "g2g4", "d8h4", "a2a3"]);
    assert_eq!(line, ["f3", "e5", "g4", "Qh4#"]);
}
