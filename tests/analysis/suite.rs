//! `suite`, on mates that any network finds.

use crate::common::{self, Ran};

const MATE_IN_ONE: &str = "7k/8/6K1/8/8/8/8/R7 w - -";

fn suite(lines: &[String]) -> Ran {
    common::run(&["suite", "-", "--depth", "4", "--threads", "2"], lines.join("\r\n"))
}

#[test]
fn every_kind_of_goal_is_scored_and_misses_are_listed_in_order() {
    let goals = [
        r#"bm Ra8#; c0 "one; two"; id "x";"#,
        r#"bm Rb1 Rc1; id "wrong";"#,
        "am Rb1;",
        "am Ra8;",
        "dm 1;",
        "bm #2;",
        "bm #-1;",
        r#"bm Rb1; c0 "Rb1=10, Ra8#=3";"#,
    ];
    let mut lines = goals.map(|goal| format!("{MATE_IN_ONE} {goal}")).to_vec();
    lines.push("7k/8/6K1/8/8/8/8/R7 b - - bm #-1;".to_owned());
    let ran = suite(&lines);
    let expected = "line 2 (wrong): played Ra8# (#1), wanted Rb1 or Rc1\n\
                    line 4: played Ra8# (#1), wanted anything but Ra8#\n\
                    line 7: played Ra8# (#1), wanted #-1\n\
                    line 8: played Ra8# (#1), wanted Rb1\n\
                    points 3 of 10\n\
                    solved 5 of 9\n";
    assert_eq!((ran.status, ran.stdout.as_str()), (0, expected));
}

#[test]
fn a_bad_line_is_reported_by_number_and_the_rest_are_run() {
    let ran = suite(&[
        "# a comment".into(),
        format!("{MATE_IN_ONE} bm Qa8;"),
        format!("{MATE_IN_ONE} bm Ra8"),
    ]);
    assert_eq!((ran.status, ran.stdout.as_str()), (1, "solved 1 of 1\n"));
    assert!(ran.stderr.contains("line 2: in bm, illegal move Qa8"), "{ran:?}");
}

#[test]
fn text_is_a_title_only_above_the_first_position() {
    let (title, test) = ("My suite, 1/2/2020".to_owned(), format!("{MATE_IN_ONE} bm Ra8"));
    let ran = suite(&[title.clone(), test.clone()]);
    assert_eq!((ran.status, ran.stdout.as_str()), (0, "solved 1 of 1\n"));
    assert!(ran.stderr.starts_with("warning: -: line 1 "), "{ran:?}");
    assert_eq!(suite(&[test.clone(), title]).status, 1);
    assert_eq!(suite(&[test.replace("6K1/", ""), test]).status, 1);
}

#[test]
fn a_missing_or_empty_file_is_an_error() {
    assert!(suite(&[]).stderr.contains("no positions"));
    let ran = common::run(&["suite", "no-such.epd"], "");
    assert!(ran.status == 1 && ran.stderr.contains("no-such.epd"), "{ran:?}");
}

#[test]
fn the_encoding_is_guessed_unless_it_is_named() {
    let line = |id: &[u8]| [MATE_IN_ONE.as_bytes(), b" am Ra8; id \"", id, b"\";"].concat();
    let run = |flags: &[&str], id| {
        common::run(&[&["suite", "-", "--depth", "2", "--threads", "1"], flags].concat(), line(id))
    };
    assert!(run(&[], b"\xc8\xe2\xe0\xed\xee\xe2").stdout.contains("(Иванов)"));
    assert!(run(&["--encoding", "cp1250"], b"Dvo\xf8\xe1k").stdout.contains("(Dvořák)"));
    assert_eq!(run(&["--encoding", "runes"], b"").status, 2);
}

#[test]
fn control_characters_are_shown_as_text() {
    let missing = common::run(&["suite", "a\x1b[2J.epd"], "").stderr;
    let ran = suite(&["am Ra8; id \"\x1b\";", "bm \x1b;"].map(|it| format!("{MATE_IN_ONE} {it}")));
    for said in [missing, ran.stdout, ran.stderr] {
        assert!(said.contains(r"\u{1b}") && !said.contains('\x1b'), "{said:?}");
    }
}
