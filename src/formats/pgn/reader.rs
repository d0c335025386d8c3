//! Tokens to games. One game is in memory at a time, and a broken one never spoils the next.

use std::io::Read;

use shakmaty::{Move, Position};

use super::language::Language;
use super::lexer::{Lexer, Token};
use super::{Entry, Fault, GameResult, Line, Node, Record, Unread};
use super::{find_tag, move_number, start, words};
use crate::formats::text::TextError;
use crate::rules::words::excerpt;
use crate::rules::{Game, MoveError};

/// How deeply variations may nest.
pub const MAX_DEPTH: usize = 256;

/// The games of a PGN stream. It ends after an error of the stream itself.
pub struct Reader<R> {
    lexer: Lexer<R>,
    games: u64,
    so_far: SoFar,
    /// A game was refused for its size, and the rest of it is still to be passed over.
    in_refused_game: bool,
    ended: bool,
    failure: Option<TextError>,
    /// The first doubt about the game just read. Later ones tend to follow from it.
    warning: Option<String>,
}

/// What the text of the current game has shown so far.
#[derive(Default)]
struct SoFar {
    language: Language,
    /// The moves in the main line, whether they could be read or not.
    plies: usize,
    /// Whether there has been a move number or a legal move, and not just words.
    has_begun: bool,
    /// Whether a piece letter has stood apart from its square, as in `N f3`.
    spaces_moves: bool,
    /// Whether the `Result` tag is `0-0`, a loss for both, which looks like castling.
    both_lost: bool,
    /// How far the written move numbers are ahead of the position's. After a FEN they may start
    /// anywhere.
    numbering: Option<i64>,
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Entry, TextError>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(warning) = self.warning.take() {
            return Some(Ok(Entry::Warning(warning)));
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
            so_far: SoFar::default(),
            in_refused_game: false,
            ended: false,
            failure: None,
            warning: None,
        })
    }

    /// How many bytes of the input have been read.
    pub fn bytes_read(&self) -> u64 {
        self.lexer.bytes_read()
    }

    /// Whether any text has been passed over as belonging to no game.
    pub fn has_skipped_text(&self) -> bool {
        self.lexer.skipped_text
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
        let (mut intro, mut bare_fen) = (Vec::<String>::new(), None);
        loop {
            let Some(token) = self.token(true) else {
                self.lexer.skipped_text |= bare_fen.is_some() || !intro.is_empty();
                let text = excerpt(intro.first()?);
                return Some(Entry::Warning(format!(
                    "a comment after the last game is ignored: {text}"
                )));
            };
            self.lexer.skipped_text |= matches!(token, Token::Prose(_) | Token::Remark(_));
            match token {
                Token::Comment(comment) => intro.push(comment),
                Token::Prose(text) if Game::from_fen_of_either_kind(&text).is_ok() => {
                    bare_fen = Some(text);
                }
                Token::Prose(text) if words::mentions_move(&text) => {
                    let (line, text) = (self.lexer.line_number(), excerpt(&text));
                    let warning = format!("line {line} is outside any game and is ignored: {text}");
                    return Some(Entry::Warning(warning));
                }
                Token::Prose(_) | Token::Remark(_) | Token::BlankLine => {
                    if intro.is_empty() && bare_fen.is_none() {
                        self.lexer.take_source();
                    }
                }
                first => {
                    self.lexer.put_back(first);
                    return Some(self.numbered_game(intro, bare_fen));
                }
            }
        }
    }

    /// A game with no tags starts from the FEN above it, if there is one.
    fn numbered_game(&mut self, mut intro: Vec<String>, bare_fen: Option<String>) -> Entry {
        self.games += 1;
        self.so_far = SoFar::default();
        let mut tags = Vec::new();
        let header = self.header(&mut tags, &mut intro);
        tags.extend(bare_fen.filter(|_| tags.is_empty()).map(|fen| ("FEN".to_owned(), fen)));
        self.so_far.both_lost = find_tag(&tags, "Result") == Some("0-0");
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
                Token::Comment(text) | Token::Remark(text) | Token::Prose(text) => intro.push(text),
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
                Token::Number(1)
                    if depth == 0
                        && self.so_far.has_begun
                        && (after_blank || self.starts_afresh()) =>
                {
                    return self.stop_before(token, fits);
                }
                Token::Number(_) => self.so_far.has_begun = true,
                Token::Move(_) if depth == 0 => self.so_far.plies += 1,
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

    /// Whether the `1.` just read begins a game with no tags, after one with no result.
    fn starts_afresh(&self) -> bool {
        self.so_far.plies > 1 && self.lexer.token_starts_line()
    }

    fn warn(&mut self, doubt: String) {
        let (game, line) = (self.games, self.lexer.line_number());
        self.warning.get_or_insert_with(|| format!("game {game}, line {line}: {doubt}"));
    }

    fn stop_before<T>(&mut self, token: Token, value: T) -> T {
        self.lexer.put_back(token);
        value
    }

    fn movetext(&mut self, mut record: Record, intro: Vec<String>) -> Result<Record, Fault> {
        let mut game = record.start.clone();
        record.line.intro = intro;
        self.so_far.numbering = record.tag("FEN").is_none().then_some(0);
        if let Some(result) = self.line(&mut record.line, &mut game, 0)? {
            if record.result == GameResult::Unknown {
                record.result = result;
            } else if ![record.result, GameResult::Unknown].contains(&result) {
                let (tag, written) = (record.result.as_str(), result.as_str());
                self.warn(format!(
                    "the moves end in {written}, but the Result tag's {tag} is kept"
                ));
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
        let (mut after_blank, mut after_number) = (false, false);
        while let Some(token) = self.token(false) {
            let token = if after_number { token } else { self.unless_a_sign(token, game) };
            after_number = matches!(token, Token::Number(_));
            self.so_far.has_begun |= after_number || !line.moves.is_empty();
            let was_blank = std::mem::replace(&mut after_blank, token == Token::BlankLine);
            self.so_far.plies +=
                usize::from(depth == 0 && matches!(token, Token::Move(_) | Token::NullMove));
            match token {
                Token::Move(text) => {
                    let played = self.read_move(game, text);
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
                Token::Number(1) if depth == 0 && self.starts_afresh() => {
                    return self.stop_before(token, Ok(None));
                }
                Token::Number(written) if depth == 0 => self.check_number(written, game),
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

    /// Two signs look like moves: `N` for a novelty, and the result `0-0`.
    fn unless_a_sign(&mut self, token: Token, game: &Game) -> Token {
        match &token {
            Token::Move(text) if text == "N" && !self.is_knight(game) => Token::Nag(words::NOVELTY),
            Token::Move(text)
                if text == "0-0" && self.so_far.both_lost && self.at_end_of_game() =>
            {
                Token::Result(GameResult::Unknown)
            }
            _ => token,
        }
    }

    /// Whether the lone `N` just read belongs to the next word.
    fn is_knight(&mut self, game: &Game) -> bool {
        let next = self.lexer.next_word().to_owned();
        let fits = game.parse_move(&format!("N{next}")).is_ok();
        if next == "-" || next.starts_with(['x', '×', ':']) || (fits && self.so_far.spaces_moves) {
            return true;
        }
        if fits {
            self.warn(format!("the N before {next} is read as a novelty, not as a knight"));
        }
        false
    }

    fn at_end_of_game(&mut self) -> bool {
        let Some(next) = self.token(false) else { return true };
        let ends = matches!(next, Token::BlankLine | Token::Tag(..));
        self.stop_before(next, ends)
    }

    /// Reads a move, which may go on after a gap: `e2 - e4`, `N x e5`, `N f3`, `a8 = Q`.
    fn read_move(&mut self, game: &Game, mut text: String) -> Result<Move, MoveError> {
        const MOST_GAPS: usize = 2;
        self.so_far.spaces_moves |= text.len() == 1;
        let mut read = self.so_far.language.read_move(game, &text);
        for _ in 0..MOST_GAPS {
            if read.is_err()
                && let Some(more) = self.lexer.rest_of_move(&text)
            {
                text += &more;
                read = self.so_far.language.read_move(game, &text).or(read);
            }
        }
        if text.contains(['x', '×']) && read.as_ref().is_ok_and(|played| !played.is_capture()) {
            self.warn(format!("{} captures nothing", excerpt(&text)));
        }
        read
    }

    /// With a pair of moves left out, the rest of a game may still be legal.
    fn check_number(&mut self, written: u32, game: &Game) {
        let (written, actual) = (i64::from(written), i64::from(game.position().fullmoves().get()));
        let expected = actual + *self.so_far.numbering.get_or_insert(written - actual);
        if written != expected {
            self.warn(format!("move {expected} is numbered {written}, so moves may be missing"));
        }
    }

    /// Some people put a semicolon between moves, where PGN starts a comment.
    fn remark(&mut self, line: &mut Line, text: String) {
        if words::starts_with_move(&text) {
            self.warn(format!("after ';' this is a comment, not moves: {}", excerpt(&text)));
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
