//! Damaged text, from a fixed seed. Nothing may panic or hang, and what is accepted must be sound.

use std::cell::Cell;

use jadoube::Game;
use jadoube::internal::formats::Epd;
use jadoube::internal::formats::{PgnEntry, PgnReader};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};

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
fn mangled(samples: &'static [&'static str]) -> impl Strategy<Value = Vec<u8>> {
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
    let edit = (any::<Index>(), 0..8_usize, 0..5_u8, any::<u8>(), select(ODD));
    (select(samples), prop::collection::vec(edit, 1..5)).prop_map(|(sample, edits)| {
        let mut text = sample.as_bytes().to_vec();
        for (start, length, kind, byte, odd) in edits {
            let start = start.index(text.len() + 1);
            let span = start..text.len().min(start + length);
            let replacement = match kind {
                0 => Vec::new(),
                1 => vec![byte],
                2 => text[span.clone()].repeat(2 + usize::from(byte % 3)),
                3 => [odd.as_bytes(), &text[span.clone()]].concat(),
                _ => text[span.clone()].iter().rev().copied().collect(),
            };
            text.splice(span, replacement);
        }
        text
    })
}

fn runner(cases: u32) -> TestRunner {
    let rng_seed = RngSeed::Fixed(1);
    TestRunner::new(ProptestConfig {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    })
}

/// Runs `accepts` on damaged samples. It checks those that it accepts, which must be many.
fn check(cases: u32, samples: &'static [&'static str], accepts: impl Fn(&[u8]) -> bool) {
    let accepted = Cell::new(0);
    let outcome = runner(cases).run(&mangled(samples), |text| {
        accepted.set(accepted.get() + u32::from(accepts(&text)));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(accepted.get() > 500, "{accepted:?}");
}

/// Damaged samples for one run of the program.
fn batch(samples: &'static [&'static str], count: usize) -> Vec<Vec<u8>> {
    prop::collection::vec(mangled(samples), count).new_tree(&mut runner(1)).unwrap().current()
}

#[test]
fn an_accepted_fen_can_be_played_and_written() {
    check(30_000, FENS, |text| {
        let chess960 = text.len() % 2 == 0;
        let Ok(game) = Game::from_fen(&String::from_utf8_lossy(text), chess960) else {
            return false;
        };
        assert_eq!(Game::from_fen(&game.fen(), game.is_chess960()).unwrap().fen(), game.fen());
        for text in game.legal_moves() {
            let played = game.clone().play_uci(&text);
            assert!(
                matches!(played, Ok(()) | Err(jadoube::MoveError::TooManyMoves(_))),
                "{played:?}"
            );
        }
        true
    });
}

#[test]
fn an_epd_line_gives_a_goal_or_one_line_of_reason() {
    check(30_000, EPDS, |text| {
        match Epd::parse(&String::from_utf8_lossy(text))
            .and_then(|epd| epd.map(|epd| epd.goal()).transpose())
        {
            Ok(goal) => goal.is_some(),
            Err(error) => {
                assert!(!error.to_string().contains(char::is_control));
                false
            }
        }
    });
}

#[test]
fn an_accepted_game_is_written_so_that_it_reads_back_the_same() {
    check(20_000, PGNS, |text| {
        let mut accepted = false;
        for entry in PgnReader::new(text).into_iter().flatten() {
            let Ok(PgnEntry::Game(_, record)) = entry else { continue };
            let written = record.to_string();
            // A slip in a variation is kept as it was written, and so is warned of again.
            let is_slip =
                |it: &_| matches!(it, Ok(PgnEntry::Warning(it)) if it.contains("in a variation"));
            let again = PgnReader::new(written.as_bytes()).unwrap();
            let again: Vec<_> = again.filter(|entry| !is_slip(entry)).collect();
            assert!(
                matches!(&again[..], [Ok(PgnEntry::Game(_, again))] if again.to_string() == written),
                "{:?} was written as {written:?} and read as {again:?}",
                String::from_utf8_lossy(text),
            );
            accepted = true;
        }
        accepted
    });
}

#[test]
fn damaged_games_can_be_reviewed_in_every_format() {
    let games = batch(PGNS, 40).join(&b"\n\n"[..]);
    for format in ["pgn", "json", "html", "summary"] {
        let ran = analyse(&["--format", format], [&b"1. e4 *\n\n"[..], &games].concat());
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
    for line in batch(COMMANDS, 1500) {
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
