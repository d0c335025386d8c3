//! The questions about our pieces: how many there are, how free, and how well supported.

use fearless_simd::prelude::*;

use super::answer::{Answer, any, count, jointly, up_to};
use super::eval_info::EvalInfo;
use super::sets::Sets;

impl<S: Simd> EvalInfo<S> {
    #[inline(always)]
    pub fn material(&self) -> Answer<S> {
        let men = &self.us.men;
        let pieces =
            men.minor().count_ones() + (men.rook.count_ones() << 1) + (men.queen.count_ones() << 2);
        jointly([count(8, men.pawn), up_to(12, pieces)])
    }

    /// For the `men` of one role. One that is attacked and has no move is trapped.
    #[inline(always)]
    pub fn mobility(&self, men: Sets<S>, reach: Sets<S>) -> Answer<S> {
        jointly([count(2, men), any(men & self.them.once), count(15, reach & self.playable)])
    }

    /// Batteries, and who defends our pieces.
    #[inline(always)]
    pub fn support(&self) -> Answer<S> {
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
}
