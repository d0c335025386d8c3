//! The questions that input set 2 adds. Most are about what could be threatened with one more move.
//!
//! Networks on disk depend on every detail here: a change needs a new input set.

use fearless_simd::prelude::*;
use shakmaty::Bitboard;

use super::answer::{Answer, any, count, jointly};
use super::front::Front;
use super::sets::{ahead, around, behind, beside};

/// The a-, b-, g- and h-files.
const WINGS: Bitboard = Bitboard(0xc3c3_c3c3_c3c3_c3c3);

impl<S: Simd> Front<S> {
    #[inline(always)]
    pub fn answer_set_2(&self, mut tell: impl FnMut(Answer<S>)) {
        tell(self.slider_threats());
        tell(self.other_threats());
        tell(self.escapes());
        tell(self.support());
        tell(self.king_ring());
        tell(self.escorts());
    }

    /// Whom a slider could attack from a safe square.
    #[inline(always)]
    fn slider_threats(&self) -> Answer<S> {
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
    fn other_threats(&self) -> Answer<S> {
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

    /// Where their hanging pieces could go, and what they could take with them.
    #[inline(always)]
    fn escapes(&self) -> Answer<S> {
        let (Self { us, them, .. }, reach) = (self, self.hanging_reach);
        let havens = !them.all & (!us.once | them.twice & !us.attacks.pawn);
        jointly([
            any(self.hanging),
            count(4, reach & havens),
            any(reach & us.men.pawn),
            any(reach & us.men.piece()),
        ])
    }

    /// Batteries, and who defends our pieces.
    #[inline(always)]
    fn support(&self) -> Answer<S> {
        let Self { us, .. } = self;
        jointly([
            any(us.men.rook & us.attacks.rook),
            any(us.men.queen & us.attacks.rook),
            any(us.men.queen & us.attacks.bishop),
            count(2, us.men.piece() & us.attacks.pawn),
            any(us.men.queen & us.once),
            any(us.men.rook & !us.once),
        ])
    }

    /// Who holds the squares around their king.
    #[inline(always)]
    fn king_ring(&self) -> Answer<S> {
        let (Self { us, them, .. }, ring) = (self, self.them.attacks.king);
        jointly([
            count(4, ring & us.once),
            count(3, ring & us.twice),
            count(3, ring & us.once & !them.twice),
            any(us.men.queen),
        ])
    }

    /// Who stands behind our passed pawns, and who before them.
    #[inline(always)]
    fn escorts(&self) -> Answer<S> {
        let (Self { us, them, .. }, passed) = (self, self.passed_pawns);
        jointly([
            count(3, passed),
            any(passed & WINGS.0),
            any(behind(passed) & us.men.major()),
            any(behind(passed) & them.men.major()),
            any(ahead(passed) & them.men.king),
            any(passed << 8 & them.men.minor()),
        ])
    }
}
