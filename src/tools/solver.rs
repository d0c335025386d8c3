//! A proof of the shortest mate, or that there is none, on several threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{io, panic, thread};

use crate::board::{self, Board};
use crate::cpu::SCALAR;
use crate::engine::EngineError;
use crate::rules::{Game, Move};
use crate::search::STACK_BYTES;
use crate::search::prover::{MAX_MATE, Prover, Stopped};

const DEFAULT_HASH_MIB: usize = 64;

/// Proves or refutes a forced mate by trying every defence. As in problem chess, the fifty-move
/// rule and repetitions play no part.
#[derive(Clone, Debug)]
pub struct MateSolver {
    threads: usize,
    hash_mib: usize,
    time: Option<Duration>,
}

/// What a [`MateSolver`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solution {
    /// The side to move mates by force.
    #[non_exhaustive]
    Mate {
        /// The length of the shortest mate, in moves.
        moves: u32,
        /// Every first move that mates in so many, in the order of their SAN.
        keys: Vec<Move>,
        /// Lines from the key to the mate: one for each defence, the longest first; or, if there
        /// are several keys, the longest for each.
        lines: Vec<Vec<Move>>,
    },
    /// There is no mate in so few moves.
    NoMate,
    /// The time ran out first.
    OutOfTime,
}

impl Default for MateSolver {
    fn default() -> Self {
        Self::new()
    }
}

impl MateSolver {
    /// A solver with one thread, 64 MiB of memory and no limit on its time.
    pub fn new() -> Self {
        Self { threads: 1, hash_mib: DEFAULT_HASH_MIB, time: None }
    }

    /// Uses up to so many threads.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Uses so many MiB of memory.
    #[must_use]
    pub fn hash(self, mebibytes: usize) -> Self {
        Self { hash_mib: mebibytes.max(1), ..self }
    }

    /// Gives up after a time.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Looks for a mate by the side to move, in at most `moves` of its own.
    ///
    /// # Errors
    ///
    /// `moves` is over 127, or the system lacks the memory or the threads.
    pub fn solve(&self, game: &Game, moves: u32) -> Result<Solution, EngineError> {
        self.solve_telling(game, moves, |_, _| {})
    }

    /// As [`Self::solve`], and `tell` hears each length that is done, with its keys if it has any.
    pub(crate) fn solve_telling(
        &self,
        game: &Game,
        most: u32,
        mut tell: impl FnMut(u32, &[Move]),
    ) -> Result<Solution, EngineError> {
        let most = u8::try_from(most).ok().filter(|&most| most <= MAX_MATE).ok_or_else(|| {
            EngineError::bad_value("a mate", most, format!("at most {MAX_MATE} moves"))
        })?;
        let (board, start) = (Board::from_position(game.position()), Instant::now());
        let is_late = |_| self.time.is_some_and(|time| start.elapsed() >= time);
        let mut provers = self.provers(&board, &is_late)?;

        for moves in 1..=most {
            let found = find_keys(&mut provers, &board, moves).map_err(EngineError::Threads)?;
            let Ok(mut found) = found else { return Ok(Solution::OutOfTime) };
            found.sort_by_key(|&key| game.san(board.to_shakmaty_move(key)));
            let keys: Vec<_> = found.iter().flat_map(|&key| typed(game, &[key])).collect();
            tell(moves.into(), &keys);
            if !keys.is_empty() {
                let lines = on_big_stack(|| lines(&mut provers[0], &board, &found, moves));
                let Ok(lines) = lines.map_err(EngineError::Threads)? else {
                    return Ok(Solution::OutOfTime);
                };
                let lines = lines.iter().map(|line| typed(game, line)).collect();
                return Ok(Solution::Mate { moves: moves.into(), keys, lines });
            }
        }
        Ok(Solution::NoMate)
    }

    fn provers<'a>(
        &self,
        board: &Board,
        is_late: &'a (dyn Fn(u64) -> bool + Sync),
    ) -> Result<Vec<Prover<'a>>, EngineError> {
        EngineError::check_memory("Hash", 0, self.hash_mib, 0)?;
        let threads = self.threads.min(board.count_moves(SCALAR)).max(1);
        let share = self.hash_mib.saturating_mul(1 << 20) / threads;
        let provers: Result<_, _> = (0..threads).map(|_| Prover::new(share, is_late)).collect();
        provers.map_err(|_| EngineError::memory("Hash", self.hash_mib))
    }
}

/// Every first move that mates in `moves`. The provers take turns at the next untried one.
fn find_keys(
    provers: &mut [Prover],
    board: &Board,
    moves: u8,
) -> io::Result<Result<Vec<board::Move>, Stopped>> {
    let (candidates, next) = (board.legal_moves(SCALAR), AtomicUsize::new(0));
    let work = |prover: &mut Prover| {
        let mut keys = Vec::new();
        while let Some(&candidate) = candidates.get(next.fetch_add(1, Ordering::Relaxed)) {
            keys.extend(prover.is_key(board, candidate, moves)?.then_some(candidate));
        }
        Ok(keys)
    };
    let found = in_parallel(provers.iter_mut().map(|prover| || work(prover)))?;
    Ok(found.into_iter().collect::<Result<Vec<_>, _>>().map(|keys| keys.concat()))
}

fn lines(
    prover: &mut Prover,
    board: &Board,
    keys: &[board::Move],
    moves: u8,
) -> Result<Vec<Vec<board::Move>>, Stopped> {
    let mut lines = Vec::new();
    for &key in keys {
        let mut defences = prover.defences(board, key, moves)?;
        if keys.len() > 1 || defences.is_empty() {
            defences.resize(1, Vec::new());
        }
        lines.extend(defences.into_iter().map(|defence| [vec![key], defence].concat()));
    }
    Ok(lines)
}

fn typed(game: &Game, line: &[board::Move]) -> Vec<Move> {
    let play = |board: &mut Board, &mv: &board::Move| {
        let typed = game.typed(board.to_shakmaty_move(mv));
        *board = board.play(SCALAR, mv);
        Some(typed)
    };
    line.iter().scan(Board::from_position(game.position()), play).collect()
}

/// The caller's own stack may be too small for the prover.
fn on_big_stack<T: Send>(job: impl FnOnce() -> T + Send) -> io::Result<T> {
    in_parallel([job].into_iter()).map(|mut results| results.remove(0))
}

fn in_parallel<T: Send>(jobs: impl Iterator<Item: FnOnce() -> T + Send>) -> io::Result<Vec<T>> {
    thread::scope(|scope| {
        let spawn = |job| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, job);
        let threads = jobs.map(spawn).collect::<io::Result<Vec<_>>>()?.into_iter();
        Ok(threads
            .map(|it| it.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
            .collect())
    })
}
