//! Static exchange evaluation (SEE): what a move wins once both sides have taken back.

use shakmaty::Role;

use super::{Board, Move, attacks};
use crate::cpu::{Cpu, enter};

/// What a piece counts for in an exchange.
#[inline(always)]
pub const fn exchange_value(role: Role) -> i32 {
    [100, 360, 360, 580, 1100, 0][role as usize - 1]
}

impl Board {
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
            let cheapest =
                Role::ALL.into_iter().find(|&role| candidates.intersects(self.by_role(role)));
            let role = cheapest.unwrap_or(Role::King);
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
}
