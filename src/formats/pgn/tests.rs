use std::io::{self, Read};

use super::entry::{Fault, MAX_DEPTH, MAX_PARTS};
use super::*;

fn entries(text: &str) -> Vec<PgnEntry> {
    let entries = PgnReader::new(text.as_bytes()).unwrap().map(Result::unwrap);
    entries.filter(|entry| !matches!(entry, PgnEntry::Text(_))).collect()
}

fn only(text: &str) -> PgnGame {
    match &entries(text)[..] {
        [PgnEntry::Game(1, record)] => record.clone(),
        other => panic!("{text:?} gave {other:#?}"),
    }
}

fn moves(record: &PgnGame) -> String {
    format!("{} {}", movetext(record.start.position(), &record.line), record.result.as_str())
}

/// Each entry in brief: a game's moves, or a message.
fn outline(text: &str) -> Vec<String> {
    let brief = |entry| match entry {
        PgnEntry::Game(_, record) => moves(&record),
        PgnEntry::Unread(unread) => unread.to_string(),
        PgnEntry::Text(text) | PgnEntry::Warning(text) => text,
    };
    entries(text).into_iter().map(brief).collect()
}

#[test]
fn castling_with_zeros_and_dashes_is_not_skipped() {
    let record = only("1. d4 d5 2. Nc3 Nc6 3. Bf4 Bf5 4. Qd2 Qd7 5. 0–0–0 0-0-0 *");
    let mut game = record.start.clone();
    record.line.moves.iter().for_each(|node| node.play(&mut game).unwrap());
    assert_eq!(game.fen(), "2kr1bnr/pppqpppp/2n5/3p1b2/3P1B2/2N5/PPPQPPPP/2KR1BNR w - - 8 6");
}

#[test]
fn results_are_read_in_every_spelling() {
    for draw in ["½–½", "1/2-1/2", "1/2 - 1/2", "½:½", "0.5-0.5", "1/2"] {
        assert_eq!(moves(&only(&format!("1. e4 e5 {draw}"))), "1. e4 e5 1/2-1/2");
    }
    assert_eq!(moves(&only("1.f3 e5 2.g4 Qh4#0-1")), "1. f3 e5 2. g4 Qh4# 0-1");
    assert_eq!(moves(&only("[Result \"1:0\"]\n1. e4")), "1. e4 1-0");
}

#[test]
fn moves_are_read_in_every_spelling() {
    for text in [
        "1.e4 Nf6 2.e5 d5 3.exd6 e.p.",
        "1 e4 Nf6 2 e5 d5 3 exd6ep",
        "1. e2-e4, Ng8–f6, 2. e4-e5, d7-d5, 3. e5xd6e.p.",
        "1) e4 - Nf6 2) e5 - d5 3) exd6",
        "1. E4 NF6 2. E5 D5 3. EXD6",
        "1. e2 - e4 Ng8 – f6 2. e4 - e5 d7 - d5 3. e5 x d6",
        "1. \u{200e}e4 ♞ f6 2. e\u{ad}5 d5 3. e x d6",
        "e2e4 g8f6 e4e5 d7d5 e5d6",
        "1. e4 1... ♞f6 2.\u{a0}e5 2…d5\n3 . e:d6.",
        "1. e4 ... Nf6\n% an escaped line\n2. e5 2. ... d5 3.\nexd6 *",
    ] {
        assert_eq!(moves(&only(text)), "1. e4 Nf6 2. e5 d5 3. exd6 *", "{text}");
    }
    for promotion in ["a8(Q)+", "a8 = Q", "a7 - a8 =Q"] {
        let record = only(&format!("[fen \"7k/P7/8/8/8/8/8/K7 w - -\"] 1. {promotion}"));
        assert_eq!(moves(&record), "1. a8=Q+ *");
    }
    assert_eq!(
        outline("1. ♘ f3 e5 2. g3 e4 3. Bg2 d5 4. 0 - 0!")[0].split(' ').nth(10),
        Some("O-O")
    );
    assert_eq!(moves(&only("1. e4 Z0 2. d4 <> 3. --")), "1. e4 -- 2. d4 -- 3. -- *");
}

#[test]
fn a_game_may_use_the_piece_letters_of_one_other_language() {
    let english = "1. Nf3 e5 2. e4 Qe7 3. Bc4 Kd8 4. Rg1 *";
    for letters in ["SDLKT", "PDLKT", "CDFRT", "CDART"] {
        let translate = |c| "NQBKR".find(c).map_or(c, |at| letters.as_bytes()[at].into());
        let foreign: String = english.chars().map(translate).collect();
        assert_eq!(outline(&format!("{foreign}\n{english}")), [english; 2]);
    }
    for (text, english) in [
        ("1. e4 e5 2. Cc3", "1. e4 e5 2. Nc3 *"),
        ("1. d4 d5 2. Ff4", "1. d4 d5 2. Bf4 *"),
        ("1. Pe4 Pf6", "1. e4 f6 *"),
        ("1. C4 D5 2. Cxd5", "1. c4 d5 2. cxd5 *"),
    ] {
        assert_eq!(outline(text), [english]);
    }
    assert!(outline("1. Nf3 Sf6")[0].contains("cannot read 'Sf6'"));
    assert!(outline("1. P-K4 P-K4")[0].contains("cannot read 'P-K4'"));
}

#[test]
fn annotations_stay_where_they_were() {
    let text = "{a} 1. e4!? {b} ( {c} 1. d4 d5 [1... f5± ] ) {d} e5N += ; e\n2. Nf3$1 (D) 1-0 {f}";
    let expected = "{a} 1. e4 $5 {b} ({c} 1. d4 d5 (1... f5 $16)) {d} 1... e5 $146 $14 {e} \
                    2. Nf3 $1 {[#]} {f} 1-0";
    assert_eq!(moves(&only(text)), expected);
    assert_eq!(moves(&only(&only(text).to_string())), expected);
}

#[test]
fn signs_and_times_in_brackets_are_not_variations() {
    assert_eq!(
        outline("1. e4 (!) (0:03) e5 (+=) (1... c5)"),
        ["1. e4 $1 {0:03} 1... e5 $14 (1... c5) *"]
    );
}

#[test]
fn a_first_tag_without_proper_quotes_is_not_taken_for_prose() {
    assert_eq!(only("[See below]\n[White Ann Lee]\n1. e4").tag("White"), Some("Ann Lee"));
    assert!(outline("[Event \"oops\n1. e4")[0].contains("cannot read the tag"));
}

#[test]
fn a_bare_fen_sets_up_the_game_below_it() {
    let text = "Puzzle\nFEN: 7k/8/8/8/8/8/P7/K7 b - - 0 9\n\n1... Kg7 2. a4 *\n1. a4";
    assert_eq!(outline(text), ["9... Kg7 10. a4 *", "1. a4 *"]);
}

#[test]
fn headings_and_rulers_may_part_games_that_have_no_result() {
    for parting in ["\n", "\n-----\n", "\n\n=====\n\n", "\n```\n"] {
        assert_eq!(outline(&format!("1. e4 e5{parting}1. d4 d5")), ["1. e4 e5 *", "1. d4 d5 *"]);
        assert_eq!(outline(&format!("1. e4 e9{parting}1. d4 d5"))[1], "1. d4 d5 *");
    }
    let text = "[White \"A\"]\n\nNotes by me\n\n1. e4\n1... e5\n\nGame 2\n1. d4";
    assert_eq!(outline(text), ["{Notes by me} 1. e4 e5 {Game 2} *", "1. d4 *"]);
    for moves in ["Then Nf3", "Then O-O", "Nz9"] {
        assert!(outline(&format!("1. e4 e5\n\n{moves}"))[0].contains("cannot read"), "{moves}");
    }
}

#[test]
fn a_game_that_contradicts_itself_gets_a_warning() {
    assert!(outline("1. e4 e5 3. Nc3")[1].starts_with("game 1, line 1: move 2 is numbered 3"));
    assert!(outline("1. e4 e5 1-0 2. Nf3")[2].contains("move 1 is numbered 2"));
    assert!(outline("[Result \"1-0\"] 1. e4 0-1")[1].contains("the moves end in 0-1"));
    assert!(outline("1. e4 *\n\n{lost}")[1].ends_with("is ignored: lost"));
}

#[test]
fn tags_need_not_be_tidy() {
    let record = only(
        "[Event \"The \"Big\" Open\"] [Site \"a \\\"b\\\" \\\\\"]\n\n[ White “Réti” ]\n\
         [Round 3]\n[Source \"C:\\games\\\"]\n[Black \"[O'] x\"]\n1. e4",
    );
    let values: Vec<_> = record.tags.iter().map(|(_, value)| value).collect();
    assert_eq!(values, ["The \"Big\" Open", "a \"b\" \\", "Réti", "3", "C:\\games\\", "[O'] x"]);
}

#[test]
fn games_are_told_apart_without_tags_results_or_blank_lines() {
    let text = "My 3 best games\n===\n1. e4 e5\n\n1. d4 d5 1-0 1. c4\n[Event \"a\"]\n1. f4\n\
                [Event \"b\"]\n[Event \"c\"]\n1. g3 0-1\nThe end";
    let empty = "game 5, line 9: it has no moves, for its tags start over";
    let expected = ["1. e4 e5 *", "1. d4 d5 1-0", "1. c4 *", "1. f4 *", " *", empty, "1. g3 0-1"];
    assert_eq!(outline(text), expected);
}

#[test]
fn moves_that_are_not_read_are_mentioned() {
    assert!(outline("We played 1. e4 e5")[0].starts_with("line 1 is outside any game"));
    assert!(outline("1. e4 e5; 2. Nf3 Nc6")[1].contains("a comment, not moves"));
}

#[test]
fn a_broken_game_is_reported_and_the_next_is_read() {
    for (broken, message) in [
        ("1. e4 e5 2. Ke3 Nc6 1-0", "line 3: at move 2.: illegal move Ke3: "),
        ("1. e4 (1. d4 d4 *", "at move 1... in a variation: illegal move d4"),
        ("1. e4 xyzzy *", "cannot read 'xyzzy'"),
        ("1. e4 f5 2. Qh5+ -- *", "at move 2...: illegal move"),
        ("1. e4 {oops e5 *", "comment opened with '{' is never closed"),
        ("1. e4 (1. d4 *", "variation opened with '(' is never closed"),
        ("1. e4 ) e5 *", "no variation to close"),
        ("[Site \"oops\n[Round \"1\"]\n\n1. e4 *", "cannot read the tag"),
        ("[FEN \"8/8 w\"]\n\n1. e4 *", "in the FEN tag"),
        ("[Variant \"Crazyhouse\"]\n\n1. e4 N@f3 *", "the variant 'Crazyhouse'"),
    ] {
        let first = format!("[White \"A\"]\n[Black \"B\"]\n{broken}");
        let entries = entries(&format!("{first}\n\n[Event \"next\"]\n1. d4 *"));
        let [PgnEntry::Unread(unread), PgnEntry::Game(2, next)] = &entries[..] else {
            panic!("{broken:?} gave {entries:#?}")
        };
        let report = unread.to_string();
        assert!(report.starts_with("game 1 (A - B), ") && report.contains(message), "{report}");
        assert_eq!(unread.source.as_ref().unwrap().trim(), first);
        assert_eq!(moves(next), "1. d4 *");
    }
}

#[test]
fn chess960_is_known_by_its_tag_or_its_castling_rights() {
    for tag in ["[Variant \"FRC\"]", "[Variant \"Chess960\"]", ""] {
        let record = only(&format!("{tag}[FEN \"1r4kr/8/8/8/8/8/8/1R4KR w KQkq - 0 1\"] 1. O-O"));
        assert!(record.to_string().contains("[Variant \"Chess960\"]"));
        assert_eq!(moves(&record), "1. O-O *");
    }
}

#[test]
fn a_forgiven_fen_is_written_properly() {
    let written = only("[FEN \"7k/8/8/8/8/8/8/KR6/ b KQ - 0 0\"] Kg7").to_string();
    assert!(
        written.contains("[FEN \"7k/8/8/8/8/8/8/KR6 b - - 0 1\"]\n[SetUp \"1\"]\n\n1... Kg7 *")
    );
}

#[test]
fn users_text_cannot_escape_its_tag_or_comment() {
    let mut record = only("1. e4");
    record.set_tag("White", "x\"]\n[Black \"y\\");
    record.line.moves[0].comments.push("} e5 {\n\n[Event \"z\"]\n%".to_owned());
    let again = only(&record.to_string());
    assert_eq!(again.tag("White"), Some("x\"] [Black \"y\\"));
    assert_eq!((again.tag("Black"), again.line.moves.len()), (Some("?"), 1));
}

#[test]
fn input_past_a_limit_is_refused_without_reading_on() {
    let nested = |depth| format!("1. e4 {}{}", "(1. d4 ".repeat(depth), ")".repeat(depth));
    assert_eq!(moves(&only(&nested(MAX_DEPTH))).matches('(').count(), MAX_DEPTH);
    assert!(outline(&nested(MAX_DEPTH + 1))[0].contains("limit of 256"));
    assert!(outline(&"Nf3 Nf6 Ng1 Ng8 ".repeat(5001))[0].contains("limit of 20000 plies"));

    for (start, filler) in [("1. e4 {", b'x'), ("1. e4 {", b'\n'), ("1. e4 ", b'\n')] {
        let mut endless = PgnReader::new(start.as_bytes().chain(io::repeat(filler))).unwrap();
        let first = endless.next();
        assert!(matches!(first, Some(Ok(PgnEntry::Unread(Unread { fault: Fault::TooLarge, .. })))));
    }
}

#[test]
fn words_with_two_meanings_are_read_by_their_place() {
    for (text, read) in [
        ("1. e4 e5 2. N f3 N c6 3. B c4 *", "1. e4 e5 2. Nf3 Nc6 3. Bc4 *"),
        ("1. d4 e5 2. Nf3 d6 3. N x e5 N - c6", "1. d4 e5 2. Nf3 d6 3. Nxe5 Nc6 *"),
        ("1. e4 N e5 2. Nf3 (N) Nc6 3. Ng1N", "1. e4 $146 e5 2. Nf3 $146 Nc6 3. Ng1 $146 *"),
        ("1. e4 c5 D 2. Nf3D?! d6 +--", "1. e4 c5 $201 2. Nf3 $201 $6 d6 $20 *"),
        ("1. e4 d5 2. ed c6 3. dxc", "1. e4 d5 2. exd5 c6 3. dxc6 *"),
        (
            "[Result \"0-0\"]\n1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 0-0",
            "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 *",
        ),
        ("[White to move]\n\n[Event \"x\"]\n1. e4", "1. e4 *"),
        ("[FEN \"k7/8/2K5/8/8/8/8/7Q w\"]\n1. Rb6+ Rb8 2. Dh8#", "1. Kb6+ Kb8 2. Qh8# *"),
    ] {
        assert_eq!(outline(text), [read], "{text}");
    }
}

#[test]
fn a_doubtful_reading_gets_a_warning_and_a_heading_makes_no_second_game() {
    assert!(outline("1. e4 N c6")[1].contains("the N before c6 is read as a novelty"));
    assert!(outline("1. e4 e5 2. Bxb5")[1].contains("Bxb5 captures nothing"));
    assert!(outline("1. e4 e5 2. bxc4")[0].starts_with("game 1, line 1: at move 2."));
    assert_eq!(entries("[White \"A\"]\nSicilian Defence, B20\n1. e4 c5 1-0").len(), 1);
}

#[test]
fn a_repeated_tag_makes_no_second_game() {
    for gap in ["", "\n", "\n\n"] {
        for repeated in ["[ECO \"C20\"]", "[White \"Ann\"]"] {
            let tags = ["[ECO \"C20\"]", "[White \"Ann\"]", "[Black \"Bob\"]", repeated].join(gap);
            let game = only(&format!("{tags}\n\n1. e4 e5 *"));
            assert_eq!((game.tag("White"), &*moves(&game)), (Some("Ann"), "1. e4 e5 *"));
            assert_eq!(game.to_string().matches("C20").count(), 1);
        }
    }
    let renamed = entries("[White \"A\"]\n[Black \"B\"]\n[White \"C\"]\n1. e4");
    let [PgnEntry::Game(_, game), PgnEntry::Warning(_)] = &renamed[..] else {
        panic!("{renamed:?}")
    };
    assert_eq!((game.tag("White"), game.tag("White_2")), (Some("A"), Some("C")));

    let forfeit = "[Event \"x\"]\n[White \"A\"]\n\n[Event \"x\"]\n[White \"B\"]\n\n1. e4 *";
    assert!(matches!(&outline(forfeit)[..], [_, said, _] if said.contains("no moves")));
}

#[test]
fn nested_and_stray_braces_lose_no_move_and_no_word() {
    for (middle, written) in [
        ("{best 2... Nc6 {+0.30/21} }", "{best 2... Nc6 (+0.30/21)}"),
        ("{a {b {c}} is\nnot d4 {e}\nf}", "{a (b (c)) is\nnot d4 (e)\nf}"),
        ("(2. Bc4 {idea} Nf6})", "(2. Bc4 {idea} 2... Nf6)"),
        ("{a}}", "{a}"),
        ("{sad :-{ } {b}", "{sad :-{} {b}"),
    ] {
        let game = only(&format!("1. e4 e5 2. Nf3 {middle} Nc6 *"));
        assert_eq!(moves(&game), format!("1. e4 e5 2. Nf3 {written} 2... Nc6 *"));
        assert_eq!(moves(&only(&game.to_string())), moves(&game));
    }
}

#[test]
fn an_unknown_piece_letter_is_not_taken_for_a_file() {
    for (text, letter) in [
        ("1. Hh3 e5 *", 'H'),
        ("1. e4 e5 2. Gg4", 'G'),
        ("1. Ee4", 'E'),
        ("1. Nf3 Dd5", 'D'),
        ("1. Jf3", 'J'),
        ("1. e4 e5 2. Кf3", 'К'),
        ("1. g4 h5 2. Sf3 Hxg4", 'H'),
    ] {
        let said = &outline(text)[0];
        assert!(said.contains(&format!("{letter} is not a known piece letter")), "{said}");
    }
    assert!(outline("1. g4 h5 2. e3 Hxg4")[1].contains("Hxg4 is read as a pawn's capture"));
}

#[test]
fn a_french_game_may_start_with_a_king_move() {
    assert_eq!(outline("1. e4 e5 2. Re2 {Not Nf3}\nCf6"), ["1. e4 e5 2. Ke2 {Not Nf3} 2... Nf6 *"]);
    let either = "[FEN \"4k3/8/8/8/8/8/8/4K2R w\"] 1. Rf1";
    assert_eq!(outline(&format!("{either} Rd7 2. Th2")), ["1. Kf1 Kd7 2. Rh2 *"]);
    assert_eq!(outline(&format!("{either} Kd7")), ["1. Rf1 Kd7 *"]);
    assert!(outline("1. e4 e5 2. Re2")[1].contains("read as a king"));
    assert!(outline("1. e4 e5 2. Re2 Nf6")[0].contains("illegal move Re2"));
}

#[test]
fn a_lone_dash_is_a_null_move_where_a_move_is_missing() {
    for (text, read) in [
        ("1. e4 - 2. d4 – 3.c4", "1. e4 -- 2. d4 -- 3. c4 *"),
        ("1. e4 e5 2. - d5", "1. e4 e5 2. -- d5 *"),
        ("1. e4 e5 (1... - 2. d4)", "1. e4 e5 (1... -- 2. d4) *"),
        ("1. e4 - e5 - 2. d4 2. - d5", "1. e4 e5 2. d4 d5 *"),
        ("1. e4 - 1... e5 2. d4 - 1-0", "1. e4 e5 2. d4 1-0"),
    ] {
        assert_eq!(outline(text), [read]);
    }
}

#[test]
fn a_bad_move_leaves_the_moves_before_it_and_the_rest_of_the_text() {
    let prefix = |text: &str| match entries(text).remove(0) {
        PgnEntry::Unread(unread) => unread.prefix,
        other => panic!("{other:?}"),
    };
    for (good, bad) in [
        ("1. e4 {a} 1... e5", "2. Ke4 {kings in\nthe centre} Ke5 1-0"),
        ("1. e4 e5 2. Nf3", "Nf3 (2... Nc6 {é}) *"),
        ("1. e4 e5", "2.Hh3 ½–½"),
    ] {
        let game =
            prefix(&format!("[White \"A\"]\n\n{good}\n{bad}\n\n[Event \"\"] 1. d4")).unwrap();
        assert_eq!(movetext(game.start.position(), &game.line), good);
        assert!(game.to_string().ends_with(&format!("\n\n{good} {bad}\n\n")), "{game}");
        assert_eq!(prefix(&game.to_string()).unwrap().to_string(), game.to_string());
    }
    assert_eq!(prefix("1. e4 e4 0-1").unwrap().result, GameResult::BlackWins);
    assert!(prefix("1. e4 e4 ; no result").unwrap().to_string().ends_with("result\n*\n\n"));
    assert!(prefix("1. e5 *").is_none());
}

#[test]
fn a_game_of_countless_small_parts_is_refused_early() {
    for (start, part) in [("1. e4 ", "(d4)\n"), ("1. e4 ", "{}\n"), ("", "[A \"b\"]\n[C \"\"]\n")] {
        let text = format!("[Event \"\"]{start}{}", part.repeat((15 << 20) / part.len()));
        let mut reader = PgnReader::new(text.as_bytes()).unwrap();
        let Some(Ok(PgnEntry::Unread(unread))) = reader.next() else { panic!("{part}") };
        assert!(unread.to_string().contains("limit of 500000") && reader.bytes_read() < 5 << 20);
    }
}

#[test]
fn the_game_after_one_that_is_too_large_is_read() {
    for (start, part) in [("1. e4 ", "(d4)"), ("1. e4 ", "{{}\n"), ("1. e5 ", "$1 ")] {
        for next in ["\n[Event \"\"] 1. d4 *", "\n\n1. d4 *"] {
            let read = entries(&format!("{start}{}{next}", part.repeat(MAX_PARTS + 1)));
            let [PgnEntry::Unread(Unread { source: None, .. }), PgnEntry::Game(2, game)] =
                &read[..]
            else {
                panic!("{part} gave {} entries", read.len())
            };
            assert_eq!(moves(game), "1. d4 *");
        }
    }
}

#[test]
fn long_comments_are_wrapped_and_commands_stay_whole() {
    for length in 0..100 {
        let note = format!("{} [%eval 0.31] [%clk 0:01:00] 100 % é", "ab ".repeat(length));
        let written = only(&format!("1. e4 (1. d4 {{{note}}}) e5 {{{note}\n{note}}}")).to_string();
        assert!(written.lines().all(|line| line.chars().count() <= 79), "{written}");
        assert!(!written.contains("\n%") && written.matches("[%clk 0:01:00]").count() == 3);
        let again = only(&written);
        assert_eq!(again.to_string(), written);
        let comment = &again.line.moves[0].variations[0].moves[0].comments[0];
        assert!(comment.split_whitespace().eq(note.split_whitespace()));
    }
}
