//! Lines of PGN to tokens. The lexer knows no chess, and holds only a few lines at a time.

use std::collections::VecDeque;
use std::io::Read;
use std::mem::take;

use super::tags::{QUOTES, quoted_tag, split_tag_name};
use super::token::Token;
use super::words::{self, is_gap};
use crate::formats::text::{MAX_BYTES, TextError, TextLines};
use crate::rules::notation::is_dash;
use crate::system::memory::has_room;

/// How far the lexer looks ahead, to settle what a brace or a letter means.
const HORIZON: usize = 2000;
const HORIZON_LINES: usize = 30;

/// How many times over a game's text is in memory, on its way to a review's page.
const COPIES: usize = 8;

pub struct Lexer<R> {
    pub lines: TextLines<R>,
    /// The lines that have been looked at, and are not yet in `text`.
    ahead: VecDeque<Result<Option<String>, TextError>>,
    /// The game so far, to the end of the current line.
    text: String,
    /// Places in `text`: the game's start, the line's, the latest tokens', and the next to be read.
    game_start: usize,
    line_start: usize,
    token_start: usize,
    at: usize,
    queue: VecDeque<Token>,
    /// Whether the last line was blank or prose, so that this one may be prose.
    after_break: bool,
    has_long_line: bool,
    pub line_number: u64,
    /// Whether the latest tokens are the first on their line.
    pub starts_line: bool,
    /// The lines that are part of no game, until they are taken.
    pub skipped: String,
    /// What ended the input early.
    pub failure: Option<TextError>,
}

impl<R: Read> Lexer<R> {
    pub fn new(lines: TextLines<R>) -> Self {
        Self {
            lines,
            ahead: VecDeque::new(),
            text: String::new(),
            game_start: 0,
            line_start: 0,
            token_start: 0,
            at: 0,
            queue: VecDeque::new(),
            after_break: false,
            has_long_line: false,
            line_number: 0,
            starts_line: false,
            skipped: String::new(),
            failure: None,
        }
    }

    pub fn at_end_of_line(&self) -> bool {
        self.rest().trim_start().is_empty()
    }

    pub fn is_line_empty(&self) -> bool {
        self.text[self.line_start..].trim().is_empty()
    }

    /// The next word on this line.
    pub fn next_word(&self) -> &str {
        let rest = self.rest().trim_start();
        if self.queue.is_empty() { &rest[..word_length(rest)] } else { "" }
    }

    /// The text that follows, as far as the horizon, an empty line or a tag.
    pub fn paragraph_ahead(&mut self) -> String {
        let mut text = self.rest()[..self.rest().floor_char_boundary(HORIZON)].to_owned();
        let mut index = 0;
        while text.len() < HORIZON
            && index < HORIZON_LINES
            && let Some(line) = self.line_ahead(index)
            && let line = line[..line.floor_char_boundary(HORIZON)].trim()
            && !line.is_empty()
            && quoted_tag(line).is_none()
        {
            text.extend(["\n", line]);
            index += 1;
        }
        text
    }

    /// The name of the tag that comes next, on this line or one of the next two.
    pub fn next_tag_name(&mut self) -> String {
        let name = |text: &str| {
            let text = text.trim_start();
            (!text.is_empty()).then(|| split_tag_name(text).0.to_owned())
        };
        let here = name(self.rest());
        here.or_else(|| (0..2).find_map(|index| name(self.line_ahead(index)?))).unwrap_or_default()
    }

    fn line_ahead(&mut self, index: usize) -> Option<&str> {
        while self.ahead.len() <= index && matches!(self.ahead.back(), None | Some(Ok(Some(_)))) {
            self.ahead.push_back(self.lines.next_line());
        }
        self.ahead.get(index)?.as_ref().ok()?.as_deref()
    }

    /// Where the latest token starts in the text that [`Self::take_source`] will give.
    pub fn token_offset(&self) -> usize {
        self.token_start.saturating_sub(self.game_start)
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
        self.at = self.text.len() - after.len() + word.len();
        self.queue = tokens;
        Some(more)
    }

    /// Makes `token` the next one again.
    pub fn put_back(&mut self, token: Token) {
        self.queue.push_front(token);
    }

    /// The text of the tokens that have been used since the last call.
    pub fn take_source(&mut self) -> &str {
        let start = self.game_start;
        self.game_start = if self.queue.is_empty() { self.at } else { self.token_start.max(start) };
        &self.text[start..self.game_start]
    }

    /// The text from the token at this [`Self::token_offset`] up to the latest one.
    pub fn text_from(&self, offset: usize) -> &str {
        &self.text[self.game_start + offset..self.token_start]
    }

    /// Adds the line, from the latest token on, to what is [`Self::skipped`].
    pub fn skip_line(&mut self) {
        let start = if self.starts_line { self.line_start } else { self.token_start };
        self.skipped.extend([&self.text[start..], "\n"]);
        self.at = self.text.len();
    }

    /// Drops lines up to one that may start a game. This is far quicker than reading their tokens.
    pub fn skip_to_next_game(&mut self) {
        self.queue.clear();
        loop {
            let after_blank = self.is_line_empty();
            (self.game_start, self.at) = (self.text.len(), self.text.len());
            let (has_line, line) = (self.read_line(), self.rest().trim_start());
            if !has_line || quoted_tag(line).is_some() || after_blank && line.starts_with("1.") {
                self.has_long_line = false;
                return;
            }
        }
    }

    fn is_too_large(&mut self) -> bool {
        take(&mut self.has_long_line) || self.at - self.game_start > MAX_BYTES
    }

    /// The next token. `between_games`, a line that does not look like PGN is prose.
    pub fn next(&mut self, between_games: bool) -> Option<Token> {
        loop {
            if let Some(token) = self.queue.pop_front() {
                return Some(token);
            }
            let fresh = self.rest().is_empty();
            if self.is_too_large() {
                return Some(Token::TooLarge);
            } else if fresh && !self.read_line() {
                return None;
            }
            self.at = self.text.len() - self.rest().trim_start_matches(is_gap).len();
            (self.token_start, self.starts_line) = (self.at, fresh);
            if fresh && (is_ruler(self.rest()) || self.rest().starts_with('%')) {
                self.skip_line();
            }
            let is_aside = fresh && self.after_break && words::is_plain_talk(self.rest());
            self.after_break = is_aside || fresh && self.rest().is_empty();
            match self.rest().chars().next() {
                None if fresh => return Some(Token::BlankLine),
                None => {}
                Some(_) if is_aside || between_games && is_prose(self.rest()) => {
                    return Some(Token::Prose(self.take_rest().to_owned()));
                }
                // It closes nothing, and hides nothing.
                Some('}') => self.at += 1,
                Some('{') => return Some(self.comment()),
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
    fn comment(&mut self) -> Token {
        self.at += 1;
        let (mut text, mut open) = (String::new(), 0);
        loop {
            if let Some((last, _)) = self.rest().split_once('}') {
                let piece_start = text.rfind('}').map_or(0, |at| at + 1);
                text.push_str(last);
                self.at += last.len() + 1;
                // PGN's comments do not nest, but some programs write as if they did.
                open += text[piece_start..].matches('{').count();
                if open == 0 || !has_unmatched_brace(&self.paragraph_ahead()) {
                    return Token::Comment(text.trim().to_owned());
                }
                open -= 1;
                text.push('}');
                continue;
            }
            text.push_str(self.take_rest().trim_end());
            text.push('\n');
            if self.is_too_large() {
                return Token::TooLarge;
            } else if !self.read_line() {
                return Token::UnclosedComment;
            }
            let may_start_game = text.ends_with("\n\n") || self.rest().starts_with("[Event ");
            if may_start_game && !self.rest().contains('}') && quoted_tag(self.rest()).is_some() {
                self.token_start = self.at;
                self.scan_in_line('[', true);
                return Token::UnclosedComment;
            }
        }
    }

    /// Moves on to the next line, if there is one. One that does not fit counts as empty.
    fn read_line(&mut self) -> bool {
        let mebibytes = |more: usize| (self.text.len() - self.game_start + more) >> 20;
        let fits =
            |more| mebibytes(more) == mebibytes(0) || has_room((COPIES * mebibytes(more)) << 20);
        let line = match self.ahead.pop_front().unwrap_or_else(|| self.lines.next_line()) {
            Ok(Some(line)) if fits(line.len() + 1) => line,
            Ok(Some(_)) | Err(TextError::LineTooLong) => {
                self.has_long_line = true;
                String::new()
            }
            end => {
                self.failure = self.failure.take().or(end.err());
                self.ahead.push_front(Ok(None));
                return false;
            }
        };
        self.token_start = self.token_offset();
        self.text.drain(..take(&mut self.game_start));
        self.text.push('\n');
        (self.line_start, self.at) = (self.text.len(), self.text.len());
        self.text.push_str(&line);
        self.line_number += 1;
        true
    }

    fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    fn take_rest(&mut self) -> &str {
        &self.text[std::mem::replace(&mut self.at, self.text.len())..]
    }
}

fn has_unmatched_brace(text: &str) -> bool {
    const DEEPEST: u32 = 8;
    let mut depth = 0;
    for brace in text.bytes().filter(|c| matches!(c, b'{' | b'}')) {
        match (brace, depth) {
            (b'}', 0) => return true,
            (b'}', _) => depth -= 1,
            (_, DEEPEST) => break,
            _ => depth += 1,
        }
    }
    false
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
    let end = |text: &str| text.find(|c| is_gap(c) || "{}()[];$".contains(c)).unwrap_or(text.len());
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
