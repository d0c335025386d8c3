//! The movetext of one game: tokens to legal moves, variations and comments.

use std::io::Read;

use shakmaty::{Move, Position};

use super::entry::{BYTES_PER_PART, Fault, MAX_DEPTH, MAX_PARTS};
use super::language::{Language, is_capital_pawn_capture};
use super::lexer::Lexer;
use super::token::Token;
use super::{GameResult, MoveNode, PgnGame, Variation, move_number, words};
use crate::rules::words::excerpt;
use crate::rules::{Game, MoveError};
use crate::system::memory::has_room;

pub struct GameParser<R> {
    pub lexer: Lexer<R>,
    /// The number of the current game.
    pub games: u64,
    pub state: GameState,
    /// The first doubt about the game just read. Later ones tend to follow from it.
    pub warning: Option<String>,
}

/// What the text of the current game has shown so far.
#[derive(Default)]
pub struct GameState {
    /// The moves in the main line, whether they could be read or not.
    pub plies: usize,
    /// Whether there has been a move number or a legal move, and not just words.
    pub has_begun: bool,
    /// Whether the `Result` tag is `0-0`, a loss for both, which looks like castling.
    pub both_lost: bool,
    /// How many bytes of the text come before the main line's latest move or variation, and before
    /// the latest in any variation.
    pub good_text: [usize; 2],
    /// Its moves, comments, signs and tags.
    parts: usize,
    language: Language,
    /// Whether a piece letter has stood apart from its square, as in `N f3`.
    spaces_moves: bool,
    /// Whether a pawn's step has had a capital, as in `E4`.
    capital_files: bool,
    /// How far the written move numbers are ahead of the position's. After a FEN they may start
    /// anywhere.
    numbering: Option<i64>,
}

impl<R: Read> GameParser<R> {
    pub fn new(lexer: Lexer<R>) -> Self {
        Self { lexer, games: 0, state: GameState::default(), warning: None }
    }

    /// The next token, if the game has room for it.
    pub fn token(&mut self, between_games: bool) -> Option<Token> {
        let token = self.lexer.next(between_games)?;
        let is_kept =
            !matches!(token, Token::Number(_) | Token::Open | Token::Close | Token::BlankLine);
        let is_outside = between_games && !matches!(token, Token::Comment(_));
        let parts = &mut self.state.parts;
        if is_kept && !is_outside {
            *parts += 1;
            if parts.is_multiple_of(1 << 14) && !has_room(*parts * BYTES_PER_PART) {
                *parts += MAX_PARTS;
            }
        }
        Some(if *parts > MAX_PARTS { Token::TooManyParts } else { token })
    }

    /// Whether the `1.` just read begins a game with no tags, after one with no result.
    pub fn starts_afresh(&self) -> bool {
        self.state.plies > 1 && self.lexer.starts_line
    }

    pub fn warn(&mut self, doubt: String) {
        let (game, line) = (self.games, self.lexer.line_number);
        self.warning.get_or_insert_with(|| format!("game {game}, line {line}: {doubt}"));
    }

    pub fn stop_before<T>(&mut self, token: Token, value: T) -> T {
        self.lexer.put_back(token);
        value
    }

    /// Reads the moves into `record`. After a fault it has those that came before.
    pub fn movetext(&mut self, record: &mut PgnGame, intro: Vec<String>) -> Result<(), Fault> {
        let mut game = record.start.clone();
        record.line.intro = intro;
        self.state.numbering = record.tag("FEN").is_none().then_some(0);
        let result = self.line(&mut record.line, &mut game, 0);
        record.number_offset = self.state.numbering.unwrap_or(0);
        if let Some(result) = result? {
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
        Ok(())
    }

    /// Comments that follow the result, with no blank line between, still belong to the game.
    fn closing_comments(&mut self, line: &mut Variation) {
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
        line: &mut Variation,
        game: &mut Game,
        depth: usize,
    ) -> Result<Option<GameResult>, Fault> {
        let mut early_nags = Vec::new();
        let (mut after_blank, mut after_number) = (false, false);
        let (mut number, mut after_dash) = (None, false);
        while let Some(token) = self.token(false) {
            let was_number = after_number;
            if !was_number {
                self.state.good_text[depth.min(1)] = self.lexer.token_offset();
            }
            let token = if after_number { token } else { self.unless_a_sign(token, game) };
            after_number = matches!(token, Token::Number(_));
            self.state.has_begun |= after_number || !line.moves.is_empty();
            let was_blank = std::mem::replace(&mut after_blank, token == Token::BlankLine);
            // A dash parts two moves, unless the move numbers show that it stands for one.
            let is_whites_turn = game.position().turn().is_white();
            let passes = match token {
                Token::Dash => was_number && is_whites_turn,
                Token::Number(next) => {
                    after_dash && !is_whites_turn && number.is_some_and(|last| last < next)
                }
                _ => false,
            };
            match token {
                Token::Dash => after_dash = !passes,
                Token::Number(next) => (number, after_dash) = (Some(next), false),
                Token::Move(_) | Token::NullMove => after_dash = false,
                _ => {}
            }
            let is_move = passes || matches!(token, Token::Move(_) | Token::NullMove);
            self.state.plies += usize::from(depth == 0 && is_move);
            if passes {
                line.play(Ok(MoveNode::null()), game, depth)?;
            }
            match token {
                Token::Move(text) => {
                    let played = self.read_move(game, text);
                    line.play(played.map(|it| MoveNode::new(game.position(), it)), game, depth)?;
                }
                Token::NullMove => line.play(Ok(MoveNode::null()), game, depth)?,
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
                Token::Number(_) | Token::BlankLine | Token::Dash => {}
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
                Token::TooManyParts => return Err(Fault::TooManyParts),
            }
            if let Some(last) = line.moves.last_mut() {
                last.nags.append(&mut early_nags);
            }
        }
        if depth > 0 { Err(Fault::UnclosedVariation) } else { Ok(None) }
    }

    /// Three signs look like moves: `N` for a novelty, `D` for a diagram, and the result `0-0`.
    fn unless_a_sign(&mut self, token: Token, game: &Game) -> Token {
        match &token {
            Token::Move(text) if text == "N" && !self.is_knight(game) => Token::Nag(words::NOVELTY),
            Token::Move(text) if text == "D" && self.state.language != Language::Foreign => {
                Token::Nag(words::DIAGRAM)
            }
            Token::Move(text) if text == "0-0" && self.state.both_lost && self.at_end_of_game() => {
                Token::Result(GameResult::Unknown)
            }
            _ => token,
        }
    }

    /// Whether the lone `N` just read belongs to the next word.
    fn is_knight(&mut self, game: &Game) -> bool {
        let next = self.lexer.next_word().to_owned();
        let fits = game.parse_move(&format!("N{next}")).is_ok();
        if next == "-" || next.starts_with(['x', '×', ':']) || (fits && self.state.spaces_moves) {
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
        self.state.spaces_moves |= text.len() == 1;
        self.state.capital_files |= matches!(text.as_bytes(), [b'A'..=b'H', b'1'..=b'8']);
        if self.state.language == Language::Undecided && text.starts_with('R') {
            self.rook_or_king(game, &text);
        }
        let mut read = self.state.language.read_move(game, &text);
        for _ in 0..MOST_GAPS {
            if read.is_err()
                && let Some(more) = self.lexer.rest_of_move(&text)
            {
                text += &more;
                read = self.state.language.read_move(game, &text).or(read);
            }
        }
        if text.contains(['x', '×']) && read.as_ref().is_ok_and(|played| !played.is_capture()) {
            self.warn(format!("{} captures nothing", excerpt(&text)));
        }
        if is_capital_pawn_capture(&text)
            && read.is_ok()
            && self.state.language == Language::Undecided
            && !self.state.capital_files
        {
            self.warn(format!("{} is read as a pawn's capture", excerpt(&text)));
        }
        read
    }

    /// When the first piece letter is `R`, the later ones show its language, or else the board.
    fn rook_or_king(&mut self, game: &Game, text: &str) {
        if let Some(language) = Language::shown_by(&self.lexer.paragraph_ahead()) {
            self.state.language = language;
        } else if Language::Undecided.read_move(game, text).is_err()
            && Language::Foreign.read_move(game, text).is_ok()
        {
            self.warn(format!("the R of {} is read as a king, as in French", excerpt(text)));
            self.state.language = Language::Foreign;
        }
    }

    /// With a pair of moves left out, the rest of a game may still be legal.
    fn check_number(&mut self, written: u32, game: &Game) {
        let (written, actual) = (i64::from(written), i64::from(game.position().fullmoves().get()));
        let expected = actual + *self.state.numbering.get_or_insert(written - actual);
        if written != expected {
            self.warn(format!("move {expected} is numbered {written}, so moves may be missing"));
        }
    }

    /// Some people put a semicolon between moves, where PGN starts a comment.
    fn remark(&mut self, line: &mut Variation, text: String) {
        if words::starts_with_move(&text) {
            self.warn(format!("after ';' this is a comment, not moves: {}", excerpt(&text)));
        }
        line.comment(text);
    }

    fn variation(
        &mut self,
        line: &mut Variation,
        game: &mut Game,
        depth: usize,
    ) -> Result<(), Fault> {
        if depth > MAX_DEPTH {
            return Err(Fault::TooDeep);
        }
        let Some(replaced) = line.moves.last_mut() else { return Err(Fault::EarlyVariation) };
        let mut variation = Variation::default();
        game.undo();
        match self.line(&mut variation, game, depth) {
            Err(slip @ Fault::Move { .. }) => variation.rest = Some(self.rest_of_variation(slip)?),
            other => drop(other?),
        }
        for _ in &variation.moves {
            game.undo();
        }
        replaced.play(game).expect("the move was played here before");
        if variation.moves.is_empty() && variation.rest.is_none() {
            variation.intro.into_iter().for_each(|text| line.comment(text));
        } else {
            variation.moves.shrink_to_fit();
            replaced.variations.push(variation);
        }
        Ok(())
    }

    /// The text from a bad move to the end of its variation. If that has none, the game is broken.
    fn rest_of_variation(&mut self, slip: Fault) -> Result<Box<str>, Fault> {
        let (line, mut open, mut after_blank) = (self.lexer.line_number, 1, false);
        while open > 0 {
            let Some(token) = self.token(false) else { return Err(slip) };
            match token {
                Token::Open => open += 1,
                Token::Close => open -= 1,
                Token::Tag(..) | Token::TooLarge | Token::TooManyParts | Token::UnclosedComment => {
                    return self.stop_before(token, Err(slip));
                }
                Token::Number(1) if after_blank => return self.stop_before(token, Err(slip)),
                _ => {}
            }
            after_blank = token == Token::BlankLine;
        }
        let game = self.games;
        self.warning.get_or_insert_with(|| format!("game {game}, line {line}: {slip}"));
        Ok(self.lexer.text_from(self.state.good_text[1]).into())
    }
}

impl Variation {
    /// Adds a move, if it could be read, and makes it in `game`.
    fn play(
        &mut self,
        node: Result<MoveNode, MoveError>,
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
