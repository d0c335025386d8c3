//! Hands out a node's moves best first, and generates each kind only when it is reached.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Role};

use super::history::{FromTo, Histories, PieceTo, Recent};
use crate::board::{Board, MAX_MOVES, Move, Threats, exchange_value};
use crate::cpu::{Cpu, enter};
use crate::search::tunables::Tunables;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    ListNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

/// What the order depends on.
pub struct Guide<'a> {
    pub board: &'a Board,
    pub threats: &'a Threats,
    pub histories: &'a Histories,
    pub recent: &'a Recent,
    pub tune: &'a Tunables,
}

/// A merit in the high half and a move in the low, so that the greatest number is the best move.
type Ranked = i32;

/// The picker's working space, apart so that a picker is cheap to make.
pub type MoveBuffer = ArrayVec<Ranked, MAX_MOVES>;

pub struct MovePicker<'a> {
    stage: Stage,
    tt_move: Move,
    /// The losing captures that were put off, and after them the moves not yet handed out.
    moves: &'a mut MoveBuffer,
    put_off: usize,
    next_bad: usize,
    skip_quiets: bool,
    /// When set, only noisy moves that gain this much are wanted.
    least_gain: Option<i32>,
}

impl<'a> MovePicker<'a> {
    /// For all moves. `tt_move` need not be legal.
    #[inline(always)]
    pub fn new(moves: &'a mut MoveBuffer, tt_move: Move) -> Self {
        let stage = Stage::TtMove;
        Self {
            stage,
            tt_move,
            moves,
            put_off: 0,
            next_bad: 0,
            skip_quiets: false,
            least_gain: None,
        }
    }

    /// For the captures and promotions whose exchange gains at least `least_gain`.
    #[inline(always)]
    pub fn noisy(moves: &'a mut MoveBuffer, tt_move: Move, least_gain: i32) -> Self {
        let tt_move = if tt_move.is_noisy() { tt_move } else { Move::NONE };
        Self { skip_quiets: true, least_gain: Some(least_gain), ..Self::new(moves, tt_move) }
    }

    /// Hands out no more quiet moves.
    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        self.skip_quiets = true;
    }

    /// The next move, always a legal one.
    #[inline(always)]
    pub fn next(&mut self, cpu: impl Cpu, guide: &Guide) -> Option<Move> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::ListNoisy;
            if self.tt_move.is_some() && guide.board.is_legal(cpu, self.tt_move) {
                return Some(self.tt_move);
            }
        }
        if self.stage == Stage::ListNoisy {
            self.stage = Stage::GoodNoisy;
            self.list_noisy(cpu, guide);
        }
        if self.stage == Stage::GoodNoisy {
            while let Some(mv) = self.take_best() {
                if self.is_good(cpu, guide, mv) {
                    return Some(mv);
                }
                self.put_off(mv);
            }
            if self.least_gain.is_some() {
                return None;
            }
            self.stage = Stage::Quiet;
            if !self.skip_quiets {
                self.list_quiets(cpu, guide);
            }
        }
        if self.stage == Stage::Quiet {
            if !self.skip_quiets
                && let Some(mv) = self.take_best()
            {
                return Some(mv);
            }
            self.stage = Stage::BadNoisy;
        }
        let bad = *self.moves[..self.put_off].get(self.next_bad)?;
        self.next_bad += 1;
        Some(Move::from_bits(bad as u16))
    }

    #[inline(always)]
    fn list_noisy(&mut self, cpu: impl Cpu, guide: &Guide) {
        enter!(cpu, {
            let board = guide.board;
            board.for_each_noisy(cpu, |mv| self.moves.push(mv.bits().into()));
            for ranked in self.moves.iter_mut() {
                let mv = Move::from_bits(*ranked as u16);
                let gain = board.immediate_gain(mv) * guide.tune.order_victim();
                *ranked = rank(mv, gain + guide.histories.noisy(board, mv) / 2);
            }
        })
    }

    #[inline(always)]
    fn list_quiets(&mut self, cpu: impl Cpu, guide: &Guide) {
        enter!(cpu, {
            let Guide { board, threats, histories, recent, tune } = *guide;
            board.for_each_quiet(cpu, |mv| self.moves.push(mv.bits().into()));
            let mut safe_checks = [Bitboard::EMPTY; 7];
            for role in Role::ALL {
                safe_checks[role as usize] = board.checking_squares(cpu, role) & !threats.all;
            }
            for ranked in &mut self.moves[self.put_off..] {
                let mv = Move::from_bits(*ranked as u16);
                let (role, from_to) = (board.mover(mv).role(), FromTo::of(board, mv, threats.all));
                let danger = threats.by_cheaper_than(role);
                let escapes =
                    i32::from(danger.contains(mv.from())) - i32::from(danger.contains(mv.to()));
                let merit = histories.quiet_order(board, from_to, PieceTo::of(board, mv), recent)
                    + escapes * exchange_value(role) * tune.order_threat()
                    + i32::from(safe_checks[role as usize].contains(mv.to())) * tune.order_check();
                *ranked = rank(mv, merit);
            }
        })
    }

    #[inline(always)]
    fn is_good(&self, cpu: impl Cpu, guide: &Guide, mv: Move) -> bool {
        // A capture that has worked before may cost a little.
        let allowance =
            || guide.histories.noisy(guide.board, mv) * guide.tune.good_capture_history() / 2048;
        let least_gain = self.least_gain.unwrap_or_else(|| -allowance() - 20);
        matches!(mv.promotion(), None | Some(Role::Queen))
            && guide.board.see_at_least(cpu, mv, least_gain)
    }

    /// Most nodes need only a move or two, so selecting each beats sorting them all.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        loop {
            let waiting = self.moves[self.put_off..].iter().zip(0..);
            let best = waiting.map(|(&ranked, index)| i64::from(ranked) << 16 | index).max()?;
            self.moves.swap_remove(self.put_off + usize::from(best as u16));
            let mv = Move::from_bits((best >> 16) as u16);
            if mv != self.tt_move {
                return Some(mv);
            }
        }
    }

    #[inline(always)]
    fn put_off(&mut self, mv: Move) {
        let last = self.moves.len();
        self.moves.push(mv.bits().into());
        self.moves.swap(self.put_off, last);
        self.put_off += 1;
    }
}

/// Merits stay within plus and minus 2^17, which leaves 16 bits after the shift.
#[inline(always)]
fn rank(mv: Move, merit: i32) -> Ranked {
    (merit >> 2) << 16 | i32::from(mv.bits())
}
