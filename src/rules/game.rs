//! A position and the moves that led to it.

use shakmaty::fen::Fen;
use shakmaty::{Chess, EnPassantMode, Move, Position};

use super::fen::{self, Chess960};
use super::limits::MAX_PLIES;
use super::words::PlacedPiece;
use super::{DrawClaim, Ending, FenError, MoveError, Reason, Side};
use super::{fits_move_list, read_move, read_uci_move, san};

/// A game of chess or Chess960: a first position and the legal moves played from it.
///
/// A refused move leaves the game as it was. Moves may go on past a draw, as they do in many
/// game records; [`Game::outcome`] says when to stop.
///
/// ```
/// use jadoube::{Game, Ending, Side};
///
/// let mut game = Game::new();
/// for text in ["f3", "e7e5", "g2-g4", "Qh4#"] {
///     game.play(text)?;
/// }
/// assert_eq!(game.outcome(), Some(Ending::Checkmate(Side::Black)));
/// # Ok::<(), jadoube::MoveError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    /// The first position, and the one after each move. All of them fit shakmaty's move list.
    positions: Vec<Chess>,
    /// `None` is a null move.
    moves: Vec<Option<Move>>,
}

impl Default for Game {
    fn default() -> Self {
        Self::new()
    }
}

impl Game {
    /// A game of standard chess, before its first move.
    pub fn new() -> Self {
        Self::starting_at(Chess::new())
    }

    /// A game that starts from a FEN, X-FEN or Shredder-FEN.
    ///
    /// Fields after the side to move may be missing. Castling rights and an en passant square that
    /// cannot hold are dropped. Rook files that only Chess960 allows make it a game of Chess960,
    /// whatever `chess960` says.
    ///
    /// # Errors
    ///
    /// The text is not a FEN, a side has other than one king or more than 24 pieces, a pawn stands on
    /// an end rank, the side not to move is in check, or the side to move has over 270 moves.
    pub fn from_fen(text: &str, chess960: bool) -> Result<Self, FenError> {
        let chess960 = if chess960 { Chess960::Always } else { Chess960::IfNamed };
        fen::read(text, chess960, "-").map(Self::starting_at)
    }

    /// Plays a move as a person might write it: `Nf3`, `nf3`, `g1f3`, `Ng1-f3`, `♘f3`, `0-0`, `e8Q`.
    ///
    /// # Errors
    ///
    /// The text is not exactly one legal move, or the game has reached 20,000 plies.
    pub fn play(&mut self, text: &str) -> Result<(), MoveError> {
        self.push(self.parse_move(text)?)
    }

    /// Plays a move in UCI notation. Castling may be `e1g1`, `e1h1` or `O-O`; `0000` is a null move.
    ///
    /// # Errors
    ///
    /// The text is not a legal move in that notation, or the game has reached 20,000 plies.
    pub fn play_uci(&mut self, text: &str) -> Result<(), MoveError> {
        if text == "0000" { self.play_null() } else { self.push(self.parse_uci(text)?) }
    }

    /// Passes the turn, as annotators do to show a threat.
    ///
    /// # Errors
    ///
    /// The side to move is in check, or the game has reached 20,000 plies.
    pub fn play_null(&mut self) -> Result<(), MoveError> {
        let position = self.position();
        if position.is_check() {
            let by = PlacedPiece::all(position.board(), position.checkers());
            return Err(MoveError::illegal("0000", Reason::StillInCheck { by }));
        }
        let mut setup = position.to_setup(EnPassantMode::Legal).into_swapped_turn();
        setup.halfmoves = setup.halfmoves.saturating_add(1);
        setup.fullmoves = setup.fullmoves.saturating_add(position.turn().fold_wb(0, 1));
        let after = fen::build(setup, position.castles().mode())
            .map_err(|_| MoveError::TooManyMoves("a null move".into()))?;
        self.record(None, after)
    }

    /// Takes back the last move. Returns `false` if there is none.
    pub fn undo(&mut self) -> bool {
        let undone = self.moves.pop().is_some();
        self.positions.truncate(self.moves.len() + 1);
        undone
    }

    /// The current position as a FEN (an X-FEN in Chess960).
    pub fn fen(&self) -> String {
        Fen::from_position(self.position(), EnPassantMode::Legal).to_string()
    }

    /// The side to move.
    pub fn turn(&self) -> Side {
        Side::of(self.position().turn())
    }

    /// How many moves of either side have been played since the first position.
    pub fn plies(&self) -> usize {
        self.moves.len()
    }

    /// Whether castling follows the rules of Chess960, and is spelled as king takes rook in UCI.
    pub fn is_chess960(&self) -> bool {
        self.position().castles().mode().is_chess960()
    }

    /// The legal moves, in UCI notation.
    pub fn legal_moves(&self) -> Vec<String> {
        self.position().legal_moves().into_iter().map(|m| self.uci(m)).collect()
    }

    /// How the current position ends the game, if it does so without a claim.
    pub fn outcome(&self) -> Option<Ending> {
        let position = self.position();
        if position.legal_moves().is_empty() {
            let mate = Ending::Checkmate(Side::of(!position.turn()));
            Some(if position.is_check() { mate } else { Ending::Stalemate })
        } else if position.is_insufficient_material() {
            Some(Ending::InsufficientMaterial)
        } else if position.halfmoves() >= 150 {
            Some(Ending::SeventyFiveMoves)
        } else {
            (self.occurrences() >= 5).then_some(Ending::FivefoldRepetition)
        }
    }

    /// The draw that the side to move may claim in the current position, if any.
    pub fn claimable_draw(&self) -> Option<DrawClaim> {
        let position = self.position();
        if position.halfmoves() >= 100 {
            (!position.is_checkmate()).then_some(DrawClaim::FiftyMoves)
        } else {
            (self.occurrences() >= 3).then_some(DrawClaim::ThreefoldRepetition)
        }
    }

    pub(super) fn starting_at(position: Chess) -> Self {
        Self { positions: vec![position], moves: Vec::new() }
    }

    /// How often the current position has appeared. Nothing repeats across a null move.
    ///
    /// Callers test the half-move clock first, so this looks back 150 plies at most.
    fn occurrences(&self) -> usize {
        let current = self.position();
        let reversible = self.moves.iter().rev().take(current.halfmoves() as usize);
        let reach = reversible.take_while(|m| m.is_some()).count();
        self.positions.iter().rev().take(reach + 1).step_by(2).filter(|&p| p == current).count()
    }

    fn record(&mut self, m: Option<Move>, after: Chess) -> Result<(), MoveError> {
        if self.moves.len() >= MAX_PLIES {
            return Err(MoveError::TooLong);
        }
        self.moves.push(m);
        self.positions.push(after);
        Ok(())
    }
}

/// The crate's own view, in shakmaty's types.
impl Game {
    /// Like [`Game::from_fen`], for a FEN from a person or a file: it is Chess960 if the castling
    /// rights hold only there, and without them it has those that the board allows.
    pub(crate) fn from_fen_of_either_kind(text: &str) -> Result<Self, FenError> {
        Self::from_typed_fen(text, false)
    }

    /// As [`Game::from_fen_of_either_kind`], unless `chess960` settles the kind.
    pub(crate) fn from_typed_fen(text: &str, chess960: bool) -> Result<Self, FenError> {
        let chess960 = if chess960 { Chess960::Always } else { Chess960::IfNeeded };
        fen::read(text, chess960, "KQkq").map(Self::starting_at)
    }

    /// A move by announcing which the side to move may claim a draw (Articles 9.2.1 and 9.3.1).
    pub(crate) fn claiming_move(&self) -> Option<(Move, DrawClaim)> {
        let mut trial = self.as_at(self.plies());
        self.position().legal_moves().into_iter().find_map(|m| {
            trial.push(m).ok()?;
            let claim = trial.claimable_draw();
            trial.undo();
            Some((m, claim?))
        })
    }

    /// The current position.
    pub(crate) fn position(&self) -> &Chess {
        &self.positions[self.moves.len()]
    }

    /// Every position from the first to the current one. `moves()[i]` is played in `positions()[i]`.
    pub(crate) fn positions(&self) -> &[Chess] {
        &self.positions
    }

    /// The moves played. `None` is a null move.
    pub(crate) fn moves(&self) -> &[Option<Move>] {
        &self.moves
    }

    /// The game as it stood after `ply` plies, with only the history that can still be repeated.
    pub(crate) fn as_at(&self, ply: usize) -> Self {
        let first = ply.saturating_sub(self.positions[ply].halfmoves().min(150) as usize);
        Self {
            positions: self.positions[first..=ply].to_vec(),
            moves: self.moves[first..ply].to_vec(),
        }
    }

    /// The legal move that a person means by `text`.
    pub(crate) fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        read_move(self.position(), text)
    }

    /// The legal move that `text` is in UCI notation.
    pub(crate) fn parse_uci(&self, text: &str) -> Result<Move, MoveError> {
        read_uci_move(self.position(), text)
    }

    /// Plays a move that is known to be legal.
    pub(crate) fn push(&mut self, m: Move) -> Result<(), MoveError> {
        let mut after = self.position().clone();
        after.play_unchecked(m);
        if !fits_move_list(&after) {
            return Err(MoveError::TooManyMoves(self.uci(m)));
        }
        self.record(Some(m), after)
    }

    /// A legal move in SAN, with `+` or `#`.
    pub(crate) fn san(&self, m: Move) -> String {
        san(self.position(), m)
    }

    /// A move in UCI notation, with castling spelled as this kind of game demands.
    pub(crate) fn uci(&self, m: Move) -> String {
        m.to_uci(self.position().castles().mode()).to_string()
    }
}
