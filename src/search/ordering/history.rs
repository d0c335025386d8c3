//! How well moves have done, by several descriptions of "the same move".

use bytemuck::Zeroable;
use shakmaty::{Bitboard, Square};

use crate::board::{Board, Move, Piece};

/// Every table's values stay within plus and minus this.
const LIMIT: i32 = 16_384;
const PAWN_STRUCTURES: usize = 512;

/// A running average in which old news fades.
#[derive(Clone, Copy, Zeroable)]
pub struct HistoryScore(i16);

impl HistoryScore {
    #[inline(always)]
    pub fn get(self) -> i32 {
        self.0.into()
    }

    /// The nearer the value is to a limit, the less a bonus towards that limit adds.
    #[inline(always)]
    pub fn reward(&mut self, bonus: i32) {
        let bonus = bonus.clamp(-LIMIT / 4, LIMIT / 4);
        self.0 += (bonus - self.get() * bonus.abs() / LIMIT) as i16;
    }
}

/// A move described by its piece and its target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PieceTo(u16);

impl PieceTo {
    const COUNT: usize = Piece::COUNT * 64;
    /// For a null move, or a ply before the root. No pawn ever arrives on its own first rank.
    pub const NONE: Self = Self(Piece::WhitePawn as u16 * 64);

    #[inline(always)]
    pub fn of(board: &Board, mv: Move) -> Self {
        Self(board.mover(mv) as u16 * 64 + mv.to() as u16)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0).min(Self::COUNT - 1)
    }
}

/// A quiet move described by its side, its squares, and whether each of those is attacked.
#[derive(Clone, Copy, Default)]
pub struct FromTo(u16);

impl FromTo {
    const COUNT: usize = 2 * 128 * 128;

    #[inline(always)]
    pub fn of(board: &Board, mv: Move, attacked: Bitboard) -> Self {
        // The target comes last, so that one piece's moves share cache lines.
        let place = |square: Square| square as u16 * 2 + (attacked.0 >> square as u32 & 1) as u16;
        Self((board.turn() as u16 * 128 + place(mv.from())) * 128 + place(mv.to()))
    }
}

/// The moves 1, 2 and 4 plies before a node.
pub type Recent = [PieceTo; 3];

type ByPieceTo<T> = [T; PieceTo::COUNT];

#[derive(Zeroable)]
pub struct Histories {
    /// Butterfly history.
    butterfly: [HistoryScore; FromTo::COUNT],
    /// Capture history: by the victim's role, or 0 for a promotion that takes nothing.
    captures: ByPieceTo<[HistoryScore; 8]>,
    /// Continuation history: by an earlier move, then by this one.
    continuations: ByPieceTo<ByPieceTo<HistoryScore>>,
    /// Pawn history.
    pawn_structures: [ByPieceTo<HistoryScore>; PAWN_STRUCTURES],
}

impl Histories {
    #[inline(always)]
    fn butterfly(&self, from_to: FromTo) -> i32 {
        self.butterfly[usize::from(from_to.0) % FromTo::COUNT].get()
    }

    /// A quiet move's record, for pruning and reducing.
    #[inline(always)]
    pub fn quiet(&self, from_to: FromTo, piece_to: PieceTo, recent: &Recent) -> i32 {
        let after = |earlier: PieceTo| self.continuations[earlier.index()][piece_to.index()].get();
        self.butterfly(from_to) + after(recent[0]) + after(recent[1])
    }

    /// A quiet move's record with the finer tables too, for ordering.
    #[inline(always)]
    pub fn quiet_order(
        &self,
        board: &Board,
        from_to: FromTo,
        piece_to: PieceTo,
        recent: &Recent,
    ) -> i32 {
        self.quiet(from_to, piece_to, recent)
            + self.continuations[recent[2].index()][piece_to.index()].get() / 2
            + self.pawn_structures[board.pawn_key() as usize % PAWN_STRUCTURES][piece_to.index()]
                .get()
    }

    /// The record of a capture or promotion.
    #[inline(always)]
    pub fn noisy(&self, board: &Board, mv: Move) -> i32 {
        self.captures[PieceTo::of(board, mv).index()][victim_index(board, mv)].get()
    }

    #[inline(always)]
    pub fn reward_noisy(&mut self, board: &Board, mv: Move, bonus: i32) {
        self.captures[PieceTo::of(board, mv).index()][victim_index(board, mv)].reward(bonus);
    }

    /// Rewards a quiet move in every table.
    #[inline(always)]
    pub fn reward_quiet(
        &mut self,
        board: &Board,
        mv: Move,
        attacked: Bitboard,
        recent: &Recent,
        bonus: i32,
    ) {
        let piece_to = PieceTo::of(board, mv);
        self.reward_butterfly(FromTo::of(board, mv, attacked), bonus);
        self.reward_continuations(piece_to, recent, bonus);
        let structure = board.pawn_key() as usize % PAWN_STRUCTURES;
        self.pawn_structures[structure][piece_to.index()].reward(bonus);
    }

    #[inline(always)]
    pub fn reward_butterfly(&mut self, from_to: FromTo, bonus: i32) {
        // Twice the pace, as a pair of squares is seen in many more situations than a continuation.
        self.butterfly[usize::from(from_to.0) % FromTo::COUNT].reward(2 * bonus);
    }

    #[inline(always)]
    pub fn reward_continuations(&mut self, piece_to: PieceTo, recent: &Recent, bonus: i32) {
        for &earlier in recent {
            if earlier != PieceTo::NONE {
                self.continuations[earlier.index()][piece_to.index()].reward(bonus);
            }
        }
    }
}

#[inline(always)]
fn victim_index(board: &Board, mv: Move) -> usize {
    board.victim(mv).map_or(0, |role| role as usize)
}
