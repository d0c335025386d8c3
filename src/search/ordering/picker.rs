//! Hands out a node's moves best first, and generates each kind only when it is reached.

use shakmaty::{Bitboard, Role, Square};

use super::history::{Capture, FromTo, Histories, PieceTo, Recent};
use super::ranking::Ranking;
use crate::board::{Board, Move, MoveList, Threats, exchange_value};
use crate::cpu::{Cpu, enter};
use crate::search::tunables::Tunables;

/// What each dearer kind of piece loses in merit when it captures out of check.
const EVASION_STEP: i32 = 4000;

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
    pub killer: Move,
}

impl Guide<'_> {
    #[inline(always)]
    fn capture_history(&self, mv: Move) -> i32 {
        self.histories.capture(Capture::of(self.board, mv))
    }
}

/// The picker's working space, apart so that a picker is cheap to make.
pub struct MoveBuffer {
    ranking: Ranking,
    /// The losing captures and underpromotions, which come last.
    put_off: MoveList,
}

impl MoveBuffer {
    #[inline(always)]
    pub fn new() -> Self {
        Self { ranking: Ranking::new(), put_off: MoveList::new() }
    }
}

pub struct MovePicker<'a> {
    stage: Stage,
    tt_move: Move,
    moves: &'a mut MoveBuffer,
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
        Self { stage, tt_move, moves, next_bad: 0, skip_quiets: false, least_gain: None }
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

    /// Whether only the captures that were put off, and underpromotions, are left.
    #[inline(always)]
    pub fn is_at_bad_captures(&self) -> bool {
        self.stage == Stage::BadNoisy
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
            while let Some(mv) = self.take_best(cpu) {
                if self.is_good(cpu, guide, mv) {
                    return Some(mv);
                }
                self.moves.put_off.push(mv);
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
                && let Some(mv) = self.take_best(cpu)
            {
                return Some(mv);
            }
            self.stage = Stage::BadNoisy;
        }
        let bad = *self.moves.put_off.get(self.next_bad)?;
        self.next_bad += 1;
        Some(bad)
    }

    #[inline(always)]
    fn list_noisy(&mut self, cpu: impl Cpu, guide: &Guide) {
        enter!(cpu, {
            let board = guide.board;
            board.list_noisy(cpu, self.moves.ranking.restart());
            self.moves.ranking.rank(
                #[inline(always)]
                |mv| {
                    let gain = board.immediate_gain(mv) * guide.tune.order_victim();
                    // Against a check all take the same piece, and the cheapest risks least.
                    let risk = if board.in_check() {
                        board.mover(mv).role() as i32 * EVASION_STEP
                    } else {
                        0
                    };
                    gain - risk + guide.capture_history(mv) / 2
                },
            );
        })
    }

    #[inline(always)]
    fn list_quiets(&mut self, cpu: impl Cpu, guide: &Guide) {
        enter!(cpu, {
            let Guide { board, threats, histories, recent, tune, killer } = *guide;
            let (order, attacked) = (histories.quiet_order(board, recent), threats.all);
            order.prefetch(board);
            board.list_quiet(cpu, attacked, self.moves.ranking.restart());
            // Looked up by the piece, as a branch on its role could not be foreseen.
            let mut by_role = [(Bitboard::EMPTY, 0, Bitboard::EMPTY); 6];
            for role in Role::ALL {
                by_role[role as usize - 1] = (
                    threats.by_cheaper_than(role),
                    exchange_value(role) * tune.order_threat(),
                    board.checking_squares(cpu, role) & !attacked,
                );
            }
            let on = |squares: Bitboard, square: Square| (squares.0 >> square as u32 & 1) as i32;
            self.moves.ranking.rank(
                #[inline(always)]
                |mv| {
                    let (danger, stake, safe_checks) = by_role[board.mover(mv).role() as usize - 1];
                    order.merit(FromTo::of(board, mv, attacked), PieceTo::of(board, mv))
                        + (on(danger, mv.from()) - on(danger, mv.to())) * stake
                        + on(safe_checks, mv.to()) * tune.order_check()
                        + i32::from(mv == killer) * tune.order_killer()
                },
            );
        })
    }

    #[inline(always)]
    fn is_good(&self, cpu: impl Cpu, guide: &Guide, mv: Move) -> bool {
        // A capture that has worked before may cost a little.
        let credit = || guide.capture_history(mv) * guide.tune.good_capture_history() / 2048;
        let least_gain =
            self.least_gain.unwrap_or_else(|| -credit() - guide.tune.good_capture_base());
        matches!(mv.promotion(), None | Some(Role::Queen))
            && guide.board.see_at_least(cpu, mv, least_gain)
    }

    #[inline(always)]
    fn take_best(&mut self, cpu: impl Cpu) -> Option<Move> {
        loop {
            let mv = self.moves.ranking.take_best(cpu)?;
            if mv != self.tt_move {
                return Some(mv);
            }
        }
    }
}
