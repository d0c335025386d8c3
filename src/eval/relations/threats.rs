//! The questions about threats: what could be taken now, and what attacked with one more move.

use fearless_simd::prelude::*;

use super::answer::{Answer, any, count, jointly};
use super::eval_info::{Approaches, EvalInfo};
use super::sets::{around, beside};

impl<S: Simd> EvalInfo<S> {
    #[inline(always)]
    pub fn hanging_men(&self) -> Answer<S> {
        jointly([
            count(3, self.hanging),
            count(3, self.them.men.pawn & self.us.once & !self.them.once),
            count(2, self.loose),
        ])
    }

    /// Where their hanging pieces could go, and what they could take with them.
    #[inline(always)]
    pub fn escapes(&self) -> Answer<S> {
        let (Self { us, them, .. }, reach) = (self, self.hanging_reach);
        let havens = !them.all & (!us.once | them.twice & !us.attacks.pawn);
        jointly([
            any(self.hanging),
            count(4, reach & havens),
            any(reach & us.men.pawn),
            any(reach & us.men.piece()),
        ])
    }

    #[inline(always)]
    pub fn winning_captures(&self) -> Answer<S> {
        let (Self { us, them, .. }, men) = (self, &self.them.men);
        let undefended = us.once & !them.once;
        let outnumbered = us.twice & !them.twice & !them.attacks.pawn;
        jointly([
            any(undefended & men.pawn),
            any(undefended & men.minor()),
            any(undefended & men.major()),
            any(outnumbered & men.pawn),
            any(outnumbered & men.minor()),
            any(outnumbered & men.rook),
            any(self.outvalued & !men.queen),
            any(self.outvalued & men.queen),
        ])
    }

    /// The captures that give as much as they take, or more.
    #[inline(always)]
    pub fn trades(&self) -> Answer<S> {
        let (ours, theirs) = (&self.us.attacks, &self.them.men);
        jointly([
            any(ours.minor() & theirs.pawn),
            any(ours.minor() & theirs.minor()),
            any(ours.rook & theirs.pawn),
            any(ours.rook & theirs.minor()),
            any(ours.rook & theirs.rook),
            any(ours.queen & theirs.pawn),
            any(ours.queen & theirs.piece()),
            any(ours.queen & theirs.queen),
        ])
    }

    /// Which of their men are tied to defending a pawn or a piece.
    #[inline(always)]
    pub fn sole_defenders(&self) -> Answer<S> {
        let (them, theirs) = (&self.them, &self.them.attacks);
        let weak = self.us.once & !them.twice;
        let (pawns, pieces) = (weak & them.men.pawn, weak & them.men.piece());
        jointly([
            any(pawns & theirs.minor()),
            any(pawns & theirs.rook),
            any(pawns & theirs.queen),
            any(pawns & theirs.king),
            any(pieces & theirs.minor()),
            any(pieces & theirs.rook),
            any(pieces & theirs.queen),
            any(pieces & theirs.king),
        ])
    }

    /// Their pinned men, and our pieces that could uncover an attack.
    #[inline(always)]
    pub fn pins(&self) -> Answer<S> {
        let Self { us, them, targets, .. } = self;
        let pinned = targets.king_shields & them.all;
        jointly([
            any(pinned & them.men.pawn),
            any(pinned & them.men.piece()),
            any(pinned & them.men.queen),
            any(pinned & us.twice),
            any(pinned & us.attacks.pawn),
            any(targets.queen_shields & them.men.piece()),
            any(targets.king_shields & us.all & !us.men.pawn),
            any(targets.queen_shields & us.all),
        ])
    }

    /// A knight's forks, and a slider's checks that also attack a loose piece.
    #[inline(always)]
    pub fn forks(&self) -> Answer<S> {
        let [_, bishop, rook, queen] = self.safe_checks;
        let Approaches { diagonal, straight, .. } = self.to_loose;
        let leaps = self.us.attacks.knight & !self.us.all;
        jointly([
            any(bishop & diagonal),
            any(rook & straight),
            any(queen & (diagonal | straight)),
            any(leaps & self.targets.knight_forks),
            any(leaps & self.targets.knight_forks & self.playable),
            any(leaps & self.targets.knight_threats & self.playable),
        ])
    }

    /// Whom a slider could attack from a safe square.
    #[inline(always)]
    pub fn slider_threats(&self) -> Answer<S> {
        let Self { us, them, targets, to_loose: pieces, to_loose_pawns: pawns, .. } = self;
        let unguarded = !us.all & !them.once;
        let bishop = us.attacks.bishop & self.playable;
        let (rook, queen) = (us.attacks.rook & unguarded, us.attacks.queen & unguarded);
        jointly([
            any(bishop & targets.queen_diagonals),
            any(bishop & self.to_rooks),
            any(us.attacks.rook & self.playable & targets.queen_straights),
            any(bishop & pieces.diagonal | rook & pieces.straight),
            any(queen & (pieces.diagonal | pieces.straight)),
            any(rook & pawns.straight),
            any(bishop & pawns.diagonal),
            any(queen & (pawns.diagonal | pawns.straight)),
        ])
    }

    /// The same for a knight, the king and a pawn; and the queen's double attacks.
    #[inline(always)]
    pub fn other_threats(&self) -> Answer<S> {
        let Self { us, them, targets, to_loose: pieces, to_loose_pawns: pawns, .. } = self;
        let unguarded = !us.all & !them.once;
        let knight = us.attacks.knight & self.playable;
        let king_threats = around(us.attacks.king & unguarded);
        let push_threats = beside((us.men.pawn << 8 & !self.occupied) << 8);
        let diagonal = pieces.diagonal | pawns.diagonal | targets.bishop_checks;
        let straight = pieces.straight | pawns.straight | targets.rook_checks;
        jointly([
            any(knight & pawns.leap),
            any(knight & pieces.leap),
            any(knight & targets.queen_leaps),
            any(knight & (pawns.leap | pieces.leap) & targets.knight_threats),
            any(king_threats & self.loose_pawns),
            any(king_threats & self.loose),
            any(push_threats & targets.king_shields & them.all),
            any(us.attacks.queen & unguarded & diagonal & straight),
        ])
    }
}
