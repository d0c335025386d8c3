//! King and pawn against king, solved, so that a rule of thumb can be held against the truth.

use once_cell::sync::Lazy;
use shakmaty::{Chess, Color, Move, Position, Rank, Role, Square, attacks};

/// Any won position reaches its next pawn move within this many plies.
pub const LONGEST_WAIT: u32 = 22;

/// For each [`Placement::index`], whether White wins.
static WINS: Lazy<Vec<bool>> = Lazy::new(solve);

/// A position of king and pawn against king, far enough from the 50-move rule to ignore it.
#[derive(Clone, Copy, Debug)]
pub struct Kpk {
    /// The side with the pawn.
    pub strong: Color,
    placement: Placement,
    strong_to_move: bool,
}

impl Kpk {
    /// `position`, if it is of this kind.
    pub fn of(position: &Chess) -> Option<Self> {
        Self::ignoring_clock(position).filter(|_| position.halfmoves() <= 100 - LONGEST_WAIT)
    }

    fn ignoring_clock(position: &Chess) -> Option<Self> {
        let board = position.board();
        let pawn = board.pawns().single_square().filter(|_| board.occupied().count() == 3)?;
        let strong = board.color_at(pawn)?;
        let as_white = |square: Square| strong.fold_wb(square, square.flip_vertical());
        let placement = Placement {
            king: as_white(board.king_of(strong)?),
            pawn: as_white(pawn),
            defender: as_white(board.king_of(!strong)?),
        };
        Some(Self { strong, placement, strong_to_move: position.turn() == strong })
    }

    /// Whether the pawn wins with best play.
    pub fn is_won(self) -> bool {
        WINS[self.placement.index(self.strong_to_move)]
    }

    /// Whether the pawn would win with the other side to move; `None` if a king is in check.
    pub fn is_won_after_pass(self) -> Option<bool> {
        let passed = Self { strong_to_move: !self.strong_to_move, ..self };
        self.placement.is_legal(true).then(|| passed.is_won())
    }

    /// Whether the legal move `m` leaves the result of `position` as it is.
    pub fn keeps_result(self, position: &Chess, m: Move) -> bool {
        let mut after = position.clone();
        after.play_unchecked(m);
        let is_won = match m.promotion() {
            Some(Role::Queen | Role::Rook) => {
                !after.is_stalemate() && after.capture_moves().is_empty()
            }
            _ => Self::ignoring_clock(&after).is_some_and(Self::is_won),
        };
        is_won == self.is_won()
    }
}

/// White's king and pawn, and Black's king.
#[derive(Clone, Copy, Debug)]
struct Placement {
    king: Square,
    pawn: Square,
    defender: Square,
}

impl Placement {
    fn index(self, white_to_move: bool) -> usize {
        let squares = [self.pawn, self.king, self.defender];
        squares.iter().fold(usize::from(white_to_move), |index, &s| 64 * index + usize::from(s))
    }

    fn is_legal(self, white_to_move: bool) -> bool {
        let in_check = attacks::pawn_attacks(Color::White, self.pawn).contains(self.defender);
        let apart = self.pawn != self.king && self.pawn != self.defender;
        apart && self.king.distance(self.defender) > 1 && !(white_to_move && in_check)
    }

    fn white_has_a_win(self, wins: &[bool]) -> bool {
        // An illegal position is never marked as won, so king steps need no test of their own.
        let won = |after: Self| wins[after.index(false)];
        let step =
            |from: Square| from.offset(8).filter(|&to| to != self.king && to != self.defender);
        let pawn_wins = step(self.pawn).is_some_and(|pawn| match pawn.rank() {
            Rank::Eighth => self.defender.distance(pawn) > 1 || self.king.distance(pawn) == 1,
            Rank::Third if step(pawn).is_some_and(|pawn| won(Self { pawn, ..self })) => true,
            _ => won(Self { pawn, ..self }),
        });
        pawn_wins
            || attacks::king_attacks(self.king).into_iter().any(|king| won(Self { king, ..self }))
    }

    /// A pawn cannot mate, so to have no move is stalemate. A capture leads to no won position.
    fn black_must_lose(self, wins: &[bool]) -> bool {
        let guarded =
            attacks::king_attacks(self.king) | attacks::pawn_attacks(Color::White, self.pawn);
        let steps = attacks::king_attacks(self.defender) & !guarded;
        steps.any() && steps.into_iter().all(|defender| wins[Self { defender, ..self }.index(true)])
    }
}

/// Marks wins until no more appear. A pawn never goes back, so each of its squares is settled in
/// turn, from the seventh rank down.
fn solve() -> Vec<bool> {
    let mut wins = vec![false; 2 * 64 * 64 * 64];
    for &pawn in Square::ALL[8..56].iter().rev() {
        while mark_wins(pawn, &mut wins) {}
    }
    wins
}

fn mark_wins(pawn: Square, wins: &mut [bool]) -> bool {
    let mut found = false;
    for king in Square::ALL {
        for defender in Square::ALL {
            let placement = Placement { king, pawn, defender };
            for white in [true, false] {
                let index = placement.index(white);
                if !wins[index] && placement.is_legal(white) {
                    wins[index] = if white {
                        placement.white_has_a_win(wins)
                    } else {
                        placement.black_must_lose(wins)
                    };
                    found |= wins[index];
                }
            }
        }
    }
    found
}
