//! Text to commands.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::go::Go;
use super::input::{InputLine, MAX_LINE};
use crate::engine::{MAX_HASH_MIB, MAX_THREADS};
use crate::tools::{MAX_PERFT_DEPTH, Tool};

#[derive(Debug, PartialEq)]
pub enum UciCommand {
    Uci,
    IsReady,
    NewGame,
    /// The name and the value.
    SetOption(String, String),
    /// Even a bad `position` has an effect: it forgets the old one.
    Position(Result<PositionText, String>),
    Go(Box<Go>),
    Stop,
    PonderHit,
    Quit,
    Diagram,
    Eval,
    Help,
    Tool(Tool),
    Spsa,
    /// A line that cannot be understood, and why.
    Bad(String),
}

#[derive(Debug, Default, PartialEq)]
pub struct PositionText {
    /// `None` for the start position.
    pub fen: Option<String>,
    pub moves: String,
}

/// Whether `word` starts a command.
pub fn is_keyword(word: &str) -> bool {
    UciCommand::read(word, "").is_some()
}

impl UciCommand {
    /// Reads a line, skipping unknown words before the command. `None` if it asks for nothing.
    pub fn parse(line: &InputLine) -> Option<Self> {
        let (first, rest) = words(&line.text).next()?;
        // Only the protocol's own commands may follow junk: `d` turns up in any stray text.
        let later = words(rest).filter(|(word, _)| !["d", "eval", "bench", "help"].contains(word));
        let found = [(first, rest)].into_iter().chain(later).find(|(word, _)| is_keyword(word));
        let (keyword, rest) = found.unwrap_or((first, ""));
        if line.too_long {
            let cause = format!("the line is longer than the limit of {} MiB", MAX_LINE >> 20);
            return Some(match keyword {
                "position" => Self::Position(Err(cause)),
                "go" => Self::Go(Box::new(Go::refused(cause))),
                _ => Self::Bad(cause),
            });
        }
        Self::read(keyword, rest).unwrap_or(Some(Self::Bad(format!("unknown command {keyword}"))))
    }

    /// `None` for an unknown keyword, and `Some(None)` for one that asks for nothing.
    fn read(keyword: &str, rest: &str) -> Option<Option<Self>> {
        Some(Some(match keyword {
            "uci" => Self::Uci,
            "isready" => Self::IsReady,
            "ucinewgame" => Self::NewGame,
            "setoption" => set_option(rest).unwrap_or_else(Self::Bad),
            "position" => Self::Position(position(rest)),
            "go" => match words(rest).next() {
                Some(("perft", depth)) => perft(depth.trim()).map_or_else(Self::Bad, Self::Tool),
                _ => Self::Go(Box::new(Go::parse(rest))),
            },
            "stop" => Self::Stop,
            "ponderhit" => Self::PonderHit,
            "quit" => Self::Quit,
            "d" => Self::Diagram,
            "eval" => Self::Eval,
            "help" => Self::Help,
            "bench" => bench(rest).map_or_else(Self::Bad, Self::Tool),
            "genfens" => genfens(rest).map_or_else(Self::Bad, Self::Tool),
            "spsa" if cfg!(feature = "tune") => Self::Spsa,
            "debug" | "register" | "xboard" => return Some(None),
            _ => return None,
        }))
    }
}

/// Each word, with the text after it.
fn words(text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::successors(Some(("", text)), |(_, rest)| {
        let text = Some(rest.trim_start()).filter(|text| !text.is_empty())?;
        Some(text.split_at(text.find(char::is_whitespace).unwrap_or(text.len())))
    })
    .skip(1)
}

/// The text before and after the first `keyword`, trimmed but otherwise as it was typed.
fn split_at_word<'a>(text: &'a str, keyword: &str) -> (&'a str, &'a str) {
    match words(text).find(|&(word, _)| word == keyword) {
        Some((_, after)) => (text[..text.len() - after.len() - keyword.len()].trim(), after.trim()),
        None => (text.trim(), ""),
    }
}

fn set_option(text: &str) -> Result<UciCommand, String> {
    let (name, value) = split_at_word(split_at_word(text, "name").1, "value");
    if name.is_empty() {
        return Err("setoption needs a name: setoption name <name> [value <value>]".into());
    }
    Ok(UciCommand::SetOption(name.split_whitespace().collect::<Vec<_>>().join(" "), value.into()))
}

fn position(text: &str) -> Result<PositionText, String> {
    let (start, moves) = split_at_word(text, "moves");
    let fen = match words(start).next().map(|(kind, rest)| (kind, rest.trim())) {
        Some(("startpos", "")) => None,
        // Skipping what follows would silently search another position than the one meant.
        Some(("startpos", it)) => return Err(format!("expected moves after startpos, not {it}")),
        Some(("fen", "")) => return Err("position fen needs a FEN".into()),
        Some(("fen", fen)) => Some(fen.to_owned()),
        _ => return Err("position needs startpos or fen".into()),
    };
    Ok(PositionText { fen, moves: moves.to_owned() })
}

fn perft(depth: &str) -> Result<Tool, String> {
    number("go perft", depth, 0..=MAX_PERFT_DEPTH).map(Tool::Perft)
}

/// `bench [HASH [THREADS [DEPTH]]]`.
fn bench(text: &str) -> Result<Tool, String> {
    let mut words = text.split_whitespace();
    let mut next = |what, most| words.next().map(|word| number(what, word, 1..=most)).transpose();
    Ok(Tool::Bench {
        hash: next("bench's hash", MAX_HASH_MIB)?,
        threads: next("bench's threads", MAX_THREADS)?,
        depth: next("bench's depth", u16::MAX.into())?.map(|depth| depth as u32),
    })
}

/// `genfens COUNT seed SEED book FILE`.
fn genfens(text: &str) -> Result<Tool, String> {
    let first_word = |text| words(text).next().map(|(word, _)| word);
    let [seed, book] = ["seed", "book"].map(|keyword| split_at_word(text, keyword).1);
    Ok(Tool::Openings {
        count: number("genfens", first_word(text).unwrap_or(""), 0..=u64::MAX)?,
        seed: number("genfens' seed", first_word(seed).unwrap_or("0"), 0..=u64::MAX)?,
        book: first_word(book).filter(|&word| word != "None").map(|_| book.to_owned()),
    })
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
            let expected = UciCommand::SetOption(name.into(), value.into());
            assert_eq!(parse(line), Some(expected));
        }
    }

    #[test]
    fn moves_without_their_keyword_are_refused() {
        assert!(matches!(parse("position startpos e2e4"), Some(UciCommand::Position(Err(_)))));
    }
}
