//! The sets of squares that the relation network's questions are about.

use fearless_simd::prelude::*;

use super::attack_map::{AttackMap, ByRole, Targets};
use super::sets::{Sets, behind, beside, leap, slide, stack, unstack};
use crate::board::Board;

/// What each side could do to the other. "We" are White in one lane, and Black in the other.
pub struct EvalInfo<S: Simd> {
    pub us: AttackMap<S>,
    pub them: AttackMap<S>,
    pub targets: Targets<S>,
    pub occupied: Sets<S>,
    /// Where our pieces could go: no pawn attacks there, and what else does is answered.
    pub playable: Sets<S>,
    /// Where our knights, bishops, rooks and queens could give check without being lost.
    pub safe_checks: [Sets<S>; 4],
    /// Where their king could go.
    pub flights: Sets<S>,
    /// Their pieces that nothing defends.
    pub loose: Sets<S>,
    pub loose_pawns: Sets<S>,
    /// Their pieces that a cheaper man attacks.
    pub outvalued: Sets<S>,
    /// Those, and the loose ones that we attack.
    pub hanging: Sets<S>,
    /// What their hanging pieces attack.
    pub hanging_reach: Sets<S>,
    pub to_loose: Approaches<S>,
    pub to_loose_pawns: Approaches<S>,
    /// From where a bishop would attack a rook of theirs.
    pub to_rooks: Sets<S>,
    /// The squares that their pawns have yet to cross.
    pub their_span: Sets<S>,
    pub passed_pawns: Sets<S>,
}

/// From where some men could be attacked.
#[derive(Clone, Copy)]
pub struct Approaches<S: Simd> {
    pub diagonal: Sets<S>,
    pub straight: Sets<S>,
    pub leap: Sets<S>,
}

impl<S: Simd> EvalInfo<S> {
    #[inline(always)]
    pub fn new(simd: S, board: &Board) -> Self {
        let (us, targets) = AttackMap::with_targets(simd, board);
        let them = us.opposite();
        let (theirs, occupied) = (&them.men, us.all | them.all);
        // A king or queen does not take what is defended.
        let barely_held = !them.twice & (them.attacks.king | them.attacks.queen);
        let safe = !us.all & (!them.once | us.twice & barely_held);
        let (loose, loose_pawns) = (theirs.piece() & !them.once, theirs.pawn & !them.once);
        let outvalued = outvalued(theirs, &us.attacks);
        let hanging = outvalued | loose & us.once;

        // Moves are reversible, so a man is attacked from where it could go as the attacker.
        let empty = stack([!occupied]);
        let origins =
            stack([loose, loose_pawns, hanging & (theirs.bishop | theirs.queen), theirs.rook]);
        let diagonal: [_; 4] =
            unstack(slide::<7, S, _>(origins, empty) | slide::<9, S, _>(origins, empty));
        let origins = stack([loose, loose_pawns, hanging & theirs.major()]);
        let straight: [_; 3] =
            unstack(slide::<1, S, _>(origins, empty) | slide::<8, S, _>(origins, empty));
        let leaps: [_; 3] = unstack(leap(stack([loose, loose_pawns, hanging & theirs.knight])).0);
        let to = |at: usize| Approaches {
            diagonal: diagonal[at],
            straight: straight[at],
            leap: leaps[at],
        };

        let their_span = behind(theirs.pawn);
        Self {
            us,
            them,
            targets,
            occupied,
            playable: !us.all & !them.attacks.pawn & (!them.once | us.twice),
            safe_checks: [
                safe & us.attacks.knight & targets.knight_checks,
                safe & us.attacks.bishop & targets.bishop_checks,
                safe & us.attacks.rook & targets.rook_checks,
                safe & us.attacks.queen & (targets.bishop_checks | targets.rook_checks),
            ],
            flights: them.attacks.king & !them.all & !us.once,
            loose,
            loose_pawns,
            outvalued,
            hanging,
            hanging_reach: diagonal[2] | straight[2] | leaps[2],
            to_loose: to(0),
            to_loose_pawns: to(1),
            to_rooks: diagonal[3],
            their_span,
            passed_pawns: us.men.pawn & !(their_span | beside(their_span)),
        }
    }
}

#[inline(always)]
fn outvalued<S: Simd>(men: &ByRole<S>, attacks: &ByRole<S>) -> Sets<S> {
    let below_rook = attacks.pawn | attacks.minor();
    men.minor() & attacks.pawn | men.rook & below_rook | men.queen & (below_rook | attacks.rook)
}
