//! Proves or refutes a forced mate.
//!
//! Unlike the playing search, this has no evaluation and prunes nothing that could matter: the
//! attacker needs one move that works, against every reply. Speed comes from the order of the
//! moves and from remembering answers. As in problem chess there is no move counter, and a
//! shortest mate never repeats a position, so no history is needed either.

mod table;
#[cfg(test)]
mod tests;

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Role};

pub use table::OutOfMemory;
use table::ProofTable;

use crate::board::{Board, MAX_MOVES, Move, MoveList, attacks};
use crate::cpu::{Cpu, Level, SCALAR, dispatch};

/// The longest mate that can be asked for, in moves.
pub const MAX_MATE: u8 = 127;

/// About a tenth of a millisecond.
const NODES_BETWEEN_POLLS: u64 = 64;

/// The prover was told to stop before it had an answer.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the proof was stopped")]
pub struct Stopped;

type OrStopped<T = bool> = Result<T, Stopped>;

/// Moves with their ranks, to be tried from the lowest.
type RankedMoves = ArrayVec<(i32, Move), MAX_MOVES>;

/// Answers questions about forced mates, and gets faster as it learns a problem.
pub struct Prover<'a> {
    table: ProofTable,
    /// For each number of moves left, the defence that last worked.
    killers: [Move; MAX_MATE as usize + 1],
    /// How well each defence has worked, by origin and target.
    history: Vec<i32>,
    nodes: u64,
    should_stop: &'a (dyn Fn(u64) -> bool + Sync),
}

impl<'a> Prover<'a> {
    /// A prover with a table of `hash_bytes`. Now and then it gives `should_stop` its node count.
    pub fn new(
        hash_bytes: usize,
        should_stop: &'a (dyn Fn(u64) -> bool + Sync),
    ) -> Result<Self, OutOfMemory> {
        Ok(Self {
            table: ProofTable::new(hash_bytes)?,
            killers: [Move::NONE; _],
            history: vec![0; 64 * 64],
            nodes: 0,
            should_stop,
        })
    }

    /// How many of the attacker's positions have been visited.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Whether `key` forces mate in at most `moves`, itself included.
    pub fn is_key(&mut self, board: &Board, key: Move, moves: u8) -> OrStopped {
        let Some(left) = moves.min(MAX_MATE).checked_sub(1) else { return Ok(false) };
        let after = board.play(SCALAR, key);
        dispatch!(Level::current(), cpu => self.is_lost(cpu, &after, left))
    }

    /// The main line of a shortest mate in at most `most` moves that starts with a candidate.
    pub fn first_mate(
        &mut self,
        board: &Board,
        candidates: &[Move],
        most: u8,
    ) -> OrStopped<Option<Vec<Move>>> {
        let Some((key, moves)) = self.shortest(board, candidates, most)? else { return Ok(None) };
        let longest = self.defences(board, key, moves)?.into_iter().next();
        Ok(Some([vec![key], longest.unwrap_or_default()].concat()))
    }

    /// Each defence to a `key` that mates in `moves`, with best play after it; the longest first.
    pub fn defences(&mut self, board: &Board, key: Move, moves: u8) -> OrStopped<Vec<Vec<Move>>> {
        let after = board.play(SCALAR, key);
        let lines = after
            .legal_moves(SCALAR)
            .into_iter()
            .map(|reply| self.play_out(after, vec![reply], moves - 1));
        let mut lines = lines.collect::<OrStopped<Vec<_>>>()?;
        lines.sort_by_key(|line| std::cmp::Reverse(line.len()));
        Ok(lines)
    }

    /// Adds to `line`, which ends with a defence on `board`, the quickest mate and longest defence.
    fn play_out(
        &mut self,
        mut board: Board,
        mut line: Vec<Move>,
        mut most: u8,
    ) -> OrStopped<Vec<Move>> {
        while let Some(&defence) = line.last() {
            board = board.play(SCALAR, defence);
            let mate = self.shortest(&board, &board.legal_moves(SCALAR), most)?;
            let (attack, moves) = mate.expect("the mate has been proved");
            line.push(attack);
            board = board.play(SCALAR, attack);
            most = moves - 1;
            let Some(reply) = self.longest_defence(&board, most)? else { break };
            line.push(reply);
        }
        Ok(line)
    }

    /// A reply that is mated in exactly `moves`, where no reply lasts longer.
    fn longest_defence(&mut self, board: &Board, moves: u8) -> OrStopped<Option<Move>> {
        for reply in board.legal_moves(SCALAR) {
            let after = board.play(SCALAR, reply);
            if self.shortest(&after, &after.legal_moves(SCALAR), moves - 1)?.is_none() {
                return Ok(Some(reply));
            }
        }
        Ok(None)
    }

    fn shortest(
        &mut self,
        board: &Board,
        candidates: &[Move],
        most: u8,
    ) -> OrStopped<Option<(Move, u8)>> {
        let ranked = forcing_first(SCALAR, board, candidates);
        for moves in 1..=most.min(MAX_MATE) {
            for &(_, key) in &ranked {
                if self.is_key(board, key, moves)? {
                    return Ok(Some((key, moves)));
                }
            }
        }
        Ok(None)
    }

    /// Whether the side to move mates in at most `moves`, which is not 0.
    fn mates<C: Cpu>(&mut self, cpu: C, board: &Board, moves: u8) -> OrStopped {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_BETWEEN_POLLS) && (self.should_stop)(self.nodes) {
            return Err(Stopped);
        }
        cpu.enter(
            #[inline(always)]
            move || {
                if !board.by_color(board.turn()).more_than_one() || board.is_insufficient_material()
                {
                    return Ok(false);
                }
                if moves == 1 {
                    return Ok(mates_at_once(cpu, board));
                }
                if let Some(known) = self.table.probe(board, moves) {
                    return Ok(known);
                }
                let mut mates = false;
                for (_, attack) in forcing_first(cpu, board, &board.legal_moves(cpu)) {
                    if self.is_lost(cpu, &board.play(cpu, attack), moves - 1)? {
                        mates = true;
                        break;
                    }
                }
                self.table.store(board, moves, mates);
                Ok(mates)
            },
        )
    }

    /// Whether the side to move is mated, or will be within `left` more moves of the attacker.
    fn is_lost<C: Cpu>(&mut self, cpu: C, board: &Board, left: u8) -> OrStopped {
        cpu.enter(
            #[inline(always)]
            move || {
                if left == 0 {
                    return Ok(is_checkmate(cpu, board));
                }
                let killer = self.killers[usize::from(left)];
                if board.is_legal(cpu, killer)
                    && !self.mates(cpu, &board.play(cpu, killer), left)?
                {
                    return Ok(false);
                }
                let defences = self.likeliest_first(cpu, board, left);
                for &(_, defence) in defences.iter().filter(|&&(_, defence)| defence != killer) {
                    if !self.mates(cpu, &board.play(cpu, defence), left)? {
                        self.remember(defence, left);
                        return Ok(false);
                    }
                }
                // With no move and no check, it is stalemate.
                Ok(board.in_check() || !defences.is_empty())
            },
        )
    }

    fn remember(&mut self, defence: Move, left: u8) {
        self.killers[usize::from(left)] = defence;
        let history = &mut self.history[defence.squares_index()];
        *history += 1;
        if *history == 256 {
            self.history.iter_mut().for_each(|history| *history /= 2);
        }
    }

    /// The defences, from the likeliest to hold: those that leave the attacker few moves.
    #[inline(always)]
    fn likeliest_first(&self, cpu: impl Cpu, board: &Board, left: u8) -> RankedMoves {
        let mut ranked = RankedMoves::new();
        for &defence in &board.legal_moves(cpu) {
            let gain = board.victim(defence).map_or(0, |victim| 48 * victim as i32);
            // Before the last move, counting the attacker's moves costs as much as trying them.
            let freedom =
                if left > 1 { board.play(cpu, defence).count_moves(cpu) as i32 } else { 0 };
            ranked.push((16 * freedom - gain - self.history[defence.squares_index()], defence));
        }
        ranked.sort_unstable_by_key(|&(rank, _)| rank);
        ranked
    }
}

/// The attacks, from the one that leaves the fewest replies.
#[inline(always)]
fn forcing_first(cpu: impl Cpu, board: &Board, attacks: &[Move]) -> RankedMoves {
    let mut ranked = RankedMoves::new();
    for &attack in attacks {
        ranked.push((board.play(cpu, attack).count_moves(cpu) as i32, attack));
    }
    ranked.sort_unstable_by_key(|&(rank, _)| rank);
    ranked
}

#[inline(always)]
fn is_checkmate(cpu: impl Cpu, board: &Board) -> bool {
    board.in_check() && board.count_moves(cpu) == 0
}

/// Whether there is a mate in one. Only moves that might give check are played.
#[inline(always)]
fn mates_at_once(cpu: impl Cpu, board: &Board) -> bool {
    let mut checking_squares = [Bitboard::EMPTY; 6];
    for role in Role::ALL {
        checking_squares[role as usize - 1] = board.checking_squares(cpu, role);
    }
    let discoverers = discoverers(board);
    let mut checks = MoveList::new();
    board.for_each_move(
        cpu,
        #[inline(always)]
        |mv| {
            let is_special = mv.is_castle() || mv.is_en_passant() || mv.promotion().is_some();
            let is_direct = checking_squares[board.mover(mv).role() as usize - 1].contains(mv.to());
            if is_direct || is_special || discoverers.contains(mv.from()) {
                checks.push(mv);
            }
        },
    );
    for &check in &checks {
        if is_checkmate(cpu, &board.play(cpu, check)) {
            return true;
        }
    }
    false
}

/// The pieces that alone stand between one of the mover's sliders and the other king.
#[inline(always)]
fn discoverers(board: &Board) -> Bitboard {
    let (king, queens) = (board.king(!board.turn()), board.by_role(Role::Queen));
    let aligned = (attacks::straight_rays(king) & (board.by_role(Role::Rook) | queens))
        | (attacks::diagonal_rays(king) & (board.by_role(Role::Bishop) | queens));
    let mut discoverers = Bitboard::EMPTY;
    for slider in aligned & board.by_color(board.turn()) {
        let blockers = attacks::between(king, slider) & board.occupied();
        if !blockers.more_than_one() {
            discoverers |= blockers;
        }
    }
    discoverers
}
