//! The questions about pawns: their moves, their structure, and the passed ones.

use fearless_simd::prelude::*;
use shakmaty::{Bitboard, Rank};

use super::answer::{Answer, any, count, distance, furthest_rank, jointly};
use super::eval_info::EvalInfo;
use super::sets::{Sets, ahead, behind, beside};

/// The a-, b-, g- and h-files.
const WINGS: Bitboard = Bitboard(0xc3c3_c3c3_c3c3_c3c3);

impl<S: Simd> EvalInfo<S> {
    /// The pawn moves that lose nothing, and what they would attack.
    #[inline(always)]
    pub fn pawn_pushes(&self) -> Answer<S> {
        let Self { us, them, .. } = self;
        let single = us.men.pawn << 8 & !self.occupied;
        let double = (single & Bitboard::from(Rank::Third).0) << 8 & !self.occupied;
        let safe = (single | double) & (!them.once | us.once);
        let threatened = beside(safe << 8);
        jointly([
            any(threatened & them.men.minor()),
            any(threatened & (them.men.major() | them.men.king)),
            count(15, safe & !them.attacks.pawn),
        ])
    }

    /// Rooks on half-open and open files, and isolated pawns.
    #[inline(always)]
    pub fn pawn_files(&self) -> Answer<S> {
        let (ours, theirs) = (&self.us.men, &self.them.men);
        let our_files = ahead(ours.pawn) | behind(ours.pawn << 8);
        let their_files = ahead(theirs.pawn >> 8) | self.their_span;
        jointly([
            count(2, ours.rook & !our_files),
            count(2, ours.rook & !our_files & !their_files),
            count(4, ours.pawn & !beside(our_files)),
        ])
    }

    /// How far our pawns have come, and those that may yet become passed.
    #[inline(always)]
    pub fn pawn_ranks(&self) -> Answer<S> {
        let pawns = self.us.men.pawn;
        let candidates = pawns & !self.their_span & !self.passed_pawns;
        jointly([furthest_rank(pawns), furthest_rank(candidates)])
    }

    #[inline(always)]
    pub fn passers(&self) -> Answer<S> {
        let (us, passed) = (&self.us, self.passed_pawns);
        let steps = passed << 8 & !self.occupied;
        jointly([
            furthest_rank(steps & !self.them.once),
            furthest_rank(steps & us.once),
            any(passed & (us.attacks.pawn | beside(passed))),
            any(self.them.men.piece()),
        ])
    }

    /// Who stands behind our passed pawns, and who before them.
    #[inline(always)]
    pub fn escorts(&self) -> Answer<S> {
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

    /// What is in the way of a passed `pawn`, if there is one.
    #[inline(always)]
    pub fn path_of(&self, pawn: Sets<S>) -> Answer<S> {
        let (Self { us, them, .. }, stop) = (self, pawn << 8);
        jointly([
            furthest_rank(pawn),
            any(stop & self.occupied),
            any(stop & them.once),
            any(stop & us.once),
            any(ahead(pawn) & (them.once | them.all)),
            any(pawn & us.once),
        ])
    }

    /// How near to it each king is.
    #[inline(always)]
    pub fn race_of(&self, pawn: Sets<S>) -> Answer<S> {
        let (stop, absent) = (pawn << 8, pawn.simd_eq(0));
        jointly([
            furthest_rank(pawn),
            distance(5, absent.select(stop, self.us.men.king), stop),
            distance(5, absent.select(stop, self.them.men.king), stop),
        ])
    }
}
