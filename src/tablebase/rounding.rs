//! Most DTZ tables count whole moves, so a phase may last one ply longer than they say. When the
//! fifty-move counter has exactly that many plies left, the one ply decides the game.

use std::collections::HashMap;

use shakmaty::zobrist::Zobrist64;
use shakmaty::{Chess, Color, EnPassantMode, Move, Position};

use super::Wdl;
use super::probe::Tablebase;

/// The most positions that one meter examines: some seconds' work.
const MAX_POSITIONS: usize = 200_000;

/// Whether to go on following lines, given whether a move is proved to get the better result.
pub type GoesOn<'a> = &'a dyn Fn(bool) -> bool;

/// Measures phases exactly, by following every line that the tables leave in doubt.
pub struct PhaseMeter<'a> {
    tablebase: &'a Tablebase,
    goes_on: GoesOn<'a>,
    has_proof: bool,
    settled: HashMap<(Zobrist64, u32), bool>,
    /// The move that last settled a position, by the plies left.
    killers: HashMap<u32, Move>,
}

impl<'a> PhaseMeter<'a> {
    /// A meter that follows lines while it `goes_on`, and after that guesses.
    pub fn new(tablebase: &'a Tablebase, goes_on: GoesOn<'a>) -> Self {
        let (settled, killers) = Default::default();
        PhaseMeter { tablebase, goes_on, has_proof: false, settled, killers }
    }

    /// The plies that the phase lasts in a decided position, which a root move has led to. The
    /// figure may be one too low, but not so as to be on the wrong side of `limit`.
    pub fn length(&mut self, position: &Chess, limit: u32) -> Option<u32> {
        let dtz = self.tablebase.dtz(position)?;
        let plies = dtz.ignore_rounding().0.unsigned_abs();
        // The prober marks the very shortest phases as precise even when they are not.
        if plies != limit || (dtz.precise().is_some() && plies > 2) {
            return Some(plies);
        }
        // A phase nearly always ends on the winner's move, and a long one all the more so.
        let by_parity = dtz.is_positive() == (plies % 2 == 1);
        let root_wins = dtz.is_negative();
        let in_doubt = loser_may_end_phase(position, position.turn() ^ root_wins);
        let proved = if in_doubt { self.ends_within(position, plies) } else { Some(by_parity) };
        self.has_proof |= proved == Some(root_wins);
        // A guess must not rank with a proof.
        let in_time = proved.unwrap_or(if self.has_proof { !root_wins } else { by_parity });
        Some(plies + u32::from(!in_time))
    }

    /// Whether the winner can end the phase within `limit` plies; `None` if it takes too long.
    fn ends_within(&mut self, position: &Chess, limit: u32) -> Option<bool> {
        if limit == 0 || position.is_checkmate() {
            return Some(position.is_checkmate());
        }
        if let Some(&answer) = self.settled.get(&key(position, limit)) {
            return Some(answer);
        }
        if self.settled.len() >= MAX_POSITIONS || !(self.goes_on)(self.has_proof) {
            return None;
        }
        let dtz = self.tablebase.dtz(position)?.ignore_rounding().0;
        let answer = match dtz.unsigned_abs() {
            plies if plies != limit => plies < limit,
            _ => self.follow_moves(position, limit, dtz > 0)?,
        };
        self.settled.insert(key(position, limit), answer);
        Some(answer)
    }

    /// The winner looks for one move that is in time, and the loser for one that is not.
    fn follow_moves(&mut self, position: &Chess, limit: u32, winning: bool) -> Option<bool> {
        let play = |mv| Some((mv, position.clone().play(mv).ok()?));
        let mut tries: Vec<_> = position.legal_moves().into_iter().filter_map(play).collect();
        // Lines that keep running into each other make a small proof.
        tries.sort_by_cached_key(|(mv, after)| {
            let known = self.settled.get(&key(after, limit - 1));
            (known != Some(&winning), self.killers.get(&limit) != Some(mv))
        });
        for (mv, after) in tries {
            let still_won = !winning || self.tablebase.wdl(&after)? == Wdl::Loss;
            let in_time =
                still_won && (after.halfmoves() == 0 || self.ends_within(&after, limit - 1)?);
            if in_time == winning {
                self.killers.insert(limit, mv);
                return Some(in_time);
            }
        }
        Some(!winning)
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

fn key(position: &Chess, limit: u32) -> (Zobrist64, u32) {
    (position.zobrist_hash(EnPassantMode::Legal), limit)
}
