//! Lines of PGN to tokens. The lexer knows no chess, and holds one line at a time.

use std::collections::VecDeque;
use std::io::Read;

use super::{GameResult, words};
use crate::formats::text::{Lines, MAX_BYTES, TextError};
use crate::rules::notation::is_dash;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Tag(String, String),
    Number(u32),
    Move(String),
    NullMove,
    Nag(u8),
    Comment(String),
    /// A comment from `;` to the end of the line.
    Remark(String),
    Open,
    Close,
    Result(GameResult),
    BlankLine,
    /// A line that is not movetext.
    Prose(String),
    BadTag(String),
    UnclosedComment,
    TooLarge,
}

pub struct Lexer<R> {
    lines: Lines<R>,
    line: String,
    /// How much of `line` has been used.
    at: usize,
    queue: VecDeque<Token>,
    /// Where in `line` the latest tokens start.
    token_start: usize,
    /// Whether only gaps come before them.
    starts_line: bool,
    /// Whether the last line was blank or prose, so that this one may be prose.
    after_break: bool,
    /// The text read since [`Self::take_source`], up to `saved` in `line`.
    source: String,
    saved: usize,
    /// Whether any text has been left out of the games.
    pub skipped_text: bool,
}

impl<R: Read> Lexer<R> {
    pub fn new(input: R) -> Result<Self, TextError> {
        Ok(Self {
            lines: Lines::new(input)?,
            line: String::new(),
            at: 0,
            queue: VecDeque::new(),
            token_start: 0,
            starts_line: false,
            after_break: false,
            source: String::new(),
            saved: 0,
            skipped_text: false,
        })
    }

    pub fn line_number(&self) -> u64 {
        self.lines.number()
    }

    pub fn bytes_read(&self) -> u64 {
        self.lines.bytes_read()
    }

    pub fn at_end_of_line(&self) -> bool {
        self.rest().trim_start().is_empty()
    }

    pub fn token_starts_line(&self) -> bool {
        self.starts_line
    }

    /// The next word on this line.
    pub fn next_word(&self) -> &str {
        let rest = self.rest().trim_start();
        if self.queue.is_empty() { &rest[..word_length(rest)] } else { "" }
    }

    /// Takes what follows `start`, if that is a lone piece letter or a dash, a capture sign or `=`
    /// joins the two.
    pub fn rest_of_move(&mut self, start: &str) -> Option<String> {
        let joint = self.rest().trim_start();
        let joined = joint.strip_prefix(|c| is_dash(c) || "x×:=".contains(c));
        let is_letter = matches!(start, "K" | "Q" | "R" | "B" | "N");
        let after = joined.or(is_letter.then_some(joint))?.trim_start();
        let word = &after[..word_length(after)];
        let mut tokens = VecDeque::from(words::tokens(word));
        let Some(Token::Move(more)) = tokens.pop_front().filter(|_| self.queue.is_empty()) else {
            return None;
        };
        let more = joint[..joint.len() - after.len()].trim_end().to_owned() + &more;
        self.at = self.line.len() - after.len() + word.len();
        self.queue = tokens;
        Some(more)
    }

    /// Makes `token` the next one again.
    pub fn put_back(&mut self, token: Token) {
        self.queue.push_front(token);
    }

    /// The text of the tokens that have been used since the last call.
    pub fn take_source(&mut self) -> String {
        let end = if self.queue.is_empty() { self.at } else { self.token_start.max(self.saved) };
        self.source.push_str(&self.line[self.saved..end]);
        self.saved = end;
        std::mem::take(&mut self.source)
    }

    /// The next token. `between_games`, a line that does not look like PGN is prose.
    pub fn next(&mut self, between_games: bool) -> Result<Option<Token>, TextError> {
        match self.scan(between_games) {
            Err(TextError::LineTooLong) => Ok(Some(Token::TooLarge)),
            other => other,
        }
    }

    fn scan(&mut self, between_games: bool) -> Result<Option<Token>, TextError> {
        loop {
            if let Some(token) = self.queue.pop_front() {
                return Ok(Some(token));
            }
            if self.source.len() + self.at - self.saved > MAX_BYTES {
                self.take_source();
                return Ok(Some(Token::TooLarge));
            }
            let fresh = self.at == self.line.len();
            if fresh && !self.read_line()? {
                return Ok(None);
            }
            self.at = self.line.len() - self.rest().trim_start_matches(is_gap).len();
            (self.token_start, self.starts_line) = (self.at, fresh);
            if fresh && is_ruler(self.rest()) {
                self.at = self.line.len();
            }
            let is_aside = fresh && self.after_break && words::is_plain_talk(self.rest());
            self.after_break = is_aside || fresh && self.rest().is_empty();
            match self.rest().chars().next() {
                None if fresh => return Ok(Some(Token::BlankLine)),
                None => {}
                Some('%') if fresh => (self.at, self.skipped_text) = (self.line.len(), true),
                Some(_) if is_aside || between_games && is_prose(self.rest()) => {
                    return Ok(Some(Token::Prose(self.take_rest())));
                }
                Some('{') => return self.comment().map(Some),
                Some(first) => self.scan_in_line(first, fresh),
            }
        }
    }

    fn scan_in_line(&mut self, first: char, starts_line: bool) {
        let rest = self.rest();
        let (token, length) = match first {
            ';' => (Token::Remark(rest[1..].trim().to_owned()), rest.len()),
            '[' => bracket(rest, starts_line),
            '(' => round_bracket(rest),
            ')' | ']' => (Token::Close, 1),
            '$' => {
                let digits = rest[1..].bytes().take_while(u8::is_ascii_digit).count();
                let nag = rest[1..=digits].parse().map(Token::Nag);
                (nag.unwrap_or_else(|_| Token::Comment(rest[..=digits].to_owned())), 1 + digits)
            }
            _ => match words::result_prefix(rest) {
                Some((result, length)) => (Token::Result(result), length),
                None => {
                    let length = word_length(rest);
                    let tokens = words::tokens(&rest[..length].replace(['(', ')'], ""));
                    self.queue.extend(tokens);
                    self.at += length;
                    return;
                }
            },
        };
        self.queue.push_back(token);
        self.at += length;
    }

    /// Reads a comment in braces. One that was never closed ends at the next game's first tag.
    fn comment(&mut self) -> Result<Token, TextError> {
        self.at += 1;
        let mut text = String::new();
        loop {
            if let Some((last, _)) = self.rest().split_once('}') {
                text.push_str(last);
                self.at += last.len() + 1;
                return Ok(Token::Comment(text.trim().to_owned()));
            }
            text.push_str(self.take_rest().trim_end());
            text.push('\n');
            if text.len() > MAX_BYTES {
                self.take_source();
                return Ok(Token::TooLarge);
            }
            if !self.read_line()? {
                return Ok(Token::UnclosedComment);
            }
            let may_start_game = text.ends_with("\n\n") || self.line.starts_with("[Event ");
            if may_start_game && !self.line.contains('}') && quoted_tag(&self.line).is_some() {
                self.scan_in_line('[', true);
                return Ok(Token::UnclosedComment);
            }
        }
    }

    fn read_line(&mut self) -> Result<bool, TextError> {
        self.source.extend([&self.line[self.saved..], "\n"]);
        self.line.clear();
        (self.at, self.token_start, self.saved) = (0, 0, 0);
        let Some(line) = self.lines.next_line()? else { return Ok(false) };
        self.line = line;
        Ok(true)
    }

    fn rest(&self) -> &str {
        &self.line[self.at..]
    }

    fn take_rest(&mut self) -> String {
        let rest = self.rest().to_owned();
        self.at = self.line.len();
        rest
    }
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == ','
}

/// A line drawn between games, or the fence of a code block.
fn is_ruler(line: &str) -> bool {
    line.trim_end().chars().count() >= 3
        && line.trim_end().chars().all(|c| is_dash(c) || "=_*~`#".contains(c))
}

fn is_prose(text: &str) -> bool {
    /// These are tags even when their quotes are missing or broken.
    const KNOWN: [&str; 10] =
        ["Event", "Site", "Date", "Round", "White", "Black", "Result", "FEN", "SetUp", "Variant"];
    let (name, rest) = split_tag_name(text);
    // `[White to move]` is a heading.
    let tag = quoted_tag(text).is_some() || (KNOWN.contains(&name) && !rest.starts_with(" to "));
    !(tag || text.starts_with(['{', ';']) || words::starts_with_move(text))
}

/// The length of the word that starts `text`, with the brackets of `e8(Q)` and `12)`, and the gap
/// in `♘ f3`.
fn word_length(text: &str) -> usize {
    let end = |text: &str| text.find(|c| is_gap(c) || "{()[];$".contains(c)).unwrap_or(text.len());
    let length = end(text);
    if text[..length].ends_with(words::is_figurine) && text[length..].starts_with(' ') {
        return length + 1 + end(&text[length + 1..]);
    }
    if text[..length].bytes().all(|c| c.is_ascii_digit())
        && text[length..].starts_with(')')
        && !text.starts_with('0')
    {
        return length + 1;
    }
    match text.as_bytes()[length.saturating_sub(1)..] {
        [b'1' | b'8', b'(', b'Q' | b'R' | b'B' | b'N', b')', ..] => {
            length + 3 + end(&text[length + 3..])
        }
        _ => length,
    }
}

/// A round bracket opens a variation, unless it holds only a sign, a time or a diagram's mark.
fn round_bracket(text: &str) -> (Token, usize) {
    const LONGEST: usize = "(0:00:00.000)".len();
    let Some(end) = text.bytes().take(LONGEST).position(|c| c == b')') else {
        return (Token::Open, 1);
    };
    let inside = &text[1..end];
    let is_time =
        inside.contains(':') && inside.bytes().all(|c| matches!(c, b'0'..=b'9' | b':' | b'.'));
    match words::tokens(inside)[..] {
        _ if inside == "D" => (Token::Comment("[#]".to_owned()), end + 1),
        _ if inside == "N" => (Token::Nag(words::NOVELTY), end + 1),
        _ if is_time => (Token::Comment(inside.to_owned()), end + 1),
        [Token::Nag(nag)] => (Token::Nag(nag), end + 1),
        _ => (Token::Open, 1),
    }
}

/// A square bracket opens a tag, a command that lost its braces or, in books, a variation.
fn bracket(text: &str, starts_line: bool) -> (Token, usize) {
    if text.starts_with("[%") || text.starts_with("[#]") {
        let length = text.find(']').map_or(text.len(), |end| end + 1);
        return (Token::Comment(text[..length].to_owned()), length);
    }
    if let Some(tag) = quoted_tag(text) {
        return tag;
    }
    let (name, rest) = split_tag_name(text);
    if name.is_empty() || words::starts_with_move(name) && !rest.trim_start().starts_with(QUOTES) {
        return (Token::Open, 1);
    }
    match rest.trim_end().strip_suffix(']') {
        Some(value) if starts_line && !value.contains(']') => {
            (Token::Tag(name.to_owned(), value.trim().trim_matches(QUOTES).to_owned()), text.len())
        }
        _ => (Token::BadTag(text.to_owned()), text.len()),
    }
}

const QUOTES: [char; 7] = ['"', '“', '”', '„', '\'', '‘', '’'];

fn split_tag_name(text: &str) -> (&str, &str) {
    let inner = text.strip_prefix('[').unwrap_or_default().trim_start();
    if !inner.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return ("", inner);
    }
    let is_name = |c: char| c.is_ascii_alphanumeric() || "_+#=:-".contains(c);
    inner.split_at(inner.find(|c| !is_name(c)).unwrap_or(inner.len()))
}

/// Reads `[Name "value"]`. Quotes and backslashes in the value need not have been escaped.
fn quoted_tag(text: &str) -> Option<(Token, usize)> {
    let (name, rest) = split_tag_name(text);
    let rest = rest.trim_start().strip_prefix(QUOTES).filter(|_| !name.is_empty())?;
    let closes =
        |at: usize, quote: char| rest[at + quote.len_utf8()..].trim_start().strip_prefix(']');
    let tag =
        |value: String, after: &str| (Token::Tag(name.to_owned(), value), text.len() - after.len());
    // A value opened by a straight quote is closed by one: others may stand before a bracket in it.
    let straight = text[..text.len() - rest.len()].ends_with('"');
    let mut value = String::new();
    let mut chars = rest.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        if (c == '"' || !straight && QUOTES.contains(&c))
            && let Some(after) = closes(at, c)
        {
            return Some(tag(value, after));
        }
        let escaped = chars.next_if(|&(_, next)| c == '\\' && matches!(next, '"' | '\\'));
        value.push(escaped.map_or(c, |(_, next)| next));
    }
    // A Windows path that ends in a backslash seems to escape the closing quote.
    rest.trim_end().strip_suffix("\"]").map(|value| tag(value.to_owned(), ""))
}
