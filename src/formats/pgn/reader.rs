//! Tokens to games. One game is in memory at a time, and a broken one never spoils the next.

use std::collections::HashMap;
use std::io::Read;

use super::entry::Fault;
use super::game::find_tag;
use super::lexer::Lexer;
use super::moves::{GameParser, SoFar};
use super::token::Token;
use super::{GameResult, PgnEntry, PgnGame, Unread, start, words};
use crate::formats::text::{Encoding, TextError, TextLines};
use crate::rules::words::excerpt;
use crate::rules::{Game, MoveError};

/// Tags of which other programs heed only one.
const SINGLE_TAGS: [&str; 9] =
    ["Event", "Site", "Date", "Round", "White", "Black", "Result", "FEN", "Variant"];

/// The games of a PGN stream. It ends after an error of the stream itself.
pub struct PgnReader<R> {
    parser: GameParser<R>,
    /// A game was refused for its size, and the rest of it is still to be passed over.
    in_refused_game: bool,
}

impl<R: Read> Iterator for PgnReader<R> {
    type Item = Result<PgnEntry, TextError>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(warning) = self.parser.warning.take() {
            return Some(Ok(PgnEntry::Warning(warning)));
        }
        let entry = self.entry();
        self.parser.failure.take().map(Err).or(entry.map(Ok))
    }
}

impl<R: Read> PgnReader<R> {
    /// Starts reading `input`.
    ///
    /// # Errors
    ///
    /// It cannot be read, or is not text.
    pub fn new(input: R) -> Result<Self, TextError> {
        Self::with_encoding(input, None)
    }

    /// As [`Self::new`], in the encoding that the user named, if any.
    pub fn with_encoding(input: R, named: Option<Encoding>) -> Result<Self, TextError> {
        let lexer = Lexer::new(TextLines::with_encoding(input, named)?);
        Ok(Self { parser: GameParser::new(lexer), in_refused_game: false })
    }

    /// About how many bytes of the input have been read.
    pub fn bytes_read(&self) -> u64 {
        self.parser.lexer.bytes_read()
    }

    /// Whether any text has been passed over as belonging to no game, or could not be decoded.
    pub fn has_skipped_text(&self) -> bool {
        self.parser.lexer.skipped_text
    }

    fn entry(&mut self) -> Option<PgnEntry> {
        if std::mem::take(&mut self.in_refused_game) {
            self.parser.skip_game();
        }
        self.parser.so_far = SoFar::default();
        let (mut intro, mut bare_fen) = (Vec::<String>::new(), None);
        loop {
            let Some(token) = self.parser.token(true) else {
                self.parser.lexer.skipped_text |= bare_fen.is_some() || !intro.is_empty();
                let text = excerpt(intro.first()?);
                return Some(PgnEntry::Warning(format!(
                    "a comment after the last game is ignored: {text}"
                )));
            };
            self.parser.lexer.skipped_text |= matches!(token, Token::Prose(_) | Token::Remark(_));
            match token {
                Token::Comment(comment) => intro.push(comment),
                Token::Prose(text) if Game::from_fen_of_either_kind(&text).is_ok() => {
                    bare_fen = Some(text);
                }
                Token::Prose(text) if words::mentions_move(&text) => {
                    let (line, text) = (self.parser.lexer.line_number(), excerpt(&text));
                    let warning = format!("line {line} is outside any game and is ignored: {text}");
                    return Some(PgnEntry::Warning(warning));
                }
                Token::Prose(_) | Token::Remark(_) | Token::BlankLine => {
                    if intro.is_empty() && bare_fen.is_none() {
                        self.parser.lexer.take_source();
                    }
                }
                first => {
                    self.parser.lexer.put_back(first);
                    return Some(self.numbered_game(intro, bare_fen));
                }
            }
        }
    }

    /// A game with no tags starts from the FEN above it, if there is one.
    fn numbered_game(&mut self, mut intro: Vec<String>, bare_fen: Option<String>) -> PgnEntry {
        self.parser.games += 1;
        let mut tags = Vec::new();
        let header = self.header(&mut tags, &mut intro);
        tags.extend(bare_fen.filter(|_| tags.is_empty()).map(|fen| ("FEN".to_owned(), fen)));
        self.parser.so_far.both_lost = find_tag(&tags, "Result") == Some("0-0");
        let players = find_tag(&tags, "White").zip(find_tag(&tags, "Black"));
        let players =
            players.map(|(white, black)| format!("{} - {}", excerpt(white), excerpt(black)));
        let line = self.parser.lexer.line_number();
        let (fault, line, begun) = match header.and_then(|()| start::record(tags)) {
            Err(fault) => (fault, line, None),
            Ok(mut game) => match self.parser.movetext(&mut game, intro) {
                Err(fault) => (fault, self.parser.lexer.line_number(), Some(game)),
                Ok(()) => {
                    self.parser.lexer.take_source();
                    return PgnEntry::Game(self.parser.games, game);
                }
            },
        };
        // What is too large is refused before the rest of it is read.
        self.in_refused_game = matches!(fault, Fault::TooLarge | Fault::TooManyParts);
        let result = if self.in_refused_game { None } else { self.pass_over_game() };
        let source = Some(self.parser.lexer.take_source()).filter(|_| !self.in_refused_game);
        let is_bad_move =
            matches!(&fault, Fault::Move { error, .. } if *error != MoveError::TooLong);
        let rest = source.as_ref().and_then(|source| source.get(self.parser.so_far.good_text..));
        let prefix = begun.filter(|game| is_bad_move && !game.line.moves.is_empty());
        let prefix = prefix.zip(rest).map(|(game, rest)| Box::new(cut_short(game, rest, result)));
        PgnEntry::Unread(Unread { number: self.parser.games, line, players, fault, source, prefix })
    }

    /// Reads all the tags, even after a bad one, so that the later ones do not start a new game.
    fn header(
        &mut self,
        tags: &mut Vec<(String, String)>,
        intro: &mut Vec<String>,
    ) -> Result<(), Fault> {
        let (mut outcome, mut after_blank) = (Ok(()), false);
        let mut seen = HashMap::new();
        while let Some(token) = self.parser.token(false) {
            let was_blank = std::mem::replace(&mut after_blank, token == Token::BlankLine);
            match token {
                Token::Tag(name, value) => {
                    let Some(old) = seen.get(&name) else {
                        seen.insert(name.clone(), value.clone());
                        tags.push((name, value));
                        continue;
                    };
                    let differs = *old != value;
                    let starts_over = name == tags[0].0
                        && (differs && (was_blank || name == "Event")
                            || seen.contains_key(&self.parser.lexer.next_tag_name()));
                    if starts_over {
                        self.parser.warn("it has no moves, for its tags start over".to_owned());
                        self.parser.lexer.put_back(Token::Tag(name, value));
                        break;
                    } else if differs && SINGLE_TAGS.contains(&&*name) {
                        self.parser.warn(format!("the second {name} tag is kept as {name}_2"));
                        tags.push((name + "_2", value));
                    } else if differs {
                        tags.push((name, value));
                    }
                }
                Token::BadTag(text) => outcome = outcome.and(Err(Fault::Tag(excerpt(&text)))),
                Token::Comment(text) | Token::Remark(text) | Token::Prose(text) => intro.push(text),
                Token::BlankLine => {}
                Token::TooManyParts => return Err(Fault::TooManyParts),
                other => {
                    self.parser.lexer.put_back(other);
                    break;
                }
            }
        }
        outcome
    }

    /// Moves on to the end of a broken game. Returns the result that ended it.
    fn pass_over_game(&mut self) -> Option<GameResult> {
        let (mut after_blank, mut depth) = (false, 0_u64);
        while let Some(token) = self.parser.token(false) {
            match token {
                Token::Number(1)
                    if depth == 0
                        && self.parser.so_far.has_begun
                        && (after_blank || self.parser.starts_afresh()) =>
                {
                    return self.parser.stop_before(token, None);
                }
                Token::Number(_) => self.parser.so_far.has_begun = true,
                Token::Move(_) if depth == 0 => self.parser.so_far.plies += 1,
                Token::Tag(..) => return self.parser.stop_before(token, None),
                Token::Result(result) if self.parser.lexer.at_end_of_line() => {
                    return Some(result);
                }
                Token::Open => depth += 1,
                Token::Close => depth = depth.saturating_sub(1),
                Token::TooLarge | Token::TooManyParts => {
                    self.in_refused_game = true;
                    break;
                }
                _ => {}
            }
            after_blank = token == Token::BlankLine;
        }
        None
    }
}

/// `game`, with the `rest` of its text, which may have ended in a `result`.
fn cut_short(mut game: PgnGame, rest: &str, result: Option<GameResult>) -> PgnGame {
    let rest = rest.trim();
    game.rest = Some(match result {
        Some(_) => rest.to_owned(),
        None => format!("{rest}\n{}", game.result.as_str()),
    });
    if game.result == GameResult::Unknown {
        game.result = result.unwrap_or(game.result);
    }
    game
}
