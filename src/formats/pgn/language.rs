//! Piece letters other than the English ones. `R` is a rook in English and a king in French, so a
//! game keeps to the language of its first piece move.

use shakmaty::{Move, Position, Role};

use crate::rules::{Game, MoveError};

/// The German, Dutch, Scandinavian, French, Italian and Spanish letters, which do not clash with
/// one another, and the English for each.
const FOREIGN: &str = "RDTLFASCP";
const ENGLISH: &str = "KQRBBBNNN";

/// The piece letters that a game has used so far.
#[derive(Clone, Copy, Default)]
pub enum Language {
    #[default]
    Undecided,
    English,
    Foreign,
}

impl Language {
    /// The legal move that `text` means in this language, which it may decide.
    pub fn read_move(&mut self, game: &Game, text: &str) -> Result<Move, MoveError> {
        let foreign = || game.parse_move(&translate(text));
        let has_rook = game.position().our(Role::Rook).any();
        match self {
            Self::English => game.parse_move(text),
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

fn translate(text: &str) -> String {
    let english = |c| FOREIGN.find(c).map_or(c, |at| char::from(ENGLISH.as_bytes()[at]));
    text.chars().map(english).collect()
}
