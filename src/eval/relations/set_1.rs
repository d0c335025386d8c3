//! The questions of input set 1. Each function asks a few that belong together.
//!
//! Networks on disk depend on every detail here: a change needs a new input set.

use fearless_simd::prelude::*;
use shakmaty::{Bitboard, Rank};

use super::answer::{Answer, any, count, distance, furthest_rank, jointly, up_to};
use super::front::{Approaches, Front};
use super::sets::{Sets, ahead, around, behind, beside, foremost};

impl<S: Simd> Front<S> {
    #[inline(always)]
    pub fn answer_set_1(&self, mut tell: impl FnMut(Answer<S>)) {
        let (us, theirs, leader) = (&self.us, &self.them.attacks, foremost(self.passed_pawns));
        tell(self.material());
        tell(self.checks());
        tell(self.mating_threats());
        tell(self.king_attackers());
        tell(self.forks());
        tell(self.pins());
        tell(self.hanging_men());
        tell(self.winning_captures());
        tell(self.trades());
        tell(self.sole_defenders());
        tell(self.mobility(us.men.knight, us.attacks.knight));
        tell(self.mobility(us.men.bishop, us.attacks.bishop));
        tell(self.mobility(us.men.rook, us.attacks.rook & !theirs.minor()));
        tell(self.mobility(us.men.queen, us.attacks.queen & !(theirs.minor() | theirs.rook)));
        tell(self.pawn_pushes());
        tell(self.pawn_files());
        tell(self.pawn_ranks());
        tell(self.passers());
        tell(self.path_of(leader));
        tell(self.race_of(leader));
        tell(self.king_walk());
    }

    #[inline(always)]
    fn material(&self) -> Answer<S> {
        let men = &self.us.men;
        let pieces =
            men.minor().count_ones() + (men.rook.count_ones() << 1) + (men.queen.count_ones() << 2);
        jointly([count(8, men.pawn), up_to(12, pieces)])
    }

    #[inline(always)]
    fn checks(&self) -> Answer<S> {
        let [knight, bishop, rook, queen] = self.safe_checks;
        jointly([any(knight), any(bishop), any(rook), any(queen), count(3, self.flights)])
    }

    /// Checks from beside the king, and on the back rank.
    #[inline(always)]
    fn mating_threats(&self) -> Answer<S> {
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
    fn king_attackers(&self) -> Answer<S> {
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

    /// A knight's forks, and a slider's checks that also attack a loose piece.
    #[inline(always)]
    fn forks(&self) -> Answer<S> {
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

    /// Their pinned men, and our pieces that could uncover an attack.
    #[inline(always)]
    fn pins(&self) -> Answer<S> {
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

    #[inline(always)]
    fn hanging_men(&self) -> Answer<S> {
        jointly([
            count(3, self.hanging),
            count(3, self.them.men.pawn & self.us.once & !self.them.once),
            count(2, self.loose),
        ])
    }

    #[inline(always)]
    fn winning_captures(&self) -> Answer<S> {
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
    fn trades(&self) -> Answer<S> {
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
    fn sole_defenders(&self) -> Answer<S> {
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

    /// For the `men` of one role. One that is attacked and has no move is trapped.
    #[inline(always)]
    fn mobility(&self, men: Sets<S>, reach: Sets<S>) -> Answer<S> {
        jointly([count(2, men), any(men & self.them.once), count(15, reach & self.playable)])
    }

    /// The pawn moves that lose nothing, and what they would attack.
    #[inline(always)]
    fn pawn_pushes(&self) -> Answer<S> {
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
    fn pawn_files(&self) -> Answer<S> {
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
    fn pawn_ranks(&self) -> Answer<S> {
        let pawns = self.us.men.pawn;
        let candidates = pawns & !self.their_span & !self.passed_pawns;
        jointly([furthest_rank(pawns), furthest_rank(candidates)])
    }

    #[inline(always)]
    fn passers(&self) -> Answer<S> {
        let (us, passed) = (&self.us, self.passed_pawns);
        let steps = passed << 8 & !self.occupied;
        jointly([
            furthest_rank(steps & !self.them.once),
            furthest_rank(steps & us.once),
            any(passed & (us.attacks.pawn | beside(passed))),
            any(self.them.men.piece()),
        ])
    }

    /// What is in the way of a passed `pawn`, if there is one.
    #[inline(always)]
    fn path_of(&self, pawn: Sets<S>) -> Answer<S> {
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
    fn race_of(&self, pawn: Sets<S>) -> Answer<S> {
        let (stop, absent) = (pawn << 8, pawn.simd_eq(0));
        jointly([
            furthest_rank(pawn),
            distance(5, absent.select(stop, self.us.men.king), stop),
            distance(5, absent.select(stop, self.them.men.king), stop),
        ])
    }

    /// How much of their half, and how many of their pawns, our king could reach in three moves.
    #[inline(always)]
    fn king_walk(&self) -> Answer<S> {
        let Self { us, them, .. } = self;
        let open = !(us.men.pawn | them.attacks.pawn | them.attacks.king);
        let first_steps = us.attacks.king & !them.once & !us.men.pawn;
        let reach = around(around(first_steps) & open) & open;
        jointly([count(11, reach & Bitboard::NORTH.0), count(3, reach & them.men.pawn)])
    }
}
