//! The act of moving the pieces: Articles 4 and 7.5 of the FIDE Laws of Chess.

use std::fmt;

use shakmaty::{CastlingSide, Chess, Move, Position, Role, Square};

use crate::coach::king::{king, victim};
use crate::rules::notation::{self, Notation, PieceMove};
use crate::rules::resolve::{castling_meant, resolve};
use crate::rules::words::{PlacedPiece, wing_name};
use crate::rules::{Reason, diagnose};

/// The men that the player to move has touched, in order.
#[derive(Clone, Debug, Default)]
pub struct Touches(Vec<PlacedPiece>);

/// What touching obliges a player to do. It displays as "you must ...".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    /// Nothing that was touched can move or be captured (4.5).
    Free,
    /// Move this man (4.3.1, 4.4.3).
    Move(PlacedPiece),
    /// Capture this man (4.3.2).
    Capture(PlacedPiece),
    /// Capture the second man with the first (4.3.3).
    CaptureWith(PlacedPiece, PlacedPiece),
    /// Castle on this side (4.4.1).
    Castle(CastlingSide),
}

impl Duty {
    /// Whether `m` does what is owed.
    pub fn is_met_by(self, m: Move) -> bool {
        let moves = |man: PlacedPiece| m.from() == Some(man.square);
        let captures = |man: PlacedPiece| victim(m) == Some(man.square);
        match self {
            Self::Free => true,
            Self::Move(man) => moves(man),
            Self::Capture(man) => captures(man),
            Self::CaptureWith(own, other) => moves(own) && captures(other),
            Self::Castle(side) => m.castling_side() == Some(side),
        }
    }
}

impl fmt::Display for Duty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Free => f.write_str("you may make any legal move"),
            Self::Move(man) => write!(f, "you must move {man}"),
            Self::Capture(man) => write!(f, "you must capture {man}"),
            Self::CaptureWith(own, other) => write!(f, "you must capture {other} with {own}"),
            Self::Castle(side) => write!(f, "you must castle {}", wing_name(*side)),
        }
    }
}

impl Touches {
    /// Notes a deliberate touch.
    pub fn add(&mut self, man: PlacedPiece) {
        if !self.0.contains(&man) {
            self.0.push(man);
        }
    }

    /// Whether nothing has been touched.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `m` castles with a rook that was touched before the king (4.4.2).
    pub fn bars_castling(&self, m: Move) -> bool {
        let Move::Castle { king, rook } = m else { return false };
        self.0.iter().take_while(|man| man.square != king).any(|man| man.square == rook)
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
        let first = |color| self.0.iter().copied().find(|man| man.color == color);
        let mut duties = Vec::new();
        if let (Some(own), Some(other)) = (first(color), first(!color)) {
            duties.push(Duty::CaptureWith(own, other));
        }
        for (index, &man) in self.0.iter().enumerate() {
            if let Some(&rook) = self.0.get(index + 1).filter(|&&next| could_castle(man, next))
                && man.color == color
            {
                let side = CastlingSide::from_queen_side(rook.square < man.square);
                if position.castles().rook(color, side) == Some(rook.square) {
                    duties.push(Duty::Castle(side));
                }
                // If the king cannot move either, the rook is not bound (4.4.3).
                duties.push(Duty::Move(man));
                break;
            }
            duties.push(if man.color == color { Duty::Move(man) } else { Duty::Capture(man) });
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
    let at_home = |man: PlacedPiece, role: Role| {
        man.piece() == role.of(color) && man.square.rank() == color.backrank()
    };
    at_home(king, Role::King) && at_home(rook, Role::Rook)
}

/// What an illegal move, as typed, would have been on a real board.
#[derive(Debug, PartialEq, Eq)]
pub enum Offence {
    /// A pawn left on the last rank. It becomes a queen, by this move (7.5.2).
    Unreplaced(Move),
    /// An illegal move, in which these men were touched (7.5.1).
    Moved(Vec<PlacedPiece>),
}

impl Offence {
    /// The offence of playing `text`, which is illegal for `reason`. There is none if the text
    /// names no man that could have been moved, or fits two legal moves.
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
            PlacedPiece::at(position.board(), rook).filter(|man| man.piece() == color.rook());
        Self::Moved([king(position, color)].into_iter().chain(rook).collect())
    }

    fn step(position: &Chess, step: PieceMove, reason: &Reason) -> Option<Self> {
        match reason {
            Reason::Ambiguous { .. } | Reason::AlreadyThere { .. } => None,
            Reason::NotYours { piece: man } => Some(Self::Moved(vec![*man])),
            Reason::PromotionMissing { .. } => {
                let queening = Notation::Piece(PieceMove { promotion: Some(Role::Queen), ..step });
                resolve(position, queening).ok().map(Self::Unreplaced)
            }
            _ => {
                let is_at_fault = |&man: &PlacedPiece| {
                    diagnose::fault(position, man, step.to, step.promotion).as_ref() == Some(reason)
                };
                // When the text fits two men equally, neither is known to have been touched.
                let mut movers =
                    diagnose::pieces_meant(position, step).ok()?.into_iter().filter(is_at_fault);
                let mover = movers.next().filter(|_| movers.next().is_none());
                let target = PlacedPiece::at(position.board(), step.to);
                let captured = target.filter(|man| man.color != position.turn());
                Some(Self::Moved(mover.into_iter().chain(captured).collect()))
            }
        }
    }
}
