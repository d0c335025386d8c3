//! How well moves have done, by several descriptions of "the same move".

use bytemuck::Zeroable;
use shakmaty::{Bitboard, Role, Square};

use crate::board::{Board, Move, Piece};
use crate::cpu::memory::prefetch;
use crate::search::tunables::Tunables;

/// Every table's values stay within plus and minus this.
const LIMIT: i32 = 16_384;
const PAWN_STRUCTURES: usize = 512;

/// `value` after a `bonus`. The nearer it is to a limit, the less a bonus towards that limit adds.
#[inline(always)]
pub fn with_gravity(value: i16, bonus: i32) -> i16 {
    let bonus = bonus.clamp(-LIMIT / 4, LIMIT / 4);
    value + (bonus - i32::from(value) * bonus.abs() / LIMIT) as i16
}

/// A running average in which old news fades.
#[derive(Clone, Copy, Zeroable)]
struct HistoryScore(i16);

impl HistoryScore {
    #[inline(always)]
    fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    fn reward(&mut self, bonus: i32, percent: i32) {
        self.0 = with_gravity(self.0, bonus * percent / 100);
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

/// The moves 1, 2 and 4 plies before a node.
pub type Recent = [PieceTo; 3];

/// A square, and whether the opponent attacks it.
#[inline(always)]
fn place(square: Square, attacked: Bitboard) -> u16 {
    square as u16 * 2 + (attacked.0 >> square as u32 & 1) as u16
}

/// A quiet move described by its side, its squares, and whether each of those is attacked.
#[derive(Clone, Copy)]
pub struct FromTo(u16);

impl FromTo {
    const COUNT: usize = 2 * 128 * 128;

    #[inline(always)]
    pub fn of(board: &Board, mv: Move, attacked: Bitboard) -> Self {
        // The target comes last, so that one piece's moves share cache lines.
        Self(
            (board.turn() as u16 * 128 + place(mv.from(), attacked)) * 128
                + place(mv.to(), attacked),
        )
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }
}

/// A capture or promotion described by its piece, its target and its victim.
#[derive(Clone, Copy)]
pub struct Capture(u16);

impl Capture {
    const COUNT: usize = 16 * 64 * 8;

    #[inline(always)]
    pub fn of(board: &Board, mv: Move) -> Self {
        let victim = board.victim(mv).map_or(0, |role| role as u16);
        Self(PieceTo::of(board, mv).0 * 8 + victim)
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }
}

type ByPieceTo = [HistoryScore; PieceTo::COUNT];

#[derive(Zeroable)]
pub struct Histories {
    butterfly: [HistoryScore; FromTo::COUNT],
    captures: [HistoryScore; Capture::COUNT],
    /// Continuation history: by an earlier move, then by this one.
    continuations: [ByPieceTo; PieceTo::COUNT],
    /// Pawn history: by the pawn structure, then by the move.
    pawn_structures: [ByPieceTo; PAWN_STRUCTURES],
}

impl Histories {
    /// Makes what the last search learned of quiet moves count for less in this one.
    pub fn age(&mut self) {
        self.butterfly.iter_mut().for_each(|score| score.0 -= score.0 / 4);
    }

    /// A quiet move's history, for pruning and reducing.
    #[inline(always)]
    pub fn quiet(&self, from_to: FromTo, piece_to: PieceTo, recent: &Recent) -> i32 {
        self.butterfly[from_to.index()].get()
            + self.continuation(recent[0], piece_to)
            + self.continuation(recent[1], piece_to)
    }

    /// The rows that order the quiet moves of one node.
    #[inline(always)]
    pub fn quiet_order(&self, board: &Board, recent: &Recent) -> QuietOrder<'_> {
        let after = |earlier: PieceTo| &self.continuations[earlier.index()];
        QuietOrder {
            butterfly: &self.butterfly,
            continuations: [after(recent[0]), after(recent[1]), after(recent[2])],
            pawn_structure: &self.pawn_structures[pawn_structure(board)],
        }
    }

    #[inline(always)]
    fn continuation(&self, earlier: PieceTo, piece_to: PieceTo) -> i32 {
        self.continuations[earlier.index()][piece_to.index()].get()
    }

    #[inline(always)]
    pub fn capture(&self, capture: Capture) -> i32 {
        self.captures[capture.index()].get()
    }

    #[inline(always)]
    pub fn reward_capture(&mut self, tune: &Tunables, capture: Capture, bonus: i32) {
        // Most captures that are tried succeed, so at equal rates a long search saturates them.
        let percent = if bonus > 0 { tune.capture_percent() } else { tune.capture_malus_percent() };
        self.captures[capture.index()].reward(bonus, percent);
    }

    #[inline(always)]
    pub fn reward_butterfly(&mut self, tune: &Tunables, from_to: FromTo, bonus: i32) {
        self.butterfly[from_to.index()].reward(bonus, tune.butterfly_percent());
    }

    #[inline(always)]
    pub fn reward_pawn_history(&mut self, tune: &Tunables, board: &Board, mv: Move, bonus: i32) {
        self.pawn_structures[pawn_structure(board)][PieceTo::of(board, mv).index()]
            .reward(bonus, tune.pawn_history_percent());
    }

    #[inline(always)]
    pub fn reward_continuations(
        &mut self,
        tune: &Tunables,
        piece_to: PieceTo,
        recent: &Recent,
        bonus: i32,
    ) {
        for &earlier in recent {
            if earlier != PieceTo::NONE {
                self.continuations[earlier.index()][piece_to.index()]
                    .reward(bonus, tune.continuation_percent());
            }
        }
    }
}

/// What the histories know of one node's quiet moves, in more detail than pruning asks for.
pub struct QuietOrder<'a> {
    butterfly: &'a [HistoryScore; FromTo::COUNT],
    continuations: [&'a ByPieceTo; 3],
    pawn_structure: &'a ByPieceTo,
}

impl QuietOrder<'_> {
    /// Starts loading what concerns the mover's pieces: two cache lines for each in each row.
    #[inline(always)]
    pub fn prefetch(&self, board: &Board) {
        let [last, second, fourth] = self.continuations;
        for row in [last, second, fourth, self.pawn_structure] {
            for role in Role::ALL {
                let first = Piece::new(board.turn(), role) as usize * 64;
                prefetch(&row[first]);
                prefetch(&row[first + 32]);
            }
        }
    }

    #[inline(always)]
    pub fn merit(&self, from_to: FromTo, piece_to: PieceTo) -> i32 {
        let ([last, second, fourth], index) = (self.continuations, piece_to.index());
        self.butterfly[from_to.index()].get()
            + last[index].get()
            + second[index].get()
            + fourth[index].get() / 2
            + self.pawn_structure[index].get()
    }
}

#[inline(always)]
fn pawn_structure(board: &Board) -> usize {
    board.pawn_key() as usize % PAWN_STRUCTURES
}
