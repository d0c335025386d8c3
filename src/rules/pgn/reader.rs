//! Tokens to games. One game is in memory at a time, and a broken one never spoils the next.

use std::fmt;
use std::io::Read;

use super::language::Language;
use super::lexer::{Lexer, Token};
use super::{GameResult, Line, Node, Record, find_tag, move_number, start, words};
use crate::rules::text::TextError;
use crate::rules::words::excerpt;
use crate::rules::{FenError, Game, MoveError};

/// How deeply variations may nest.
pub const MAX_DEPTH: usize = 256;

/// One thing found in a PGN file. Games are numbered from 1, broken ones included.
#[derive(Debug)]
pub enum Entry {
    /// A game and its number.
    Game(u64, Record),
    /// A game that could not be read.
    Unread(Unread),
    /// Text that may have been meant as moves, and was not read as moves.
    Warning(String),
}

/// A game that could not be read.
#[derive(Debug)]
pub struct Unread {
    /// The game's number.
    pub number: u64,
    /// The line at which it went wrong.
    pub line: u64,
    /// Its players, if it names them.
    pub players: Option<String>,
    /// What is wrong.
    pub fault: Fault,
    /// Its text, unless that is past the size limit.
    pub source: Option<String>,
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "game {}", self.number)?;
        if let Some(players) = &self.players {
            write!(f, " ({players})")?;
        }
        write!(f, ", line {}: {}", self.line, self.fault)
    }
}

/// Why a game could not be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Fault {
    #[error("the variant '{0}' is not supported, so the game is skipped")]
    Variant(String),
    #[error("in the FEN tag, {0}")]
    Fen(#[from] FenError),
    #[error("at move {at}{}: {error}", if *in_variation { " in a variation" } else { "" })]
    Move { at: String, in_variation: bool, error: MoveError },
    #[error("cannot read the tag '{0}' (write it like [White \"Name\"])")]
    Tag(String),
    #[error("a comment opened with '{{' is never closed")]
    UnclosedComment,
    #[error("a variation opened with '(' is never closed")]
    UnclosedVariation,
    #[error("a closing bracket has no variation to close")]
    StrayClose,
    #[error("a variation comes before any move that it could replace")]
    EarlyVariation,
    #[error("variations nest deeper than the limit of {MAX_DEPTH}")]
    TooDeep,
    #[error("the game is larger than the limit of 16 MiB")]
    TooLarge,
}

/// The games of a PGN stream. It ends after an error of the stream itself.
pub struct Reader<R> {
    lexer: Lexer<R>,
    games: u64,
    language: Language,
    /// A game was refused for its size, and the rest of it is still to be passed over.
    in_refused_game: bool,
    ended: bool,
    failure: Option<TextError>,
    warnings: Vec<String>,
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Entry, TextError>;

    fn next(&mut self) -> Option<Self::Item> {
        if !self.warnings.is_empty() {
            return Some(Ok(Entry::Warning(self.warnings.remove(0))));
        }
        let entry = self.entry();
        self.failure.take().map(Err).or(entry.map(Ok))
    }
}

impl<R: Read> Reader<R> {
    /// Starts reading `input`.
    ///
    /// # Errors
    ///
    /// It cannot be read, or is not text.
    pub fn new(input: R) -> Result<Self, TextError> {
        Ok(Self {
            lexer: Lexer::new(input)?,
            games: 0,
            language: Language::Undecided,
            in_refused_game: false,
            ended: false,
            failure: None,
            warnings: Vec::new(),
        })
    }

    /// How many bytes of the input have been read.
    pub fn bytes_read(&self) -> u64 {
        self.lexer.bytes_read()
    }

    fn token(&mut self, between_games: bool) -> Option<Token> {
        if self.ended {
            return None;
        }
        let token = self.lexer.next(between_games).unwrap_or_else(|error| {
            self.failure = Some(error);
            None
        });
        self.ended = token.is_none();
        token
    }

    fn entry(&mut self) -> Option<Entry> {
        if std::mem::take(&mut self.in_refused_game) {
            self.pass_over_game();
            self.lexer.take_source();
        }
        let mut intro = Vec::new();
        loop {
            match self.token(true)? {
                Token::Comment(comment) => intro.push(comment),
                Token::Prose(text) if words::mentions_move(&text) => {
                    let (line, text) = (self.lexer.line_number(), excerpt(&text));
                    let warning = format!("line {line} is outside any game and is ignored: {text}");
                    return Some(Entry::Warning(warning));
                }
                Token::Prose(_) | Token::Remark(_) | Token::BlankLine => {
                    if intro.is_empty() {
                        self.lexer.take_source();
                    }
                }
                first => {
                    self.lexer.put_back(first);
                    return Some(self.numbered_game(intro));
                }
            }
        }
    }

    fn numbered_game(&mut self, mut intro: Vec<String>) -> Entry {
        self.games += 1;
        self.language = Language::Undecided;
        let mut tags = Vec::new();
        let header = self.header(&mut tags, &mut intro);
        let players = find_tag(&tags, "White").zip(find_tag(&tags, "Black"));
        let players =
            players.map(|(white, black)| format!("{} - {}", excerpt(white), excerpt(black)));
        let line = self.lexer.line_number();
        let (fault, line) = match header.and_then(|()| start::record(tags)) {
            Err(fault) => (fault, line),
            Ok(record) => match self.movetext(record, intro) {
                Err(fault) => (fault, self.lexer.line_number()),
                Ok(record) => {
                    self.lexer.take_source();
                    return Entry::Game(self.games, record);
                }
            },
        };
        // What is too large is refused before the rest of it is read.
        self.in_refused_game = matches!(fault, Fault::TooLarge);
        let is_whole = !self.in_refused_game && self.pass_over_game();
        let source = Some(self.lexer.take_source()).filter(|_| is_whole);
        Entry::Unread(Unread { number: self.games, line, players, fault, source })
    }

    /// Reads all the tags, even after a bad one, so that the later ones do not start a new game.
    fn header(
        &mut self,
        tags: &mut Vec<(String, String)>,
        intro: &mut Vec<String>,
    ) -> Result<(), Fault> {
        let mut outcome = Ok(());
        while let Some(token) = self.token(false) {
            match token {
                Token::Tag(name, value) if tags.first().is_none_or(|(first, _)| *first != name) => {
                    tags.push((name, value));
                }
                Token::BadTag(text) => outcome = outcome.and(Err(Fault::Tag(excerpt(&text)))),
                Token::Comment(text) | Token::Remark(text) => intro.push(text),
                Token::BlankLine => {}
                other => {
                    self.lexer.put_back(other);
                    break;
                }
            }
        }
        outcome
    }

    /// Moves on to the end of a broken game. Returns whether it kept within the size limit.
    fn pass_over_game(&mut self) -> bool {
        let (mut fits, mut after_blank, mut depth) = (true, false, 0_u64);
        while let Some(token) = self.token(false) {
            match token {
                Token::Number(1) if after_blank && depth == 0 => {
                    return self.stop_before(token, fits);
                }
                Token::Tag(..) => return self.stop_before(token, fits),
                Token::Result(_) if self.lexer.at_end_of_line() => break,
                Token::Open => depth += 1,
                Token::Close => depth = depth.saturating_sub(1),
                Token::TooLarge => fits = false,
                _ => {}
            }
            after_blank = token == Token::BlankLine;
        }
        fits
    }

    fn stop_before<T>(&mut self, token: Token, value: T) -> T {
        self.lexer.put_back(token);
        value
    }

    fn movetext(&mut self, mut record: Record, intro: Vec<String>) -> Result<Record, Fault> {
        let mut game = record.start.clone();
        record.line.intro = intro;
        if let Some(result) = self.line(&mut record.line, &mut game, 0)? {
            if record.result == GameResult::Unknown {
                record.result = result;
            }
            self.closing_comments(&mut record.line);
        }
        Ok(record)
    }

    /// Comments that follow the result, with no blank line between, still belong to the game.
    fn closing_comments(&mut self, line: &mut Line) {
        loop {
            match self.token(true) {
                Some(Token::Comment(text) | Token::Remark(text)) => line.comment(text),
                None | Some(Token::BlankLine) => return,
                Some(other) => return self.lexer.put_back(other),
            }
        }
    }

    /// Reads moves into `line` until it ends. Returns the result, if one ended it.
    fn line(
        &mut self,
        line: &mut Line,
        game: &mut Game,
        depth: usize,
    ) -> Result<Option<GameResult>, Fault> {
        let mut early_nags = Vec::new();
        let mut after_blank = false;
        while let Some(token) = self.token(false) {
            let was_blank = std::mem::replace(&mut after_blank, token == Token::BlankLine);
            match token {
                Token::Move(text) => {
                    let played = self.language.read_move(game, &text);
                    line.play(played.map(|it| Node::new(game.position(), it)), game, depth)?;
                }
                Token::NullMove => line.play(Ok(Node::null()), game, depth)?,
                Token::Nag(nag) => early_nags.push(nag),
                Token::Comment(text) | Token::Prose(text) => line.comment(text),
                Token::Remark(text) => self.remark(line, text),
                Token::Open => self.variation(line, game, depth + 1)?,
                Token::Close if depth > 0 => return Ok(None),
                Token::Close => return Err(Fault::StrayClose),
                Token::Result(result) if depth > 0 => line.comment(result.as_str().to_owned()),
                Token::Result(result) => return Ok(Some(result)),
                // The next game has no tags, and this one had no result.
                Token::Number(1) if depth == 0 && was_blank && line.moves.len() > 1 => {
                    return self.stop_before(token, Ok(None));
                }
                Token::Number(_) | Token::BlankLine => {}
                Token::Tag(..) | Token::BadTag(_)
                    if was_blank || matches!(token, Token::Tag(..)) =>
                {
                    self.lexer.put_back(token);
                    break;
                }
                Token::Tag(text, _) | Token::BadTag(text) => {
                    return Err(Fault::Tag(excerpt(&text)));
                }
                Token::UnclosedComment => return Err(Fault::UnclosedComment),
                Token::TooLarge => return Err(Fault::TooLarge),
            }
            if let Some(last) = line.moves.last_mut() {
                last.nags.append(&mut early_nags);
            }
        }
        if depth > 0 { Err(Fault::UnclosedVariation) } else { Ok(None) }
    }

    /// Some people put a semicolon between moves, where PGN starts a comment.
    fn remark(&mut self, line: &mut Line, text: String) {
        if self.warnings.is_empty() && words::starts_with_move(&text) {
            let (number, text) = (self.lexer.line_number(), excerpt(&text));
            self.warnings
                .push(format!("line {number}: after ';' this is a comment, not moves: {text}"));
        }
        line.comment(text);
    }

    fn variation(&mut self, line: &mut Line, game: &mut Game, depth: usize) -> Result<(), Fault> {
        if depth > MAX_DEPTH {
            return Err(Fault::TooDeep);
        }
        let Some(replaced) = line.moves.last_mut() else { return Err(Fault::EarlyVariation) };
        let mut variation = Line::default();
        game.undo();
        self.line(&mut variation, game, depth)?;
        for _ in &variation.moves {
            game.undo();
        }
        replaced.play(game).expect("the move was played here before");
        if variation.moves.is_empty() {
            variation.intro.into_iter().for_each(|text| line.comment(text));
        } else {
            replaced.variations.push(variation);
        }
        Ok(())
    }
}

impl Line {
    /// Adds a comment at the point that has been reached.
    fn comment(&mut self, text: String) {
        let comments = match self.moves.last_mut() {
            None => &mut self.intro,
            Some(last) => {
                last.variations.last_mut().map_or(&mut last.comments, |v| &mut v.afterword)
            }
        };
        comments.push(text);
    }

    /// Adds a move, if it could be read, and makes it in `game`.
    fn play(
        &mut self,
        node: Result<Node, MoveError>,
        game: &mut Game,
        depth: usize,
    ) -> Result<(), Fault> {
        let played = node.and_then(|node| node.play(game).map(|()| self.moves.push(node)));
        played.map_err(|error| Fault::Move {
            at: move_number(game.position()),
            in_variation: depth > 0,
            error,
        })
    }
}
