//! Playing a whole game inside the process, at so many nodes a move.

use std::sync::Arc;

use shakmaty::Color;

use super::games::{Record, Turn};
use super::{LabError, Result};
use crate::board::Board;
use crate::cpu::SCALAR;
use crate::eval::Network;
use crate::search::{Budget, Candidate, Control, Job, Searcher, Table, Tunables};

/// The hard limit on a move's nodes, as a multiple of the soft one.
const HARD_NODES: u64 = 40;
/// A start that is already this lopsided teaches little.
const MAX_OPENING_SCORE: i16 = 900;
const WIN_SCORE: i16 = 1600;
const WIN_PLIES: usize = 4;
const DRAW_SCORE: i16 = 12;
const DRAW_PLIES: usize = 14;
const DRAW_FROM_PLY: usize = 40;

pub(super) struct Player {
    searcher: Searcher,
    job: Job,
}

impl Player {
    /// A player that starts no iteration after `nodes` nodes.
    pub fn new(network: &Arc<Network>, nodes: u32) -> Result<Self> {
        // A small table stays in the cache.
        let table = Table::new((nodes as usize / 2000).min(64));
        let table = Arc::new(table.map_err(|error| LabError::Resources(error.to_string()))?);
        let nodes = u64::from(nodes);
        let budget = Budget {
            soft_nodes: Some(nodes),
            nodes: Some(nodes * HARD_NODES),
            ..Budget::default()
        };
        let job = Job { budget, ..Job::new(Board::startpos(), Arc::clone(network), table) };
        Ok(Self { searcher: Searcher::new(), job })
    }

    pub fn set_tunables(&mut self, tunables: Tunables) {
        self.job.tunables = tunables;
    }

    fn new_game(&mut self) {
        self.searcher.clear();
        self.job.table.clear(0, 1);
    }

    /// The move to play and the nodes that it took, if there is a legal one.
    fn think(&mut self, board: &Board, earlier_keys: &[u64]) -> Option<(Turn, u64)> {
        let job = &mut self.job;
        (job.board, job.candidates, job.control) =
            (*board, Candidate::all(board), Arc::new(Control::new(1)));
        earlier_keys.clone_into(&mut job.earlier_keys);
        job.table.advance_age();
        let line = self.searcher.run(job, 0, &mut |_| {}).lines.pop()?;
        Some((Turn { mv: line.pv[0], score: line.score as i16 }, job.control.nodes()))
    }
}

/// When a game is given up.
#[derive(Clone, Copy)]
pub(super) struct Referee {
    /// End a game whose scores leave no doubt.
    pub adjudicate: bool,
    /// Play no game from a start that is already decided.
    pub reject_lopsided: bool,
}

impl Referee {
    /// Plays from `start`. The `players` take turns, so a single one plays both sides.
    pub fn play(self, start: Board, players: &mut [&mut Player]) -> Option<Record> {
        players.iter_mut().for_each(|player| player.new_game());
        let mut record = Record { start, turns: Vec::new(), result: 1, nodes: 0 };
        let (mut board, mut keys) = (start, Vec::new());
        let winner = loop {
            let player = &mut players[record.turns.len() % players.len()];
            let Some((turn, nodes)) = player.think(&board, &keys) else {
                break board.in_check().then_some(!board.turn());
            };
            if is_drawn(&board, &keys) {
                break None;
            }
            if self.reject_lopsided
                && record.turns.is_empty()
                && turn.score.abs() > MAX_OPENING_SCORE
            {
                return None;
            }
            record.turns.push(turn);
            record.nodes += nodes;
            if self.adjudicate
                && let Some(winner) = adjudicate(&record.turns, board.turn())
            {
                break winner;
            }
            keys.push(board.key());
            board = board.play(SCALAR, turn.mv);
            if board.halfmove_clock() == 0 {
                keys.clear();
            }
        };
        record.result = winner.map_or(1, |winner| winner.fold_wb(2, 0));
        Some(record)
    }
}

fn is_drawn(board: &Board, earlier_keys: &[u64]) -> bool {
    let occurrences = earlier_keys.iter().filter(|&&key| key == board.key()).count() + 1;
    occurrences >= 3 || board.halfmove_clock() >= 100 || board.is_insufficient_material()
}

/// The winner, or `Some(None)` for a draw, if the last scores agree. `mover` made the last turn.
fn adjudicate(turns: &[Turn], mover: Color) -> Option<Option<Color>> {
    let all_recent = |plies: usize, holds: fn(i16) -> bool| {
        let mut for_mover = turns.iter().rev().zip([1, -1].into_iter().cycle()).take(plies);
        turns.len() >= plies && for_mover.all(|(turn, sign)| holds(turn.score * sign))
    };
    if all_recent(WIN_PLIES, |score| score >= WIN_SCORE) {
        Some(Some(mover))
    } else if all_recent(WIN_PLIES, |score| score <= -WIN_SCORE) {
        Some(Some(!mover))
    } else {
        (turns.len() >= DRAW_FROM_PLY && all_recent(DRAW_PLIES, |score| score.abs() <= DRAW_SCORE))
            .then_some(None)
    }
}
