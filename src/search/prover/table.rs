//! What has been proved so far, in a fixed amount of memory. Forgetting only costs time.

use bytemuck::Zeroable;
use shakmaty::Color;

use crate::board::Board;

/// The memory for a prover's table cannot be had.
#[derive(Debug, thiserror::Error)]
#[error("there is not enough memory for the hash table")]
pub struct OutOfMemory;

/// Bounds on the distance to mate, for a position with the attacker to move.
#[derive(Clone, Copy, Zeroable)]
struct ProofEntry {
    key: u64,
    /// More bits of identity, so that one position is not taken for another even in a long run.
    check: u32,
    /// There is a mate in at most this many moves; 0 if none is known.
    proved: u8,
    /// There is no mate in this many moves.
    refuted: u8,
}

type ProofBucket = [ProofEntry; 4];

pub struct ProofTable(Box<[ProofBucket]>);

impl ProofTable {
    pub fn new(bytes: usize) -> Result<Self, OutOfMemory> {
        let buckets = (bytes / size_of::<ProofBucket>()).max(1);
        bytemuck::try_zeroed_slice_box(buckets).map(Self).map_err(|()| OutOfMemory)
    }

    /// Whether there is a mate in at most `moves`, if that is known.
    pub fn probe(&self, board: &Board, moves: u8) -> Option<bool> {
        let entry = self.0[self.index(board)].iter().find(|entry| entry.is_for(board))?;
        let is_proved = (1..=moves).contains(&entry.proved);
        (is_proved || moves <= entry.refuted).then_some(is_proved)
    }

    /// Notes an answer that [`Self::probe`] did not have. The cheapest entry makes room.
    pub fn store(&mut self, board: &Board, moves: u8, mates: bool) {
        let bucket = &mut self.0[self.index(board)];
        let worth =
            |entry: &&mut ProofEntry| (!entry.is_for(board), entry.proved.max(entry.refuted));
        let entry = bucket.iter_mut().min_by_key(worth).expect("a bucket has entries");
        if !entry.is_for(board) {
            *entry = ProofEntry { key: board.key(), check: check(board), proved: 0, refuted: 0 };
        }
        *(if mates { &mut entry.proved } else { &mut entry.refuted }) = moves;
    }

    fn index(&self, board: &Board) -> usize {
        ((u128::from(board.key()) * self.0.len() as u128) >> 64) as usize
    }
}

impl ProofEntry {
    fn is_for(&self, board: &Board) -> bool {
        self.key == board.key() && self.check == check(board)
    }
}

/// Bits that do not follow from the key: it is the same however its parts are shared out.
fn check(board: &Board) -> u32 {
    let parts = board.non_pawn_key(Color::White) ^ board.pawn_key().rotate_left(21);
    (parts.wrapping_add(board.occupied().0).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}
