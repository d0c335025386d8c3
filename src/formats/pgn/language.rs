//! Piece letters other than the English ones. `R` is a rook in English and a king in French, so a
//! game keeps to one language.

use shakmaty::{Move, Position, Role};

use crate::rules::words::excerpt;
use crate::rules::{Game, MoveError};

/// The German, Dutch, Scandinavian, French, Italian and Spanish letters, which do not clash with
/// one another, and the English for each.
const FOREIGN: &str = "RDTLFASCP";
const ENGLISH: &str = "KQRBBBNNN";

/// The piece letters that a game has used so far.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Language {
    #[default]
    Undecided,
    English,
    Foreign,
}

impl Language {
    /// The language of the first piece letter in `text`, outside comments, that has one meaning.
    pub fn shown_by(text: &str) -> Option<Self> {
        let outside = text.split('{').enumerate().map(|(index, part)| match index {
            0 => part,
            _ => part.split_once('}').map_or("", |(_, after)| after),
        });
        let words = outside.flat_map(|part| part.split(|c: char| !c.is_ascii_alphanumeric()));
        words.filter(|word| word.contains(char::is_numeric)).find_map(|word| {
            match word.as_bytes() {
                [b'K' | b'Q' | b'B' | b'N', b'a'..=b'h' | b'x', ..] => Some(Self::English),
                [b'D' | b'T' | b'F' | b'A' | b'C', b'a'..=b'h' | b'x', ..] => Some(Self::Foreign),
                _ => None,
            }
        })
    }

    /// The legal move that `text` means in this language, which it may decide.
    pub fn read_move(&mut self, game: &Game, text: &str) -> Result<Move, MoveError> {
        let foreign = || game.parse_move(&translate(text));
        let has_rook = game.position().our(Role::Rook).any();
        match self {
            Self::English => game.parse_move(text),
            // In a game with foreign letters, `Gxf4` is a piece that we do not know, and no pawn.
            Self::Foreign if is_capital_pawn_capture(&translate(text)) => {
                Err(MoveError::Unreadable(excerpt(text)))
            }
            Self::Foreign => foreign(),
            Self::Undecided
                if text.starts_with(['Q', 'B', 'N']) || (has_rook && text.starts_with('R')) =>
            {
                *self = Self::English;
                game.parse_move(text)
            }
            // `Cc3` is a knight's move, though it could be read as the c-pawn's.
            Self::Undecided
                if text.starts_with(|c| FOREIGN.contains(c))
                    && text.contains(char::is_lowercase)
                    && let Ok(played) = foreign() =>
            {
                *self = Self::Foreign;
                Ok(played)
            }
            Self::Undecided if text.starts_with('P') => {
                game.parse_move(text).inspect(|_| *self = Self::English)
            }
            Self::Undecided => game
                .parse_move(text)
                .or_else(|error| foreign().inspect(|_| *self = Self::Foreign).map_err(|_| error)),
        }
    }
}

/// Whether `text` is like `Hxg3`: a pawn's capture typed with a capital, or a piece's move.
pub fn is_capital_pawn_capture(text: &str) -> bool {
    matches!(text.as_bytes(), [b'A' | b'C'..=b'H', b'x' | b':', b'a'..=b'h', ..])
}

fn translate(text: &str) -> String {
    let english = |c| FOREIGN.find(c).map_or(c, |at| char::from(ENGLISH.as_bytes()[at]));
    text.chars().map(english).collect()
}
