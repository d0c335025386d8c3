//! Ranking the moves of a position that is in the tables.
//!
//! Keeping to won positions is not enough to win: the game must also move on before the fifty-move
//! counter runs out or a position comes round for the third time.

use std::cmp::Reverse;

use shakmaty::{Chess, Position};

use super::Wdl;
use super::probe::Tablebase;
use super::rounding::{GoesOn, PhaseMeter};
use crate::board::{Board, Move, Repetitions};
use crate::cpu::SCALAR;

/// The fifty-move counter at which a game is drawn.
const COUNTER_LIMIT: u32 = 100;
/// Wins whose phase ends by this count rank alike, and the search picks the one that looks natural.
const UNHURRIED_WIN: u32 = 80;
/// Losses whose phase ends by this count rank alike: the rule is too far off to play for.
const HOPELESS_LOSS: u32 = 50;
/// The gap in rank between two outcomes, which is more than any phase is long.
const OUTCOME_STEP: i32 = 1 << 20;

/// What the tables say of a position's moves.
#[derive(Clone, Debug)]
pub struct RootRanking {
    /// Every legal move, best first.
    pub moves: Vec<RankedMove>,
    /// Whether the ranks alone make sure of progress, so that the tree needs no probes.
    pub has_dtz: bool,
}

/// What the tables say of one move.
#[derive(Clone, Copy, Debug)]
pub struct RankedMove {
    /// The move.
    pub mv: Move,
    /// Higher is better; the search chooses among equals.
    pub rank: i32,
    /// The result for the mover, given the counter and the repetitions so far. If the move's table
    /// is missing this is `None`, and the move shares the top rank.
    pub outcome: Option<Wdl>,
}

/// A move, the position after it, and its result if the counter did not matter.
struct Successor {
    mv: Move,
    after: Chess,
    wdl: Option<Wdl>,
}

impl Tablebase {
    /// Ranks every legal move, or gives `None` if the tables know nothing of `board`.
    /// `earlier_keys` are those of the game's positions before it, oldest first.
    /// When one ply decides the game, it is settled only while the caller `goes_on`.
    pub fn rank_root(
        &self,
        board: &Board,
        earlier_keys: &[u64],
        fifty_move_rule: bool,
        goes_on: GoesOn,
    ) -> Option<RootRanking> {
        if board.occupied().count() > self.max_pieces() || board.castling_rooks().any() {
            return None;
        }
        let repetitions = Repetitions::new(board, earlier_keys);
        let successors = board.legal_moves(SCALAR).into_iter();
        let successors: Vec<_> =
            successors.map(|mv| self.successor(board, mv, &repetitions)).collect::<Option<_>>()?;

        let with_dtz =
            self.rank_by_dtz(&successors, board.halfmove_clock(), repetitions.any(), goes_on);
        let has_dtz = with_dtz.is_some();
        let mut moves = with_dtz.or_else(|| rank_by_wdl(&successors))?;
        moves.sort_by_key(|ranked| Reverse(ranked.rank));
        if !fifty_move_rule {
            moves.iter_mut().for_each(|ranked| ranked.outcome = ranked.outcome.map(without_rule));
        }
        Some(RootRanking { moves, has_dtz })
    }

    fn successor(&self, board: &Board, mv: Move, repetitions: &Repetitions) -> Option<Successor> {
        let next = board.play(SCALAR, mv);
        let after = next.to_position()?;
        let wdl = if after.is_checkmate() {
            Some(Wdl::Win)
        } else if after.is_game_over() || repetitions.is_third(&next) {
            Some(Wdl::Draw)
        } else {
            let at_best = if repetitions.offers_third(&next) { Wdl::Draw } else { Wdl::Win };
            self.wdl(&after).map(|reply| at_best.min(-reply))
        };
        Some(Successor { mv, after, wdl })
    }

    /// Gives `None` unless the tables know everything about every move.
    fn rank_by_dtz(
        &self,
        successors: &[Successor],
        counter: u32,
        has_repeated: bool,
        goes_on: GoesOn,
    ) -> Option<Vec<RankedMove>> {
        // A repetition shows that the search is going in circles.
        let unhurried = if has_repeated { 0 } else { UNHURRIED_WIN };
        let rank_all = |goes_on: GoesOn| -> Option<Vec<_>> {
            let mut meter = PhaseMeter::new(self, goes_on);
            successors.iter().map(|it| it.rank(counter, unhurried, &mut meter)).collect()
        };
        let mut ranked = rank_all(&|_| false)?;
        let &(_, phase_end) = ranked.iter().max_by_key(|(ranked, _)| ranked.rank)?;
        if (COUNTER_LIMIT..=COUNTER_LIMIT + 1).contains(&phase_end) {
            ranked = rank_all(goes_on)?;
        }
        Some(ranked.into_iter().map(|(ranked, _)| ranked).collect())
    }
}

impl Successor {
    /// The move's rank, and the count at which its phase will end.
    fn rank(
        &self,
        counter: u32,
        unhurried: u32,
        meter: &mut PhaseMeter,
    ) -> Option<(RankedMove, u32)> {
        let (outcome, phase_end) = self.play_out(counter, meter)?;
        let preference = match outcome {
            Wdl::Win | Wdl::CursedWin => -(phase_end.max(unhurried) as i32),
            Wdl::Draw => 0,
            Wdl::Loss | Wdl::BlessedLoss => phase_end.max(HOPELESS_LOSS) as i32,
        };
        let rank = rank_of(outcome) + preference;
        Some((RankedMove { mv: self.mv, rank, outcome: Some(outcome) }, phase_end))
    }

    /// The result with the counter allowed for, and the count at which the phase will end.
    fn play_out(&self, counter: u32, meter: &mut PhaseMeter) -> Option<(Wdl, u32)> {
        let wdl = self.wdl?;
        let counter = counter + 1;
        if wdl == Wdl::Draw || self.after.halfmoves() == 0 || self.after.is_checkmate() {
            return Some((wdl, counter));
        }
        let phase_end =
            counter + meter.length(&self.after, COUNTER_LIMIT.saturating_sub(counter))?;
        let outcome = match wdl {
            Wdl::Win if phase_end > COUNTER_LIMIT => Wdl::CursedWin,
            Wdl::Loss if phase_end > COUNTER_LIMIT => Wdl::BlessedLoss,
            _ => wdl,
        };
        Some((outcome, phase_end))
    }
}

/// The fallback for a partial set. A move into a missing table must stay open to the search:
/// it may be the promotion without which a won pawn ending is never won.
fn rank_by_wdl(successors: &[Successor]) -> Option<Vec<RankedMove>> {
    let best = successors.iter().filter_map(|successor| successor.wdl).max()?;
    let rank = |&Successor { mv, wdl, .. }: &Successor| RankedMove {
        mv,
        rank: rank_of(wdl.unwrap_or(best)),
        outcome: wdl,
    };
    Some(successors.iter().map(rank).collect())
}

fn rank_of(outcome: Wdl) -> i32 {
    i32::from(outcome) * OUTCOME_STEP
}

fn without_rule(outcome: Wdl) -> Wdl {
    match outcome {
        Wdl::CursedWin => Wdl::Win,
        Wdl::BlessedLoss => Wdl::Loss,
        _ => outcome,
    }
}
