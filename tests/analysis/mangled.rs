//! Damaged text, from a fixed seed. Nothing may panic or hang, and what is accepted must be sound.

use fastrand::Rng;
use jadoube::Game;
use jadoube::internal::formats::epd::Epd;
use jadoube::internal::formats::pgn::{PgnEntry, PgnReader};

use crate::common::Uci;
use crate::review::analyse;

const FENS: &[&str] = &[
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "1r4kr/8/8/3pP3/8/8/8/1R4KR w HBhb d6 99 4294967295",
    "QQQQQQBk/Q5RB/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - - 0 1",
    "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR/_b_KQkq_-",
];

const EPDS: &[&str] = &[
    r#"7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#; c0 "one; two"; id "x\"";"#,
    r#"7k/8/6K1/8/8/8/8/R7 w - - 0 1 am 1. Rb1, Rc1; bm #-2; dm 3; c0 "Ra8=10"; hmvc 4;"#,
];

const PGNS: &[&str] = &[
    "[Event \"a \\\"b\\\"\"]\n[White \"Réti\"]\n\n{x} 1. e4!? (1. d4 $1 d5 (1... f5)) e5 ; y\n\
     2. Nf3 {[%eval 0.1] [%jadoube blunder nag] Blunder. a3 was best.} -- 3. Bc4 ♞f6 4. 0–0 ½–½\n\n1. d4 *",
    "[Variant \"Chess960\"]\n[FEN \"1r4kr/P7/8/3pP3/8/8/8/1R4KR w HBhb d6 0 9\"]\n9. exd6 e.p. O-O-O 10. a8(Q)+ 1-0",
];

const COMMANDS: &[&str] = &[
    "position startpos moves e2e4 e7e5 g1f3 0000",
    "position fen 1r4kr/P7/8/3pP3/8/8/8/1R4KR w HBhb d6 0 9 moves e5d6 g8b8 a7a8q",
    "go wtime 10 btime -5 winc 1 binc 1 movestogo 2",
    "go depth 2 nodes 50 searchmoves e2e4 a7a8q",
    "go ponder mate 1 movetime 3",
    "setoption name MultiPV value 3",
    "setoption name UCI_Chess960 value true",
    "ponderhit",
];

/// One of `samples`, with a few bytes dropped, changed, repeated or put in.
fn mangle(random: &mut Rng, samples: &[&str]) -> Vec<u8> {
    const ODD: &[&str] = &[
        "{",
        "}",
        "(",
        ")",
        "[",
        "]",
        "\"",
        "\\",
        ";",
        "$",
        "%",
        "\n",
        "\n\n",
        "\r",
        "\0",
        " ",
        "-",
        "/",
        ".",
        "#",
        "0",
        "9",
        "K",
        "p",
        "½",
        "–",
        "“",
        "\u{feff}",
        "99999999999999999999",
        "[%",
        "[Event \"",
    ];
    let mut text = random.choice(samples).unwrap().as_bytes().to_vec();
    for _ in 0..random.usize(1..5) {
        let start = random.usize(..=text.len());
        let span = start..text.len().min(start + random.usize(..8));
        let replacement = match random.u8(..5) {
            0 => Vec::new(),
            1 => vec![random.u8(..)],
            2 => text[span.clone()].repeat(random.usize(2..5)),
            3 => [random.choice(ODD).unwrap().as_bytes(), &text[span.clone()]].concat(),
            _ => text[span.clone()].iter().rev().copied().collect(),
        };
        text.splice(span, replacement);
    }
    text
}

fn mangled(seed: u64, samples: &[&str], count: usize) -> impl Iterator<Item = Vec<u8>> {
    let mut random = Rng::with_seed(seed);
    (0..count).map(move |_| mangle(&mut random, samples))
}

#[test]
fn an_accepted_fen_can_be_played_and_written() {
    let mut accepted = 0;
    for (text, chess960) in mangled(1, FENS, 30_000).zip([false, true].into_iter().cycle()) {
        let Ok(game) = Game::from_fen(&String::from_utf8_lossy(&text), chess960) else { continue };
        assert_eq!(Game::from_fen(&game.fen(), game.is_chess960()).unwrap().fen(), game.fen());
        for text in game.legal_moves() {
            let played = game.clone().play_uci(&text);
            assert!(
                matches!(played, Ok(()) | Err(jadoube::MoveError::TooManyMoves(_))),
                "{played:?}"
            );
        }
        accepted += 1;
    }
    assert!(accepted > 500, "{accepted}");
}

#[test]
fn an_epd_line_gives_a_goal_or_one_line_of_reason() {
    let mut accepted = 0;
    for text in mangled(2, EPDS, 30_000) {
        match Epd::parse(&String::from_utf8_lossy(&text))
            .and_then(|epd| epd.map(|epd| epd.goal()).transpose())
        {
            Ok(goal) => accepted += usize::from(goal.is_some()),
            Err(error) => assert_eq!(error.to_string().lines().count(), 1),
        }
    }
    assert!(accepted > 500, "{accepted}");
}

#[test]
fn an_accepted_game_is_written_so_that_it_reads_back_the_same() {
    let mut accepted = 0;
    for text in mangled(3, PGNS, 20_000) {
        for entry in PgnReader::new(&text[..]).into_iter().flatten() {
            let Ok(PgnEntry::Game(_, record)) = entry else { continue };
            let written = record.to_string();
            let again: Vec<_> = PgnReader::new(written.as_bytes()).unwrap().collect();
            assert!(
                matches!(&again[..], [Ok(PgnEntry::Game(_, again))] if again.to_string() == written),
                "{:?} was written as {written:?} and read as {again:#?}",
                String::from_utf8_lossy(&text),
            );
            accepted += 1;
        }
    }
    assert!(accepted > 500, "{accepted}");
}

#[test]
fn damaged_games_can_be_reviewed_in_every_format() {
    let games = mangled(4, PGNS, 40).collect::<Vec<_>>().join(&b"\n\n"[..]);
    for format in ["pgn", "json", "html", "summary"] {
        let ran = analyse(&["--format", format], [b"1. e4 *\n\n", &games[..]].concat());
        assert!(
            ran.status == 1
                && ran.stdout.contains(if format == "summary" { "Game 1" } else { "e4" }),
            "{ran:?}"
        );
    }
}

#[test]
fn the_engine_outlives_damaged_commands() {
    let mut engine = Uci::start();
    for line in mangled(5, COMMANDS, 1500) {
        engine.send_bytes(&[&line[..], b"\nstop\nisready\n"].concat());
        while let Some(said) =
            Some(engine.line().expect("the engine lives")).filter(|said| said != "readyok")
        {
            assert!(!said.contains("panic"), "{said} after {:?}", String::from_utf8_lossy(&line));
        }
    }
    engine.send("position fen 7k/8/6K1/8/8/8/8/R7 w - - 0 1\ngo depth 2");
    let (said, status) = engine.finish();
    assert!(status.success() && said.last().unwrap().starts_with("bestmove a1a8"), "{said:?}");
}
