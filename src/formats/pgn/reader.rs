//! Tokens to games. One game is in memory at a time, and a broken one never spoils the next.

use std::collections::HashMap;
use std::io::Read;
use std::mem::take;

use super::entry::Fault;
use super::game::find_tag;
use super::lexer::Lexer;
use super::moves::{GameParser, GameState};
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
    /// The comments, and a FEN on a line of its own, above the game to come.
    intro: Vec<String>,
    bare_fen: Option<String>,
    source: String,
}

impl<R: Read> Iterator for PgnReader<R> {
    type Item = Result<PgnEntry, TextError>;

    fn next(&mut self) -> Option<Self::Item> {
        let parser = &mut self.parser;
        if let Some(warning) = parser.warning.take().or_else(|| parser.lexer.lines.warning.take()) {
            return Some(Ok(PgnEntry::Warning(warning)));
        }
        let entry = self.entry();
        self.parser.lexer.failure.take().map(Err).or(entry.map(Ok))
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
        let (in_refused_game, intro, bare_fen, source) = Default::default();
        Ok(Self { parser: GameParser::new(lexer), in_refused_game, intro, bare_fen, source })
    }

    /// About how many bytes of the input have been read.
    pub fn bytes_read(&self) -> u64 {
        self.parser.lexer.lines.bytes_read()
    }

    /// The text of the last game that was read whole.
    pub fn source(&self) -> &str {
        self.source.trim()
    }

    fn entry(&mut self) -> Option<PgnEntry> {
        /// Text with no blank line in it is handed on in pieces of about this size.
        const PARAGRAPH_BYTES: usize = 1 << 16;
        if take(&mut self.in_refused_game) {
            self.parser.lexer.skip_to_next_game();
        }
        self.parser.state = GameState::default();
        loop {
            if self.intro.is_empty() && self.bare_fen.is_none() {
                self.parser.lexer.take_source();
            }
            let token = self.parser.token(true);
            let lexer = &mut self.parser.lexer;
            match token {
                None if !self.intro.is_empty() => {
                    lexer.skipped.extend(self.intro.iter().map(|text| format!("{{{text}}}\n")));
                    let text = excerpt(&take(&mut self.intro)[0]);
                    let warning = format!("a comment after the last game is ignored: {text}");
                    return Some(PgnEntry::Warning(warning));
                }
                None if lexer.skipped.is_empty() => return None,
                None => break,
                Some(Token::BlankLine) if lexer.is_line_empty() && !lexer.skipped.is_empty() => {
                    break;
                }
                Some(Token::BlankLine) => {}
                Some(Token::Comment(comment)) => self.intro.push(comment),
                Some(Token::Remark(_)) => lexer.skip_line(),
                Some(Token::Prose(text)) => {
                    lexer.skip_line();
                    if Game::from_fen_of_either_kind(&text).is_ok() {
                        self.bare_fen = Some(text);
                    } else if words::mentions_move(&text) {
                        let (line, text) = (lexer.line_number, excerpt(&text));
                        let warning =
                            format!("line {line} is outside any game and is ignored: {text}");
                        self.parser.warning = Some(warning);
                        break;
                    }
                }
                Some(first) => {
                    lexer.put_back(first);
                    if lexer.skipped.is_empty() {
                        return Some(self.numbered_game());
                    }
                    break;
                }
            }
            if lexer.skipped.len() > PARAGRAPH_BYTES {
                break;
            }
        }
        Some(PgnEntry::Text(take(&mut self.parser.lexer.skipped)))
    }

    /// A game with no tags starts from the FEN above it, if there is one.
    fn numbered_game(&mut self) -> PgnEntry {
        let (mut intro, bare_fen) = (take(&mut self.intro), self.bare_fen.take());
        self.parser.games += 1;
        let mut tags = Vec::new();
        let header = self.header(&mut tags, &mut intro);
        tags.extend(bare_fen.filter(|_| tags.is_empty()).map(|fen| ("FEN".to_owned(), fen)));
        self.parser.state.both_lost = find_tag(&tags, "Result") == Some("0-0");
        let players = find_tag(&tags, "White").zip(find_tag(&tags, "Black"));
        let players =
            players.map(|(white, black)| format!("{} - {}", excerpt(white), excerpt(black)));
        let line = self.parser.lexer.line_number;
        let (fault, line, begun) = match header.and_then(|()| start::record(tags)) {
            Err(fault) => (fault, line, None),
            Ok(mut game) => match self.parser.movetext(&mut game, intro) {
                Err(fault) => (fault, self.parser.lexer.line_number, Some(game)),
                Ok(()) => {
                    let ruler = self.parser.lexer.skipped.trim().to_owned();
                    let source = self.parser.lexer.take_source().trim_end();
                    source.trim_end_matches(&ruler).clone_into(&mut self.source);
                    return PgnEntry::Game(self.parser.games, game);
                }
            },
        };
        // What is too large is refused before the rest of it is read.
        self.in_refused_game = matches!(fault, Fault::TooLarge | Fault::TooManyParts);
        let result = if self.in_refused_game { None } else { self.pass_over_game() };
        let source = (!self.in_refused_game).then(|| self.parser.lexer.take_source().to_owned());
        self.parser.lexer.skipped.clear();
        let is_bad_move =
            matches!(&fault, Fault::Move { error, .. } if *error != MoveError::TooLong);
        let rest = source.as_ref().and_then(|source| source.get(self.parser.state.good_text[0]..));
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
                        && self.parser.state.has_begun
                        && (after_blank || self.parser.starts_afresh()) =>
                {
                    return self.parser.stop_before(token, None);
                }
                Token::Number(_) => self.parser.state.has_begun = true,
                Token::Move(_) if depth == 0 => self.parser.state.plies += 1,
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
    let result = result.or_else(|| Some(words::result_prefix(rest.rsplit(' ').next()?)?.0));
    game.rest = Some(match result {
        Some(_) => rest.to_owned(),
        None => format!("{rest}\n{}", game.result.as_str()),
    });
    if game.result == GameResult::Unknown {
        game.result = result.unwrap_or(game.result);
    }
    game
}
