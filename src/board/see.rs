//! Static exchange evaluation (SEE): what a move wins once both sides have taken back.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use shakmaty::{Bitboard, Color, Role};

use super::{Board, Move, attacks};
use crate::cpu::{Cpu, enter};

/// What a piece counts for in an exchange.
#[inline(always)]
pub const fn exchange_value(role: Role) -> i32 {
    static VALUES: [i32; 6] = [100, 360, 360, 580, 1100, 0];
    VALUES[role as usize - 1]
}

impl Board {
    /// What all of one side's pieces and pawns count for.
    #[inline(always)]
    pub fn material(&self, side: Color) -> i32 {
        Role::ALL
            .into_iter()
            .map(|role| self.pieces(side, role).count() as i32 * exchange_value(role))
            .sum()
    }

    /// Both sides' material, counted as players do: 78 at the start.
    #[inline(always)]
    pub(crate) fn material_points(&self) -> i32 {
        let count = |men: Bitboard| men.count() as i32;
        count(self.by_role(Role::Pawn))
            + 3 * count(self.by_role(Role::Knight) | self.by_role(Role::Bishop))
            + 5 * count(self.by_role(Role::Rook))
            + 9 * count(self.by_role(Role::Queen))
    }

    /// By how much one side's material exceeds the other's.
    #[inline(always)]
    pub fn material_lead(&self, side: Color) -> i32 {
        self.material(side) - self.material(!side)
    }

    /// The material that `mv` gains before any reply.
    #[inline(always)]
    pub fn immediate_gain(&self, mv: Move) -> i32 {
        let promoted = |role| exchange_value(role) - exchange_value(Role::Pawn);
        self.victim(mv).map_or(0, exchange_value) + mv.promotion().map_or(0, promoted)
    }

    /// Whether the exchange that `mv` starts gains at least `threshold`. Pins are ignored.
    #[inline(always)]
    pub fn see_at_least(&self, cpu: impl Cpu, mv: Move, threshold: i32) -> bool {
        let mut balance = self.immediate_gain(mv) - threshold;
        if balance < 0 || mv.is_castle() {
            return balance >= 0;
        }
        balance -= exchange_value(mv.promotion().unwrap_or(self.mover(mv).role()));
        balance >= 0 || enter!(cpu, { self.survives_recaptures(cpu, mv, balance) })
    }

    /// Each side takes back with its cheapest piece. `balance` is the mover's, had it lost its own.
    #[inline(always)]
    fn survives_recaptures(&self, cpu: impl Cpu, mv: Move, mut balance: i32) -> bool {
        let to = mv.to();
        let mut occupied = self.occupied().without(mv.from()).without(mv.victim_square());
        let mut attackers = self.attackers(cpu, to, occupied) & occupied;
        // The side that loses the exchange unless it captures again.
        let mut behind = !self.turn;
        loop {
            let candidates = attackers & self.by_color(behind);
            if candidates.is_empty() {
                break;
            }
            let role = self.cheapest_of(cpu, candidates);
            if role == Role::King && attackers.intersects(self.by_color(!behind)) {
                break;
            }
            behind = !behind;
            balance = -balance - 1 - exchange_value(role);
            if balance >= 0 {
                break;
            }
            occupied ^= (candidates & self.by_role(role)).isolate_first();
            attackers |= (attacks::bishop(cpu, to, occupied) & self.diagonal_sliders())
                | (attacks::rook(cpu, to, occupied) & self.straight_sliders());
            attackers &= occupied;
        }
        behind != self.turn
    }

    /// Asks all roles at once, as the processor could not foresee where a loop over them ends.
    #[inline(always)]
    fn cheapest_of(&self, cpu: impl Cpu, men: Bitboard) -> Role {
        let sets = u64x8::load_array_ref(cpu.simd(), &self.sets);
        let absent = (sets & men.0).simd_eq(0).to_bitmask();
        Role::ALL[(absent.trailing_ones() as usize).min(5)]
    }
}
