//! Extended Position Description: one position and its operations on each line.

use shakmaty::{Move, Square};

use super::pgn::{Language, bare_move, is_gap};
use crate::rules::notation::is_dash;
use crate::rules::words::excerpt;
use crate::rules::{FenError, Game, MoveError};

/// Why a line is not a test.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum EpdError {
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error("in {0}, {1}")]
    Move(&'static str, MoveError),
    #[error("a quotation mark is never closed")]
    UnclosedQuote,
    #[error("'{0}' is not a number of moves to mate")]
    MateDistance(String),
    #[error("there is nothing to test: the line needs bm, am or dm")]
    NothingToTest,
}

/// One operation, such as `bm Nf3 e4;`.
#[derive(Debug, PartialEq, Eq)]
pub struct Operation {
    /// In lower case.
    pub opcode: String,
    /// Without their quotes.
    pub operands: Vec<String>,
}

/// One line of an EPD file.
#[derive(Debug)]
pub struct Epd {
    /// The position.
    pub game: Game,
    /// What is said about it.
    pub operations: Vec<Operation>,
}

/// What a position of a test suite asks for. Every part that is given must be met.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Goal {
    /// Play one of these.
    pub best: Vec<Move>,
    /// Play none of these.
    pub avoid: Vec<Move>,
    /// Mate in at most this many moves; if negative, see that the side to move is mated.
    pub mate: Option<i32>,
    /// The credit for each move, as in the Strategic Test Suite.
    pub points: Vec<(Move, u32)>,
}

impl Epd {
    /// Reads a line, which may have a FEN's move counters. A blank line or a comment gives `None`.
    ///
    /// # Errors
    ///
    /// The position is bad, or a quotation does not end.
    pub fn parse(line: &str) -> Result<Option<Self>, EpdError> {
        let line = line.trim();
        if line.is_empty() || line.starts_with(['#', '%', ';']) || line.starts_with("//") {
            return Ok(None);
        }
        let (mut fields, rest) = split_position(line);
        let operations = read_operations(rest)?;
        let clock = operations.iter().find(|operation| operation.opcode == "hmvc");
        if let (4, Some(clock)) = (fields.len(), clock) {
            fields.extend(clock.operands.first().map(String::as_str));
        }
        Ok(Some(Self { game: Game::from_fen_of_either_kind(&fields.join(" "))?, operations }))
    }

    /// Whether `line` has anything like a board in it, as a title has not.
    pub fn mentions_board(line: &str) -> bool {
        line.split_whitespace().any(|word| word.matches('/').count() > 3 && !word.contains("://"))
    }

    /// The operands of every operation with this opcode.
    pub fn operands<'a>(&'a self, opcode: &'a str) -> impl Iterator<Item = &'a str> {
        let matching = self.operations.iter().filter(move |operation| operation.opcode == opcode);
        matching.flat_map(|operation| &operation.operands).map(String::as_str)
    }

    /// The operands, with lists inside quotes taken apart.
    fn words<'a>(&'a self, opcode: &'a str) -> impl Iterator<Item = &'a str> {
        self.operands(opcode)
            .flat_map(|operand| operand.split(is_gap))
            .filter(|word| !word.is_empty())
    }

    /// Reads `bm`, `am`, `dm`, `bm #N` and points.
    ///
    /// # Errors
    ///
    /// A move is illegal, a distance is not a number, or nothing is asked.
    pub fn goal(&self) -> Result<Goal, EpdError> {
        let mate = self
            .words("bm")
            .filter_map(|word| word.strip_prefix('#'))
            .find(|rest| !rest.is_empty())
            .or(self.words("dm").next());
        let mate = mate.map(|text| {
            let distance =
                text.replace(is_dash, "-").parse().ok().filter(|&moves: &i32| moves != 0);
            distance.ok_or_else(|| EpdError::MateDistance(excerpt(text)))
        });
        let goal = Goal {
            best: self.moves("bm")?,
            avoid: self.moves("am")?,
            mate: mate.transpose()?,
            points: self.points()?,
        };
        if goal == Goal::default() { Err(EpdError::NothingToTest) } else { Ok(goal) }
    }

    fn moves(&self, opcode: &'static str) -> Result<Vec<Move>, EpdError> {
        const MOST_GAPS: usize = 2;
        let words = self.words(opcode).filter(|&word| !word.starts_with('#') && word != "or");
        let words: Vec<_> = words.collect();
        let (mut rest, mut moves, mut language) = (&words[..], Vec::new(), Language::default());
        while let Some(first) = rest.first() {
            let mut read =
                |text: &str| bare_move(text).map(|it| language.read_move(&self.game, &it));
            let (mut found, mut length) = (read(first), 1);
            // A move may go on after a gap: `a8 = Q`, `Ra1 - a8`, `R a8`.
            for more in 2..=rest.len().min(1 + MOST_GAPS) {
                if matches!(found, Some(Err(_)))
                    && rest[..more].windows(2).all(|pair| are_joined(pair[0], pair[1]))
                    && let Some(Ok(whole)) = read(&rest[..more].concat().replace(['(', ')'], ""))
                {
                    (found, length) = (Some(Ok(whole)), more);
                }
            }
            moves.extend(found.transpose().map_err(|error| EpdError::Move(opcode, error))?);
            rest = &rest[length..];
        }
        Ok(moves)
    }

    /// Points are kept in comments, so a comment in which nothing reads as points is no error.
    fn points(&self) -> Result<Vec<(Move, u32)>, EpdError> {
        let listed: Vec<_> = self.words("c9").zip(self.words("c8")).collect();
        let paired: Vec<_> = self.words("c0").filter_map(|pair| pair.rsplit_once('=')).collect();
        for pairs in [listed, paired] {
            let read = |(text, points): (&str, &str)| {
                let points = points.parse().ok()?;
                Some(self.game.parse_move(text).map(|played| (played, points)))
            };
            let found: Vec<_> = pairs.into_iter().filter_map(read).collect();
            if found.iter().any(Result::is_ok) {
                let all: Result<_, _> = found.into_iter().collect();
                return all.map_err(|error| EpdError::Move("the points", error));
            }
        }
        Ok(Vec::new())
    }
}

/// Whether two words may be parts of one move, rather than two moves.
fn are_joined(left: &str, right: &str) -> bool {
    let is_joint = |c: char| is_dash(c) || "x×:=(".contains(c);
    let is_letter = |word: &str| word.chars().count() == 1;
    left.ends_with(is_joint) || right.starts_with(is_joint) || is_letter(left) || is_letter(right)
}

/// The fields of the position, and the text after them.
fn split_position(line: &str) -> (Vec<&str>, &str) {
    let is_none = |field: &str| field.chars().all(is_dash);
    let is_counter = |field: &str| field.bytes().all(|c| c.is_ascii_digit());
    let shapes: [&dyn Fn(&str) -> bool; 6] = [
        &|_| true,
        &|_| true,
        &|field| field.chars().all(|c| is_dash(c) || "KQkqABCDEFGHabcdefgh".contains(c)),
        &|field| is_none(field) || field.to_ascii_lowercase().parse::<Square>().is_ok(),
        &is_counter,
        &is_counter,
    ];
    let (mut fields, mut rest) = (Vec::new(), line);
    for fits in shapes {
        let (field, after) =
            rest.split_at(rest.find(|c| is_gap(c) || c == ';').unwrap_or(rest.len()));
        if !field.is_empty() && fits(field) {
            fields.push(field);
            rest = after.trim_start_matches(is_gap);
        }
    }
    (fields, rest)
}

fn read_operations(mut text: &str) -> Result<Vec<Operation>, EpdError> {
    const QUOTES: [char; 4] = ['"', '“', '”', '„'];
    /// These start an operation even where the semicolon before them was forgotten.
    const UNMISTAKABLE: [&str; 6] = ["id", "bm", "am", "dm", "pv", "c0"];

    let mut operations: Vec<Operation> = Vec::new();
    let mut is_open = false;
    loop {
        text = text.trim_start_matches(is_gap);
        let (word, is_quoted, rest) = if text.is_empty() {
            return Ok(operations);
        } else if let Some(rest) = text.strip_prefix(';') {
            (text, is_open) = (rest, false);
            continue;
        } else if let Some(quoted) = text.strip_prefix(QUOTES) {
            let (word, rest) = split_quotation(quoted, &QUOTES).ok_or(EpdError::UnclosedQuote)?;
            (word, true, rest)
        } else {
            let end = text.find(|c| is_gap(c) || c == ';' || QUOTES.contains(&c));
            let (word, rest) = text.split_at(end.unwrap_or(text.len()));
            (word, false, rest)
        };
        match operations.last_mut() {
            Some(last) if is_open && (is_quoted || !UNMISTAKABLE.contains(&word)) => {
                last.operands.push(word.replace("\\\"", "\""));
            }
            _ => operations.push(Operation { opcode: word.to_lowercase(), operands: Vec::new() }),
        }
        (text, is_open) = (rest, true);
    }
}

/// Splits at the first quotation mark that no backslash escapes.
fn split_quotation<'a>(text: &'a str, quotes: &[char]) -> Option<(&'a str, &'a str)> {
    let (at, quote) = text.match_indices(quotes).find(|&(at, _)| !text[..at].ends_with('\\'))?;
    Some((&text[..at], &text[at + quote.len()..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROOK: &str = "7k/8/6K1/8/8/8/8/R7 w";

    fn parse(rest: &str) -> Epd {
        Epd::parse(&format!("{ROOK} {rest}")).unwrap().unwrap()
    }

    fn best(rest: &str) -> Vec<String> {
        let epd = parse(rest);
        epd.goal().unwrap().best.into_iter().map(|m| epd.game.uci(m)).collect()
    }

    fn error(line: &str) -> String {
        Epd::parse(line).and_then(|epd| epd.unwrap().goal()).unwrap_err().to_string()
    }

    #[test]
    fn a_quoted_semicolon_does_not_end_an_operation() {
        let rest = r#"- - bm Ra8#; c0 "one; two"; id "x";"#;
        assert_eq!(parse(rest).operations.len(), 3);
        assert!(parse(rest).operands("c0").eq(["one; two"]));
        assert_eq!(best(rest), ["a1a8"]);
    }

    #[test]
    fn habits_of_writing_do_not_matter() {
        for rest in [
            "- - bm Ra8",
            "- - 0 1 bm a1a8;",
            "- -; bm Ra1-a8#!;",
            "– – BM ♖a8 ; id “x; y”",
            "-\t-\tbm 1. Ra8 !",
            "- - bm 1.Ra8 id \"a \\\" b\"",
            "- bm \"Ra8\";",
            "bm Ra8;",
            "bm Ra8 #;",
            "- - bm Ta8 +-;",
            "- - bm 1.Ra8± mate;",
        ] {
            assert_eq!(best(rest), ["a1a8"], "{rest}");
        }
        assert_eq!(best("- - bm Ra8, Rb1;"), ["a1a8", "a1b1"]);
        assert!(parse("- - hmvc 42; bm Ra8;").game.fen().ends_with(" 42 1"));
        assert!(
            ["", " ", "# x", "// x", "; x"].iter().all(|line| Epd::parse(line).unwrap().is_none())
        );
    }

    #[test]
    fn a_move_may_have_gaps() {
        for text in ["a8 = Q", "a8 =Q+", "a8= Q", "a8 Q", "a8 (Q)", "a7 - a8Q"] {
            let epd =
                Epd::parse(&format!("8/P7/8/8/8/8/8/K6k w - - bm {text} Kb1;")).unwrap().unwrap();
            let best = epd.goal().unwrap().best.into_iter().map(|m| epd.game.uci(m));
            assert!(best.eq(["a7a8q", "a1b1"]), "{text}");
        }
        assert_eq!(best("- - bm R a8 = Ra1 – b1 ♖ c1"), ["a1a8", "a1b1", "a1c1"]);
        assert!(error(&format!("{ROOK} - - bm Ra1 a8;")).contains("illegal move Ra1"));
    }

    #[test]
    fn mates_and_points_are_read() {
        for (rest, mate) in [("- - dm 3;", 3), ("- - bm #1;", 1), ("- - bm #-2;", -2)] {
            assert_eq!(parse(rest).goal().unwrap(), Goal { mate: Some(mate), ..Goal::default() });
        }
        for rest in [r#"- - c0 "Ra8#=10, Rb1=3";"#, r#"- - c8 "10 3"; c9 "a1a8 a1b1";"#] {
            let points = parse(rest).goal().unwrap().points;
            assert!(
                points
                    .iter()
                    .map(|&(m, points)| (m.to(), points))
                    .eq([(Square::A8, 10), (Square::B1, 3)])
            );
        }
    }

    #[test]
    fn a_bad_line_says_why() {
        assert!(error(&format!("{ROOK} - - am Rb2;")).starts_with("in am, illegal move Rb2"));
        assert!(error(&format!("{ROOK} - - bm Ra8 --;")).contains("cannot read '--'"));
        assert!(error(&format!("{ROOK} - - c0 \"Ra8#=10, Rb2=3\";")).starts_with("in the points"));
        assert!(error(&format!("{ROOK} - - dm x;")).contains("'x' is not a number"));
        assert!(error(&format!("{ROOK} - - id \"x;")).contains("never closed"));
        assert!(error(&format!("{ROOK} - - id \"x\";")).contains("nothing to test"));
        assert!(error("8/8 w - - bm e4;").contains("8 ranks"));
    }
}
