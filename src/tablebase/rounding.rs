//! Most DTZ tables count whole moves, so a phase may last one ply longer than they say. When the
//! fifty-move counter has exactly that many plies left, the one ply decides the game.

use std::collections::HashMap;

use shakmaty::zobrist::Zobrist64;
use shakmaty::{Chess, Color, EnPassantMode, Position};

use super::Wdl;
use super::probe::Tablebase;

/// The most positions that one meter examines: some seconds' work.
const MAX_POSITIONS: usize = 200_000;

/// Measures phases exactly, by following every line that the tables leave in doubt.
pub struct PhaseMeter<'a> {
    tablebase: &'a Tablebase,
    has_time: &'a dyn Fn() -> bool,
    settled: HashMap<(Zobrist64, u32), bool>,
}

impl<'a> PhaseMeter<'a> {
    /// A meter that follows lines while it `has_time`, and after that goes by parity.
    pub fn new(tablebase: &'a Tablebase, has_time: &'a dyn Fn() -> bool) -> Self {
        PhaseMeter { tablebase, has_time, settled: HashMap::new() }
    }

    /// The plies that the phase lasts in a decided position. The figure may be one too low, but
    /// not so as to be on the wrong side of `limit`.
    pub fn length(&mut self, position: &Chess, limit: u32) -> Option<u32> {
        let dtz = self.tablebase.dtz(position)?;
        let plies = dtz.ignore_rounding().0.unsigned_abs();
        // The prober marks the very shortest phases as precise even when they are not.
        if plies != limit || (dtz.precise().is_some() && plies > 2) {
            return Some(plies);
        }
        // A phase nearly always ends on the winner's move, and a long one all the more so.
        let by_parity = dtz.is_positive() == (plies % 2 == 1);
        let winner = position.turn() ^ dtz.is_negative();
        let in_time = if loser_may_end_phase(position, winner) {
            self.ends_within(position, plies).unwrap_or(by_parity)
        } else {
            by_parity
        };
        Some(plies + u32::from(!in_time))
    }

    /// Whether the winner can end the phase within `limit` plies; `None` if it takes too long.
    fn ends_within(&mut self, position: &Chess, limit: u32) -> Option<bool> {
        if limit == 0 || position.is_checkmate() {
            return Some(position.is_checkmate());
        }
        let key = (position.zobrist_hash(EnPassantMode::Legal), limit);
        if let Some(&answer) = self.settled.get(&key) {
            return Some(answer);
        }
        if self.settled.len() >= MAX_POSITIONS || !(self.has_time)() {
            return None;
        }
        let dtz = self.tablebase.dtz(position)?.ignore_rounding().0;
        let answer = match dtz.unsigned_abs() {
            plies if plies != limit => plies < limit,
            _ if dtz > 0 => self.some_win_is_in_time(position, limit)?,
            _ => self.every_defence_is_in_time(position, limit)?,
        };
        self.settled.insert(key, answer);
        Some(answer)
    }

    fn some_win_is_in_time(&mut self, position: &Chess, limit: u32) -> Option<bool> {
        for after in successors(position) {
            let wins = self.tablebase.wdl(&after)? == Wdl::Loss;
            if wins && (after.halfmoves() == 0 || self.ends_within(&after, limit - 1)?) {
                return Some(true);
            }
        }
        Some(false)
    }

    fn every_defence_is_in_time(&mut self, position: &Chess, limit: u32) -> Option<bool> {
        for after in successors(position) {
            if after.halfmoves() > 0 && !self.ends_within(&after, limit - 1)? {
                return Some(false);
            }
        }
        Some(true)
    }
}

/// Whether the loser could move a pawn, or capture and still be lost.
fn loser_may_end_phase(position: &Chess, winner: Color) -> bool {
    let board = position.board();
    let army = board.by_color(winner) & !board.kings();
    let two_minors_alone = army.count() == 2
        && army.is_subset(board.knights() | board.bishops())
        && board.by_color(!winner).count() == 1;
    (board.pawns() & board.by_color(!winner)).any() || (army.more_than_one() && !two_minors_alone)
}

fn successors(position: &Chess) -> impl Iterator<Item = Chess> {
    position.legal_moves().into_iter().map(|legal| {
        let mut after = position.clone();
        after.play_unchecked(legal);
        after
    })
}
