//! What a written move says, before any position is consulted.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, CastlingSide, File, Rank, Role, Square};

/// One reading of a written move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Castling, by its own sign.
    Castle(CastlingSide),
    /// Any other move, or castling by its squares.
    Piece(PieceMove),
}

/// A move of one piece, with as much of its origin as the text gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceMove {
    /// `None` when the text gives the whole origin and no piece letter.
    pub role: Option<Role>,
    /// The file moved from.
    pub file: Option<File>,
    /// The rank moved from.
    pub rank: Option<Rank>,
    /// The square moved to.
    pub to: Square,
    /// What a pawn becomes.
    pub promotion: Option<Role>,
}

impl PieceMove {
    /// A move given by its two squares.
    pub fn between(from: Square, to: Square, promotion: Option<Role>) -> Self {
        Self { role: None, file: Some(from.file()), rank: Some(from.rank()), to, promotion }
    }

    /// The square moved from, if the text gives all of it.
    pub fn origin(self) -> Option<Square> {
        Some(Square::from_coords(self.file?, self.rank?))
    }

    /// The squares that the move may start from.
    pub fn origins(self) -> Bitboard {
        self.file.map_or(Bitboard::FULL, Bitboard::from_file)
            & self.rank.map_or(Bitboard::FULL, Bitboard::from_rank)
    }
}

/// The readings of a text. There can be two, because `b` is a file and a bishop.
#[derive(Clone, Copy, Debug)]
pub struct Readings {
    /// The likelier reading.
    pub first: Notation,
    /// The other, if there is one.
    pub second: Option<Notation>,
    /// The first reading is standard notation, so the second counts only if the first is illegal.
    pub first_is_standard: bool,
    /// The text marks a capture, so the second reading counts only if it is one.
    pub captures: bool,
}

impl From<Notation> for Readings {
    fn from(first: Notation) -> Self {
        Self { first, second: None, first_is_standard: true, captures: false }
    }
}

/// The letters and digits of a move. The longest is like `Pe7d8Q`, followed by `ep` or `mate`.
type Letters = ArrayVec<u8, 12>;

/// Whether `text` is one of the spellings of a null move.
pub fn is_null_move(text: &str) -> bool {
    let text = text.trim_end_matches(['!', '?']);
    matches!(text, "--" | "<>" | "Z0" | "z0" | "0000" | "@@@@" | "–" | "––" | "—" | "null" | "pass")
}

/// Whether `c` is a hyphen, or what a typesetter puts in its place.
pub fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}

/// Reads UCI notation, and the `O-O` of some Chess960 interfaces.
pub fn read_uci(text: &str) -> Option<Notation> {
    let (squares, promotion) = match text.as_bytes() {
        b"O-O" | b"0-0" | b"o-o" => return Some(Notation::Castle(CastlingSide::KingSide)),
        b"O-O-O" | b"0-0-0" | b"o-o-o" => return Some(Notation::Castle(CastlingSide::QueenSide)),
        [squares @ .., letter] if squares.len() == 4 => (squares, Some(role(*letter)?)),
        squares => (squares, None),
    };
    let (from, to) = squares.split_at_checked(2)?;
    let (from, to) = (Square::from_ascii(from).ok()?, Square::from_ascii(to).ok()?);
    Some(Notation::Piece(PieceMove::between(from, to, promotion)))
}

/// Reads a move in any common notation.
pub fn read(text: &str) -> Option<Readings> {
    let (letters, captures) = letters(text)?;
    let letters = without_remarks(&letters);
    if letters.iter().all(|c| matches!(c, b'O' | b'o' | b'0')) {
        return match letters.len() {
            2 => Some(Notation::Castle(CastlingSide::KingSide).into()),
            3 => Some(Notation::Castle(CastlingSide::QueenSide).into()),
            _ => None,
        };
    }

    let (letters, promotion) = match letters {
        [rest @ .., last] if last.is_ascii_alphabetic() => (rest, Some(role(*last)?)),
        _ => (letters, None),
    };
    let [prefix @ .., to_file, to_rank] = letters else { return None };
    let to = Square::from_coords(file(*to_file)?, rank(*to_rank)?);
    let bare = PieceMove { role: None, file: None, rank: None, to, promotion };

    let lettered = prefix.split_first().and_then(|(&letter, origin)| {
        with_origin(PieceMove { role: Some(role(letter)?), ..bare }, origin, captures)
    });
    // Nobody writes h3 as `Hh3`: that capital is a piece in some other language.
    let is_foreign =
        !captures && matches!(*prefix, [b'A' | b'C'..=b'H'] if to_file.is_ascii_lowercase());
    let unlettered = with_origin(bare, prefix, captures).filter(|_| !is_foreign);
    let (lettered, unlettered) = match (lettered, unlettered) {
        (Some(lettered), Some(unlettered)) => (lettered, unlettered),
        (one, other) => return one.or(other).map(|step| Notation::Piece(step).into()),
    };
    let case_is_meant = to_file.is_ascii_lowercase();
    Some(bishop_or_file(lettered, unlettered, prefix[0] == b'B', case_is_meant, captures))
}

/// Orders the two readings of a move that starts with `b` or `B`.
fn bishop_or_file(
    bishop: PieceMove,
    from_file: PieceMove,
    capital: bool,
    case_is_meant: bool,
    captures: bool,
) -> Readings {
    let both = |first, second, first_is_standard| Readings {
        first: Notation::Piece(first),
        second: Some(Notation::Piece(second)),
        first_is_standard,
        captures,
    };
    let is_coordinates = from_file.origin().is_some();
    let pawn_could_capture = matches!(from_file.to.file(), File::A | File::C);
    match (capital && case_is_meant, is_coordinates) {
        (true, true) => both(bishop, from_file, true),
        (false, true) => Notation::Piece(from_file).into(),
        (false, false) if pawn_could_capture && captures => both(from_file, bishop, case_is_meant),
        (false, false) if pawn_could_capture => both(bishop, from_file, false),
        (_, false) => Notation::Piece(bishop).into(),
    }
}

/// Completes `step` with what is written before its destination.
fn with_origin(mut step: PieceMove, origin: &[u8], captures: bool) -> Option<PieceMove> {
    (step.file, step.rank) = match *origin {
        [] => (None, None),
        [c] if c.is_ascii_digit() => (None, Some(rank(c)?)),
        [c] => (Some(file(c)?), None),
        [f, r] => (Some(file(f)?), Some(rank(r)?)),
        _ => return None,
    };
    match (step.role, step.file, step.rank) {
        // A rank alone is a move number run into a pawn move, or a slip.
        (None, None, Some(_)) => return None,
        (None, _, None) => step.role = Some(Role::Pawn),
        _ => {}
    }
    if step.role == Some(Role::Pawn) && step.file.is_none() && !captures {
        step.file = Some(step.to.file());
    }
    Some(step)
}

/// The letters and digits of `text`, with figurines as capitals, and whether it marks a capture.
fn letters(text: &str) -> Option<(Letters, bool)> {
    let mut letters = Letters::new();
    let mut captures = false;
    for c in text.chars() {
        let letter = match c {
            'x' | 'X' | ':' | '×' => {
                captures = true;
                continue;
            }
            '0'..='9' | 'a'..='z' | 'A'..='Z' => c as u8,
            '♔'..='♟' => b"KQRBNP"[(c as usize - '♔' as usize) % 6],
            // The Cyrillic and Greek letters that look like the O of castling.
            'О' | 'о' | 'Ο' => b'O',
            '+' | '#' | '!' | '?' | '=' | '(' | ')' | '/' | '.' | '†' | '‡' => continue,
            '‼' | '⁇' | '⁈' | '⁉' | '\u{200b}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}' => {
                continue;
            }
            c if is_dash(c) || c.is_whitespace() => continue,
            _ => return None,
        };
        letters.try_push(letter).ok()?;
    }
    Some((letters, captures))
}

/// Drops a closing "e.p.", "ch" or "mate".
fn without_remarks(mut letters: &[u8]) -> &[u8] {
    for remark in [b"mate".as_slice(), b"ch", b"ep"] {
        let (rest, end) = letters.split_at(letters.len().saturating_sub(remark.len()));
        if end.eq_ignore_ascii_case(remark) {
            letters = rest;
        }
    }
    letters
}

fn role(letter: u8) -> Option<Role> {
    Role::from_char(letter.into())
}

fn file(letter: u8) -> Option<File> {
    File::from_char(letter.to_ascii_lowercase().into())
}

fn rank(digit: u8) -> Option<Rank> {
    Rank::from_char(digit.into())
}
