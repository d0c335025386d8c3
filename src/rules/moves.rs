//! Moves, squares and pieces as the library shows them, with no type of shakmaty's.

use std::fmt;

use shakmaty::{CastlingMode, Position, Role};

use super::words::role_name;
use super::{Game, MoveError};

/// A square of the board. It displays as its name, such as `e4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(shakmaty::Square);

impl Square {
    /// The file, from 0 for the a-file to 7.
    pub fn file(self) -> u8 {
        self.0.file().into()
    }

    /// The rank, from 0 for White's first to 7.
    pub fn rank(self) -> u8 {
        self.0.rank().into()
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A piece, of either side. It displays as its name, such as `knight`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names say it")]
pub enum PieceKind {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl PieceKind {
    fn of(role: Role) -> Self {
        use PieceKind::*;
        [Pawn, Knight, Bishop, Rook, Queen, King][usize::from(role) - 1]
    }
}

impl fmt::Display for PieceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(role_name(Role::ALL[*self as usize]))
    }
}

/// A move that is legal in the position that it came from. It displays in UCI notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    legal: shakmaty::Move,
    notation: CastlingMode,
}

impl Move {
    /// The square that the piece leaves; in castling, the king's.
    pub fn from(self) -> Square {
        Square(self.legal.from().expect("chess has no drops"))
    }

    /// The square that the piece reaches; in castling, the king's, also in Chess960.
    pub fn to(self) -> Square {
        let to = self.legal.to();
        let castled = |side: shakmaty::CastlingSide| side.king_to_file();
        let file = self.legal.castling_side().map_or(to.file(), castled);
        Square(shakmaty::Square::from_coords(file, to.rank()))
    }

    /// The piece that moves; in castling, the king.
    pub fn piece(self) -> PieceKind {
        PieceKind::of(self.legal.role())
    }

    /// The piece that is captured, also en passant.
    pub fn captured(self) -> Option<PieceKind> {
        self.legal.capture().map(PieceKind::of)
    }

    /// The piece that a pawn becomes.
    pub fn promotion(self) -> Option<PieceKind> {
        self.legal.promotion().map(PieceKind::of)
    }

    /// Whether the move is castling.
    pub fn is_castling(self) -> bool {
        self.legal.is_castle()
    }

    /// The move in SAN, such as `Nbd7` or `Qh4#`, as played in the game's position.
    ///
    /// # Errors
    ///
    /// The move is not legal there.
    pub fn san(self, game: &Game) -> Result<String, MoveError> {
        self.legal_in(game).map(|legal| game.san(legal))
    }

    pub(crate) fn new(legal: shakmaty::Move, notation: CastlingMode) -> Self {
        Self { legal, notation }
    }

    pub(crate) fn legal(self) -> shakmaty::Move {
        self.legal
    }

    /// The same piece's move between the same squares, for the move may come from anywhere.
    pub(crate) fn legal_in(self, game: &Game) -> Result<shakmaty::Move, MoveError> {
        if game.position().is_legal(self.legal) {
            return Ok(self.legal);
        }
        game.parse_move(&match self.legal.castling_side() {
            Some(side) => if side.is_king_side() { "O-O" } else { "O-O-O" }.to_owned(),
            None => format!("{}{self}", self.legal.role().upper_char()),
        })
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.legal.to_uci(self.notation).fmt(f)
    }
}

impl Game {
    /// The legal moves. [`Game::legal_moves`] gives the same as text.
    pub fn legal_move_list(&self) -> Vec<Move> {
        self.position().legal_moves().into_iter().map(|legal| self.typed(legal)).collect()
    }

    /// The legal move that `text` means, in any notation that [`Game::play`] takes.
    ///
    /// # Errors
    ///
    /// The text is not exactly one legal move.
    pub fn find_move(&self, text: &str) -> Result<Move, MoveError> {
        self.parse_move(text).map(|legal| self.typed(legal))
    }

    /// Plays a move, such as the engine's best.
    ///
    /// # Errors
    ///
    /// The move is not legal here, or the game has reached 20,000 plies.
    pub fn play_move(&mut self, mv: Move) -> Result<(), MoveError> {
        self.push(mv.legal_in(self)?)
    }

    /// The moves played since the first position. `None` is a null move.
    pub fn history(&self) -> Vec<Option<Move>> {
        self.moves().iter().map(|played| played.map(|legal| self.typed(legal))).collect()
    }

    /// A move of this game, to be spelled as this kind of game demands.
    pub(crate) fn typed(&self, legal: shakmaty::Move) -> Move {
        Move::new(legal, self.position().castles().mode())
    }
}
