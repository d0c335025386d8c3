//! The act of moving the pieces: Articles 4 and 7.5 of the FIDE Laws of Chess.

use std::fmt;

use shakmaty::{CastlingSide, Chess, Move, Position, Role, Square};

use crate::coach::king::{king, victim};
use crate::rules::notation::{self, Notation, PieceMove};
use crate::rules::resolve::{castling_meant, resolve};
use crate::rules::words::{PlacedPiece, wing_name};
use crate::rules::{Reason, diagnose};

/// The pieces that the player to move has touched, in order.
#[derive(Clone, Debug, Default)]
pub struct Touches(Vec<PlacedPiece>);

/// What touching obliges a player to do. It displays as "you must ...".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    /// Nothing that was touched can move or be captured (4.5).
    Free,
    /// Move this piece (4.3.1, 4.4.3).
    Move(PlacedPiece),
    /// Capture this piece (4.3.2).
    Capture(PlacedPiece),
    /// Capture the second piece with the first (4.3.3).
    CaptureWith(PlacedPiece, PlacedPiece),
    /// Castle on this side (4.4.1).
    Castle(CastlingSide),
}

impl Duty {
    /// Whether `m` does what is owed.
    pub fn is_met_by(self, m: Move) -> bool {
        let moves = |piece: PlacedPiece| m.from() == Some(piece.square);
        let captures = |piece: PlacedPiece| victim(m) == Some(piece.square);
        match self {
            Self::Free => true,
            Self::Move(piece) => moves(piece),
            Self::Capture(piece) => captures(piece),
            Self::CaptureWith(own, other) => moves(own) && captures(other),
            Self::Castle(side) => m.castling_side() == Some(side),
        }
    }
}

impl fmt::Display for Duty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Free => f.write_str("you may make any legal move"),
            Self::Move(piece) => write!(f, "you must move {piece}"),
            Self::Capture(piece) => write!(f, "you must capture {piece}"),
            Self::CaptureWith(own, other) => write!(f, "you must capture {other} with {own}"),
            Self::Castle(side) => write!(f, "you must castle {}", wing_name(*side)),
        }
    }
}

impl Touches {
    /// Notes a deliberate touch.
    pub fn add(&mut self, piece: PlacedPiece) {
        if !self.0.contains(&piece) {
            self.0.push(piece);
        }
    }

    /// Whether nothing has been touched.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `m` castles with a rook that was touched before the king (4.4.2).
    pub fn bars_castling(&self, m: Move) -> bool {
        let Move::Castle { king, rook } = m else { return false };
        self.0.iter().take_while(|piece| piece.square != king).any(|piece| piece.square == rook)
    }

    /// The legal moves that may still be played. There is one unless the game is over.
    pub fn allowed(&self, position: &Chess) -> Vec<Move> {
        let duty = self.duty(position);
        self.unbarred(position).into_iter().filter(|&m| duty.is_met_by(m)).collect()
    }

    /// What the touches so far oblige the player to do.
    pub fn duty(&self, position: &Chess) -> Duty {
        let moves = self.unbarred(position);
        let is_possible = |duty: &Duty| moves.iter().any(|&m| duty.is_met_by(m));
        self.duties(position).into_iter().find(is_possible).unwrap_or(Duty::Free)
    }

    /// Each duty that applies if those before it cannot be met.
    fn duties(&self, position: &Chess) -> Vec<Duty> {
        let color = position.turn();
        let first = |color| self.0.iter().copied().find(|piece| piece.color == color);
        let mut duties = Vec::new();
        if let (Some(own), Some(other)) = (first(color), first(!color)) {
            duties.push(Duty::CaptureWith(own, other));
        }
        for (index, &piece) in self.0.iter().enumerate() {
            if let Some(&rook) = self.0.get(index + 1).filter(|&&next| could_castle(piece, next))
                && piece.color == color
            {
                let side = CastlingSide::from_queen_side(rook.square < piece.square);
                if position.castles().rook(color, side) == Some(rook.square) {
                    duties.push(Duty::Castle(side));
                }
                // If the king cannot move either, the rook is not bound (4.4.3).
                duties.push(Duty::Move(piece));
                break;
            }
            duties.push(if piece.color == color {
                Duty::Move(piece)
            } else {
                Duty::Capture(piece)
            });
        }
        duties
    }

    fn unbarred(&self, position: &Chess) -> Vec<Move> {
        let legal = position.legal_moves();
        let unbarred: Vec<Move> =
            legal.iter().copied().filter(|&m| !self.bars_castling(m)).collect();
        // In Chess960, castling can be the only legal move.
        if unbarred.is_empty() { legal.to_vec() } else { unbarred }
    }
}

fn could_castle(king: PlacedPiece, rook: PlacedPiece) -> bool {
    let color = king.color;
    let at_home = |piece: PlacedPiece, role: Role| {
        piece.piece() == role.of(color) && piece.square.rank() == color.backrank()
    };
    at_home(king, Role::King) && at_home(rook, Role::Rook)
}

/// What an illegal move, as typed, would have been on a real board.
#[derive(Debug, PartialEq, Eq)]
pub enum Offence {
    /// A pawn left on the last rank. It becomes a queen, by this move (7.5.2).
    Unreplaced(Move),
    /// An illegal move, in which these pieces were touched (7.5.1).
    Moved(Vec<PlacedPiece>),
}

impl Offence {
    /// The offence of playing `text`, which is illegal for `reason`. There is none if the text
    /// names no piece that could have been moved, or fits two legal moves.
    pub fn of(position: &Chess, text: &str, reason: &Reason) -> Option<Self> {
        let readings = notation::read(text)?;
        let is_at_fault =
            |&reading: &Notation| resolve(position, reading).err().as_ref() == Some(reason);
        match [readings.first].into_iter().chain(readings.second).find(is_at_fault)? {
            Notation::Castle(side) => Some(Self::castling(position, side)),
            Notation::Piece(step) => match castling_meant(position, step) {
                Some(side) => Some(Self::castling(position, side)),
                None => Self::step(position, step, reason),
            },
        }
    }

    fn castling(position: &Chess, side: CastlingSide) -> Self {
        let color = position.turn();
        let corner = if side.is_king_side() { Square::H1 } else { Square::A1 };
        let corner = color.fold_wb(corner, corner.flip_vertical());
        let rook = position.castles().rook(color, side).unwrap_or(corner);
        let rook =
            PlacedPiece::at(position.board(), rook).filter(|piece| piece.piece() == color.rook());
        Self::Moved([king(position, color)].into_iter().chain(rook).collect())
    }

    fn step(position: &Chess, step: PieceMove, reason: &Reason) -> Option<Self> {
        match reason {
            Reason::Ambiguous { .. } | Reason::AlreadyThere { .. } => None,
            Reason::NotYours { piece } => Some(Self::Moved(vec![*piece])),
            Reason::PromotionMissing { .. } => {
                let queening = Notation::Piece(PieceMove { promotion: Some(Role::Queen), ..step });
                resolve(position, queening).ok().map(Self::Unreplaced)
            }
            _ => {
                let is_at_fault = |&piece: &PlacedPiece| {
                    diagnose::fault(position, piece, step.to, step.promotion).as_ref()
                        == Some(reason)
                };
                // When the text fits two pieces equally, neither is known to have been touched.
                let mut movers =
                    diagnose::pieces_meant(position, step).ok()?.into_iter().filter(is_at_fault);
                let mover = movers.next().filter(|_| movers.next().is_none());
                let target = PlacedPiece::at(position.board(), step.to);
                let captured = target.filter(|piece| piece.color != position.turn());
                Some(Self::Moved(mover.into_iter().chain(captured).collect()))
            }
        }
    }
}
