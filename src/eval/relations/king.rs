//! The questions about kings: the attack on theirs, and how far ours could walk.

use fearless_simd::prelude::*;
use shakmaty::{Bitboard, Rank};

use super::answer::{Answer, any, count, jointly};
use super::eval_info::EvalInfo;
use super::sets::around;

impl<S: Simd> EvalInfo<S> {
    #[inline(always)]
    pub fn checks(&self) -> Answer<S> {
        let [knight, bishop, rook, queen] = self.safe_checks;
        jointly([any(knight), any(bishop), any(rook), any(queen), count(3, self.flights)])
    }

    /// Checks from beside the king, and on the back rank.
    #[inline(always)]
    pub fn mating_threats(&self) -> Answer<S> {
        let Self { us, them, .. } = self;
        let [.., rook_checks, queen_checks] = self.safe_checks;
        let contact = them.attacks.king & us.twice & !them.twice & !us.all;
        jointly([
            any(contact & us.attacks.queen),
            any(contact & us.attacks.rook),
            any(rook_checks & Bitboard::from(Rank::Eighth).0),
            count(3, queen_checks),
            count(3, self.flights),
        ])
    }

    #[inline(always)]
    pub fn king_attackers(&self) -> Answer<S> {
        let (ours, ring) = (&self.us.attacks, self.them.attacks.king);
        let zone = ring | ring >> 8;
        jointly([
            any(zone & ours.pawn),
            count(2, zone & ours.knight),
            count(2, zone & ours.bishop),
            count(2, zone & ours.rook),
            count(3, zone & ours.queen),
        ])
    }

    /// Who holds the squares around their king.
    #[inline(always)]
    pub fn king_ring(&self) -> Answer<S> {
        let (Self { us, them, .. }, ring) = (self, self.them.attacks.king);
        jointly([
            count(4, ring & us.once),
            count(3, ring & us.twice),
            count(3, ring & us.once & !them.twice),
            any(us.men.queen),
        ])
    }

    /// How much of their half, and how many of their pawns, our king could reach in three moves.
    #[inline(always)]
    pub fn king_walk(&self) -> Answer<S> {
        let Self { us, them, .. } = self;
        let open = !(us.men.pawn | them.attacks.pawn | them.attacks.king);
        let first_steps = us.attacks.king & !them.once & !us.men.pawn;
        let reach = around(around(first_steps) & open) & open;
        jointly([count(11, reach & Bitboard::NORTH.0), count(3, reach & them.men.pawn)])
    }
}
