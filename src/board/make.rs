//! What a move does to a [`Layout`].

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use shakmaty::{Bitboard, Color, Role, Square};

use super::layout::{color_set, role_set};
use super::moves::kind;
use super::{Layout, Move, attacks};
use crate::cpu::Cpu;

impl Layout {
    /// The layout after `mv`, which must be legal.
    #[inline(always)]
    pub(super) fn after(&self, cpu: impl Cpu, mv: Move) -> Self {
        let mut next = *self;
        self.make_on(cpu, mv, &mut next);
        next
    }

    /// Makes `mv` on `next`, a copy of this layout. Copying a layout that has only just been
    /// changed would stall the processor, so the search changes it where it is to stay.
    #[inline(always)]
    pub(super) fn make_on(&self, cpu: impl Cpu, mv: Move, next: &mut Self) {
        let (us, from, to) = (self.turn, mv.from(), mv.to());
        let irreversible = mv.is_capture() | self.by_role(Role::Pawn).contains(from);
        (next.turn, next.ep_square) = (!us, None);
        next.halfmove_clock = self.halfmove_clock.saturating_add(1) * u16::from(!irreversible);
        next.sets = carried(cpu, &self.sets, from, to);
        if mv.is_special() {
            next.finish_special(mv);
        }
        if self.castling_rooks.any() {
            let king_moves = self.by_role(Role::King).contains(from);
            let left = if king_moves { Bitboard::from(us.backrank()) } else { from.into() };
            next.castling_rooks &= !(left | to);
        }
        next.find_checks_and_pins();
        if mv.kind() == kind::DOUBLE_STEP {
            next.offer_en_passant(cpu, to.xor(Square::A2));
        }
    }

    /// Gives the move to the other side.
    #[inline(always)]
    pub(super) fn hand_over(&mut self) {
        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
        (self.turn, self.ep_square) = (!self.turn, None);
        self.find_checks_and_pins();
    }

    /// Castling, en passant and promotion, once the mover has been carried to its target.
    #[inline(always)]
    fn finish_special(&mut self, mv: Move) {
        let (mover, to) = (!self.turn, mv.to());
        if let Some(role) = mv.promotion() {
            self.toggle(mover, Role::Pawn, to);
            self.toggle(mover, role, to);
        } else if mv.is_en_passant() {
            self.toggle(!mover, Role::Pawn, mv.victim_square());
        } else {
            let (king_to, rook_to) = mv.castling_targets(mover);
            self.toggle(mover, Role::King, to);
            self.toggle(mover, Role::King, king_to);
            self.toggle(mover, Role::Rook, rook_to);
        }
    }

    #[inline(always)]
    pub(super) fn toggle(&mut self, color: Color, role: Role, square: Square) {
        self.sets[role_set(role)] ^= 1 << square as u32;
        self.sets[color_set(color)] ^= 1 << square as u32;
    }

    #[inline(always)]
    pub(super) fn find_checks_and_pins(&mut self) {
        let (us, king) = (self.turn, self.king(self.turn));
        let (theirs, occupied) = (self.by_color(!us), self.occupied());
        let leapers = (attacks::knight(king) & self.by_role(Role::Knight))
            | (attacks::pawn(us, king) & self.by_role(Role::Pawn));
        let aligned = (attacks::straight_rays(king) & self.straight_sliders())
            | (attacks::diagonal_rays(king) & self.diagonal_sliders());

        let (mut checkers, mut shields) = (leapers & theirs, Bitboard::EMPTY);
        for slider in aligned & theirs {
            let blockers = attacks::between(king, slider) & occupied;
            checkers |= Bitboard(u64::from(blockers.is_empty()) << slider as u32);
            shields |= if blockers.more_than_one() { Bitboard::EMPTY } else { blockers };
        }
        self.checkers = checkers;
        self.pinned = shields & !theirs;
    }

    #[inline(always)]
    pub(super) fn offer_en_passant(&mut self, cpu: impl Cpu, square: Square) {
        if self.en_passant_capturers(cpu, self.turn, square).any() {
            self.ep_square = Some(square);
        }
    }

    /// Two pawns leave one rank at once, which no pin describes, so each capture is tried out.
    #[inline(always)]
    pub(super) fn en_passant_capturers(&self, cpu: impl Cpu, us: Color, to: Square) -> Bitboard {
        let victim = to.xor(Square::A2);
        let mut capturers = Bitboard::EMPTY;
        for from in attacks::pawn(!us, to) & self.pieces(us, Role::Pawn) {
            let occupied = self.occupied() ^ from ^ victim ^ to;
            let attackers = self.attackers(cpu, self.king(us), occupied);
            capturers.set(from, attackers.is_disjoint(self.by_color(!us) ^ victim));
        }
        capturers
    }
}

/// Every set loses both squares, and those that held `from` gain `to`. So neither the mover's role
/// nor the victim's need be known.
#[inline(always)]
fn carried(cpu: impl Cpu, sets: &[u64; 8], from: Square, to: Square) -> [u64; 8] {
    let sets = u64x8::load_array_ref(cpu.simd(), sets);
    let kept = sets & !(Bitboard::from(from) | to).0;
    (kept | (sets >> from as u32 & 1) << to as u32).to_array()
}
