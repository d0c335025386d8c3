//! Text to commands.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::go::Go;
use super::input::{InputLine, MAX_LINE};
use crate::engine::{MAX_HASH_MIB, MAX_PERFT_DEPTH, MAX_THREADS};

/// The words that start a command.
pub const KEYWORDS: &[&str] = &[
    "uci",
    "isready",
    "ucinewgame",
    "setoption",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "debug",
    "register",
    "xboard",
    "d",
    "eval",
    "help",
    "bench",
    "genfens",
    #[cfg(feature = "tune")]
    "spsa",
];

#[derive(Debug, PartialEq)]
pub enum UciCommand {
    Uci,
    IsReady,
    NewGame,
    SetOption {
        name: String,
        value: String,
    },
    /// Even a bad `position` has an effect: it forgets the old one.
    Position(Result<PositionText, String>),
    Go(Box<Go>),
    Stop,
    PonderHit,
    Quit,
    Diagram,
    Eval,
    Help,
    Perft(u32),
    Bench(Bench),
    GenFens(GenFens),
    #[cfg(feature = "tune")]
    Spsa,
    /// A line that cannot be understood, and why.
    Bad(String),
}

#[derive(Debug, PartialEq)]
pub struct PositionText {
    /// `None` for the start position.
    pub fen: Option<String>,
    pub moves: String,
}

/// `bench [HASH [THREADS [DEPTH]]]`.
#[derive(Debug, PartialEq)]
pub struct Bench {
    pub hash: Option<usize>,
    pub threads: Option<usize>,
    pub depth: Option<u32>,
}

/// `genfens COUNT seed SEED book FILE`.
#[derive(Debug, PartialEq)]
pub struct GenFens {
    pub count: u64,
    pub seed: u64,
    /// The path, and whatever follows it.
    pub book: Option<String>,
}

impl UciCommand {
    /// Whether it is long work other than a search.
    pub fn is_chore(&self) -> bool {
        matches!(self, Self::Perft(_) | Self::Bench(_) | Self::GenFens(_))
    }

    /// Reads a line, skipping unknown words before the command. `None` if it asks for nothing.
    pub fn parse(line: &InputLine) -> Option<Self> {
        let (first, _) = first_word(&line.text)?;
        let words = std::iter::successors(first_word(&line.text), |&(_, rest)| first_word(rest));
        // Only the protocol's own commands may follow junk: `d` turns up in any stray text.
        let found = words.enumerate().find(|&(index, (word, _))| {
            KEYWORDS.contains(&word)
                && (index == 0 || !matches!(word, "d" | "eval" | "bench" | "help"))
        });
        let (keyword, rest) = found.map_or((first, ""), |(_, command)| command);
        if line.too_long {
            return Some(Self::too_long(keyword));
        }
        Some(match keyword {
            "uci" => Self::Uci,
            "isready" => Self::IsReady,
            "ucinewgame" => Self::NewGame,
            "setoption" => set_option(rest).unwrap_or_else(Self::Bad),
            "position" => Self::Position(position(rest)),
            "go" => go(rest).unwrap_or_else(Self::Bad),
            "stop" => Self::Stop,
            "ponderhit" => Self::PonderHit,
            "quit" => Self::Quit,
            "debug" | "register" | "xboard" => return None,
            "d" => Self::Diagram,
            "eval" => Self::Eval,
            "help" => Self::Help,
            "bench" => bench(rest).unwrap_or_else(Self::Bad),
            "genfens" => genfens(rest).unwrap_or_else(Self::Bad),
            #[cfg(feature = "tune")]
            "spsa" => Self::Spsa,
            _ => Self::Bad(format!("unknown command {keyword}")),
        })
    }

    fn too_long(keyword: &str) -> Self {
        let cause = format!("the line is longer than the limit of {} MiB", MAX_LINE >> 20);
        match keyword {
            "position" => Self::Position(Err(cause)),
            "go" => Self::Go(Box::new(Go::refused(cause))),
            _ => Self::Bad(cause),
        }
    }
}

/// The first word, and the text after it.
fn first_word(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    (!text.is_empty()).then(|| text.split_once(char::is_whitespace).unwrap_or((text, "")))
}

/// The text before and after the first `keyword`, trimmed but otherwise as it was typed.
fn split_at_word<'a>(text: &'a str, keyword: &str) -> (&'a str, &'a str) {
    let mut words = std::iter::successors(Some(("", text)), |&(_, rest)| first_word(rest));
    let mut before = text;
    let found = words.find(|&(word, rest)| {
        let found = word == keyword;
        if !found {
            before = &text[..text.len() - rest.len()];
        }
        found
    });
    (before.trim(), found.map_or("", |(_, after)| after.trim()))
}

fn set_option(text: &str) -> Result<UciCommand, String> {
    let (name, value) = split_at_word(split_at_word(text, "name").1, "value");
    if name.is_empty() {
        return Err("setoption needs a name: setoption name <name> [value <value>]".into());
    }
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    Ok(UciCommand::SetOption { name, value: value.to_owned() })
}

fn position(text: &str) -> Result<PositionText, String> {
    let (start, moves) = split_at_word(text, "moves");
    let fen = match first_word(start) {
        Some(("startpos", "")) => None,
        // Skipping what follows would silently search another position than the one meant.
        Some(("startpos", extra)) => {
            return Err(format!("expected moves after startpos, not {extra}"));
        }
        Some(("fen", "")) => return Err("position fen needs a FEN".into()),
        Some(("fen", fen)) => Some(fen.to_owned()),
        _ => return Err("position needs startpos or fen".into()),
    };
    Ok(PositionText { fen, moves: moves.to_owned() })
}

fn go(text: &str) -> Result<UciCommand, String> {
    let Some(("perft", depth)) = first_word(text) else {
        return Ok(UciCommand::Go(Box::new(Go::parse(text))));
    };
    number("go perft", depth.trim(), 0..=MAX_PERFT_DEPTH).map(UciCommand::Perft)
}

fn bench(text: &str) -> Result<UciCommand, String> {
    let mut words = text.split_whitespace();
    let mut next = |what, most| words.next().map(|word| number(what, word, 1..=most)).transpose();
    Ok(UciCommand::Bench(Bench {
        hash: next("bench's hash", MAX_HASH_MIB)?,
        threads: next("bench's threads", MAX_THREADS)?,
        depth: next("bench's depth", u16::MAX.into())?.map(|depth| depth as u32),
    }))
}

fn genfens(text: &str) -> Result<UciCommand, String> {
    let word_after = |keyword| first_word(split_at_word(text, keyword).1).map(|(word, _)| word);
    let count = first_word(text).map_or("", |(word, _)| word);
    Ok(UciCommand::GenFens(GenFens {
        count: number("genfens", count, 0..=u64::MAX)?,
        seed: number("genfens' seed", word_after("seed").unwrap_or("0"), 0..=u64::MAX)?,
        book: word_after("book")
            .filter(|&word| word != "None")
            .map(|_| split_at_word(text, "book").1.to_owned()),
    }))
}

fn number<T>(what: &str, word: &str, range: RangeInclusive<T>) -> Result<T, String>
where
    T: FromStr + PartialOrd + Display,
{
    let number = word.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("{what} needs a number from {} to {}", range.start(), range.end()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Option<UciCommand> {
        UciCommand::parse(&InputLine::new(text.to_owned()))
    }

    #[test]
    fn unknown_words_before_a_command_are_skipped() {
        assert_eq!(parse(" foo\tisready "), Some(UciCommand::IsReady));
        assert_eq!(parse("plan d"), Some(UciCommand::Bad("unknown command plan".into())));
        assert_eq!(parse(" \t"), None);
    }

    #[test]
    fn an_option_value_is_the_rest_of_the_line() {
        for (line, name, value) in [
            ("setoption  name Clear \t Hash", "Clear Hash", ""),
            ("setoption name SyzygyPath value ", "SyzygyPath", ""),
            ("setoption name BookFile value /my  value go.bin ", "BookFile", "/my  value go.bin"),
        ] {
            let expected = UciCommand::SetOption { name: name.into(), value: value.into() };
            assert_eq!(parse(line), Some(expected));
        }
    }

    #[test]
    fn moves_without_their_keyword_are_refused() {
        assert!(matches!(parse("position startpos e2e4"), Some(UciCommand::Position(Err(_)))));
    }
}
