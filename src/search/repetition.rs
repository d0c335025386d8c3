//! Repetitions: those that have happened, and those that are one move away.

use shakmaty::{Bitboard, Role, Square, attacks};

use crate::board::{Board, Piece, keys};

/// No repetition matters beyond the fifty-move rule.
const REMEMBERED: usize = 100;
/// A power of two above `REMEMBERED` plus the longest line.
const CAPACITY: usize = 512;

/// The keys of the game's last positions and of the line being searched.
pub(super) struct Trail {
    keys: [u64; CAPACITY],
    /// Up to the root: whether that position had been seen before.
    repeated: [bool; REMEMBERED + 1],
    root: usize,
    top: usize,
    /// The position after the last null move. Nothing repeats across one.
    barrier: usize,
}

impl Trail {
    pub fn new(earlier_keys: &[u64], root: &Board) -> Self {
        let count = earlier_keys.len().min(REMEMBERED).min(root.halfmove_clock() as usize);
        let (mut keys, mut repeated) = ([0; CAPACITY], [false; REMEMBERED + 1]);
        keys[..count].copy_from_slice(&earlier_keys[earlier_keys.len() - count..]);
        keys[count] = root.key();
        for index in 0..=count {
            repeated[index] = keys[..index].contains(&keys[index]);
        }
        Self { keys, repeated, root: count, top: count, barrier: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, key: u64) {
        self.top += 1;
        self.keys[self.top % CAPACITY] = key;
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    /// Returns what [`pop_null`](Self::pop_null) needs.
    #[inline(always)]
    pub fn push_null(&mut self, key: u64) -> usize {
        self.push(key);
        std::mem::replace(&mut self.barrier, self.top)
    }

    #[inline(always)]
    pub fn pop_null(&mut self, barrier: usize) {
        self.pop();
        self.barrier = barrier;
    }

    /// How many plies back the same pieces stood on the board.
    #[inline(always)]
    fn reach(&self, board: &Board) -> usize {
        (board.halfmove_clock() as usize).min(self.top - self.barrier)
    }

    /// Whether returning to the position at `index` is a draw. Inside the tree one return is, as
    /// it could be done again. The game's own positions must really occur three times.
    #[inline(always)]
    fn draws_by_return(&self, index: usize) -> bool {
        index > self.root || self.repeated[index]
    }

    /// Whether `board`, the last position of the trail, is drawn by repetition.
    #[inline(always)]
    pub fn is_repetition(&self, board: &Board) -> bool {
        (2..self.reach(board) / 2 + 1).any(|moves| {
            let index = self.top - 2 * moves;
            self.keys[index % CAPACITY] == board.key() && self.draws_by_return(index)
        })
    }

    /// Whether the mover has a move that draws by repetition.
    #[inline(always)]
    pub fn can_repeat(&self, board: &Board) -> bool {
        let key = |index: usize| self.keys[index % CAPACITY];
        let move_from = |index: usize| key(index) ^ key(index.wrapping_add(1)) ^ keys::TURN;
        // Only if the opponent's moves have cancelled out is the table worth a look.
        let mut their_moves = move_from(self.top.wrapping_sub(1));
        for moves in 1..self.reach(board).div_ceil(2) {
            let index = self.top - 2 * moves - 1;
            their_moves ^= move_from(index);
            if their_moves == 0
                && let Some((a, b)) = REVERSIBLE.find(board.key() ^ key(index))
                && attacks::between(a, b).is_disjoint(board.occupied())
                && self.draws_by_return(index)
            {
                return true;
            }
        }
        false
    }
}

const SLOTS: usize = 8192;

/// Every move that could be taken back, by what it does to the key: a cuckoo hash table, in which
/// each move is in one of two slots. This is Marcel van Kervinck's method.
struct ReversibleMoves {
    changes: [u64; SLOTS],
    squares: [(Square, Square); SLOTS],
}

static REVERSIBLE: ReversibleMoves = {
    let mut table =
        ReversibleMoves { changes: [0; SLOTS], squares: [(Square::A1, Square::A1); SLOTS] };
    let mut index = 0;
    while index < Piece::COUNT * 64 {
        let (piece, from) = (Piece::ALL[index / 64], Square::new(index as u32 % 64));
        let mut targets = attacks::attacks(from, piece.role().of(piece.color()), Bitboard::EMPTY);
        while let Some(to) = targets.pop_front() {
            if to as u8 > from as u8 && !matches!(piece.role(), Role::Pawn) {
                let change = keys::piece(piece, from) ^ keys::piece(piece, to) ^ keys::TURN;
                table.insert(change, (from, to));
            }
        }
        index += 1;
    }
    table
};

impl ReversibleMoves {
    #[inline(always)]
    const fn slots(change: u64) -> [usize; 2] {
        [change as usize % SLOTS, (change >> 32) as usize % SLOTS]
    }

    const fn insert(&mut self, mut change: u64, mut squares: (Square, Square)) {
        let mut slot = Self::slots(change)[0];
        while change != 0 {
            std::mem::swap(&mut self.changes[slot], &mut change);
            std::mem::swap(&mut self.squares[slot], &mut squares);
            // Whatever was pushed out goes to its other slot.
            slot ^= Self::slots(change)[0] ^ Self::slots(change)[1];
        }
    }

    #[inline(always)]
    fn find(&self, change: u64) -> Option<(Square, Square)> {
        let slot = Self::slots(change).into_iter().find(|&slot| self.changes[slot] == change)?;
        Some(self.squares[slot])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::tests::board;
    use crate::cpu::SCALAR;

    #[test]
    fn every_reversible_move_is_in_the_table() {
        assert_eq!(REVERSIBLE.changes.iter().filter(|&&change| change != 0).count(), 3668);
    }

    #[test]
    fn a_repetition_is_foreseen_whenever_a_move_makes_one() {
        let mut dice = fastrand::Rng::with_seed(4);
        let mut repetitions = 0;
        for _ in 0..200 {
            let mut board = board("k7/p1p5/P1P5/8/8/5p1p/5P1P/7K w - - 0 1");
            let mut trail = Trail::new(&[], &board);
            for _ in 0..12 {
                let moves = board.legal_moves(SCALAR);
                let repeats = moves.iter().any(|&mv| {
                    let next = board.play(SCALAR, mv);
                    trail.push(next.key());
                    let repeats = trail.is_repetition(&next);
                    trail.pop();
                    repeats
                });
                assert_eq!(trail.can_repeat(&board), repeats);
                repetitions += usize::from(repeats);
                board = board.play(SCALAR, dice.choice(moves).unwrap());
                trail.push(board.key());
            }
        }
        assert!(repetitions > 100);
    }
}
