//! What the opponent attacks, and where the mover could give check. Both guide the move order.

use shakmaty::{Bitboard, Role};

use super::{Board, Move, attacks};
use crate::cpu::{Cpu, enter};

/// The squares that the side not to move attacks.
#[derive(Clone, Copy, Default)]
pub struct Threats {
    /// By any piece.
    pub all: Bitboard,
    /// The mover's pieces that a cheaper one attacks.
    pub endangered: Bitboard,
    by_cheaper: [Bitboard; 6],
}

impl Threats {
    /// The squares where a piece of this role would be attacked by a cheaper one.
    #[inline(always)]
    pub fn by_cheaper_than(&self, role: Role) -> Bitboard {
        self.by_cheaper[role as usize - 1]
    }

    /// Whether it is plain that nothing could take the piece after `mv`, even from behind it.
    #[inline(always)]
    pub fn spares(&self, mv: Move) -> bool {
        self.all.is_disjoint(Bitboard::from(mv.from()) | mv.to() | mv.victim_square())
    }
}

impl Board {
    /// The squares that the side not to move attacks.
    #[inline(always)]
    pub fn threats(&self, cpu: impl Cpu) -> Threats {
        enter!(cpu, {
            let (them, occupied) = (!self.turn, self.occupied());
            let by_pawns = attacks::pawns(them, self.pieces(them, Role::Pawn));
            let mut by_minors = by_pawns;
            for knight in self.pieces(them, Role::Knight) {
                by_minors |= attacks::knight(knight);
            }
            for bishop in self.pieces(them, Role::Bishop) {
                by_minors |= attacks::bishop(cpu, bishop, occupied);
            }
            let mut by_rooks = by_minors;
            for rook in self.pieces(them, Role::Rook) {
                by_rooks |= attacks::rook(cpu, rook, occupied);
            }
            let mut all = by_rooks | attacks::king(self.king(them));
            for queen in self.pieces(them, Role::Queen) {
                all |= attacks::bishop(cpu, queen, occupied) | attacks::rook(cpu, queen, occupied);
            }
            let none = Bitboard::EMPTY;
            let by_cheaper = [none, by_pawns, by_pawns, by_minors, by_rooks, none];
            let minors = self.by_role(Role::Knight) | self.by_role(Role::Bishop);
            let endangered = (minors & by_pawns)
                | (self.by_role(Role::Rook) & by_minors)
                | (self.by_role(Role::Queen) & by_rooks);
            Threats { all, endangered: endangered & self.by_color(self.turn), by_cheaper }
        })
    }

    /// The squares from which a piece of the mover's with this role would give check.
    #[inline(always)]
    pub fn checking_squares(&self, cpu: impl Cpu, role: Role) -> Bitboard {
        let (king, occupied) = (self.king(!self.turn), self.occupied());
        // Working out all six costs less than a branch on the role.
        let (pawn, knight) = (attacks::pawn(!self.turn, king), attacks::knight(king));
        let bishop = attacks::bishop(cpu, king, occupied);
        let rook = attacks::rook(cpu, king, occupied);
        [pawn, knight, bishop, rook, bishop | rook, Bitboard::EMPTY][role as usize - 1]
    }
}
