//! Each side's men, and what they attack.

use fearless_simd::prelude::*;
use shakmaty::{Color, Role};

use super::sets::{Sets, around, either_side, leap, opposite, sets, slide, stack, unstack};
use crate::board::Board;

/// Squares for each role.
#[derive(Clone, Copy)]
pub struct ByRole<S: Simd> {
    pub pawn: Sets<S>,
    pub knight: Sets<S>,
    pub bishop: Sets<S>,
    pub rook: Sets<S>,
    pub queen: Sets<S>,
    pub king: Sets<S>,
}

impl<S: Simd> ByRole<S> {
    #[inline(always)]
    pub fn minor(&self) -> Sets<S> {
        self.knight | self.bishop
    }

    #[inline(always)]
    pub fn major(&self) -> Sets<S> {
        self.rook | self.queen
    }

    /// For all roles but pawn and king.
    #[inline(always)]
    pub fn piece(&self) -> Sets<S> {
        self.minor() | self.major()
    }

    #[inline(always)]
    fn opposite(&self) -> Self {
        Self {
            pawn: opposite(self.pawn),
            knight: opposite(self.knight),
            bishop: opposite(self.bishop),
            rook: opposite(self.rook),
            queen: opposite(self.queen),
            king: opposite(self.king),
        }
    }
}

/// A side's men and the squares that they attack, with a side in each lane.
#[derive(Clone, Copy)]
pub struct AttackMap<S: Simd> {
    pub men: ByRole<S>,
    pub all: Sets<S>,
    pub attacks: ByRole<S>,
    /// The squares that it attacks or defends.
    pub once: Sets<S>,
    /// Those that it does so twice or more. Two rooks or bishops count as one if they are on the
    /// same line, and two queens always.
    pub twice: Sets<S>,
}

/// Where a side could get at the other's men.
#[derive(Clone, Copy)]
pub struct Targets<S: Simd> {
    /// From where a bishop, a rook and a knight would give check.
    pub bishop_checks: Sets<S>,
    pub rook_checks: Sets<S>,
    pub knight_checks: Sets<S>,
    /// From where they would attack the other queen.
    pub queen_diagonals: Sets<S>,
    pub queen_straights: Sets<S>,
    pub queen_leaps: Sets<S>,
    /// The men, of either side, that alone stand between a slider and the other king.
    pub king_shields: Sets<S>,
    /// The same between a rook or bishop and the other queen.
    pub queen_shields: Sets<S>,
    /// From where a knight would attack a man that it could win, and from where two.
    pub knight_threats: Sets<S>,
    pub knight_forks: Sets<S>,
}

#[inline(always)]
fn of_role<S: Simd>(simd: S, board: &Board, role: Role) -> Sets<S> {
    sets(simd, board.by_role(role), board.by_role(role))
}

/// For the rank, the file and the two diagonals: what the rooks or bishops attack along it, what
/// the queens do, and what a queen would in place of the other king.
#[inline(always)]
fn lines<S: Simd>(men: &ByRole<S>, their_king: Sets<S>, empty: Sets<S>) -> [[Sets<S>; 3]; 4] {
    let straight = stack([men.rook, men.queen, their_king]);
    let diagonal = stack([men.bishop, men.queen, their_king]);
    let empty = stack([empty]);
    [
        unstack(slide::<1, S, _>(straight, empty)),
        unstack(slide::<8, S, _>(straight, empty)),
        unstack(slide::<7, S, _>(diagonal, empty)),
        unstack(slide::<9, S, _>(diagonal, empty)),
    ]
}

impl<S: Simd> AttackMap<S> {
    #[inline(always)]
    pub fn with_targets(simd: S, board: &Board) -> (Self, Targets<S>) {
        let all = sets(simd, board.by_color(Color::White), board.by_color(Color::Black));
        let men = ByRole {
            pawn: all & of_role(simd, board, Role::Pawn),
            knight: all & of_role(simd, board, Role::Knight),
            bishop: all & of_role(simd, board, Role::Bishop),
            rook: all & of_role(simd, board, Role::Rook),
            queen: all & of_role(simd, board, Role::Queen),
            king: all & of_role(simd, board, Role::King),
        };
        let (occupied, their_king) = (all | opposite(all), opposite(men.king));
        let (west, east) = either_side(men.pawn << 8);
        let [rank, file, falling, rising] = lines(&men, their_king, !occupied);
        let prey = opposite(men.major() | men.king | men.bishop & !(west | east));
        let (leaps, double_leaps) =
            leap(stack([men.knight, prey, their_king, opposite(men.queen)]));
        let ([knight, knight_threats, knight_checks, queen_leaps], [two_knights, knight_forks]) =
            (unstack(leaps), unstack(double_leaps));

        let attacks = ByRole {
            pawn: west | east,
            knight,
            bishop: falling[0] | rising[0],
            rook: rank[0] | file[0],
            queen: rank[1] | file[1] | falling[1] | rising[1],
            king: around(men.king) ^ men.king,
        };
        let mut once = attacks.pawn;
        let mut twice = west & east | two_knights | rank[0] & file[0] | falling[0] & rising[0];
        for more in [attacks.knight, attacks.bishop, attacks.rook, attacks.queen, attacks.king] {
            twice |= once & more;
            once |= more;
        }

        // A shield is seen from both ends of one line. From the other end of the board, a rising
        // diagonal is a falling one.
        let [mut king_shields, mut queen_shields] = [Sets::splat(simd, 0); 2];
        for ([slider, queen, king], theirs) in
            [(rank, rank), (file, file), (falling, rising), (rising, falling)]
        {
            king_shields |= (slider | queen) & king;
            queen_shields |= slider & opposite(theirs[1]);
        }
        let targets = Targets {
            bishop_checks: falling[2] | rising[2],
            rook_checks: rank[2] | file[2],
            knight_checks,
            queen_diagonals: opposite(falling[1] | rising[1]),
            queen_straights: opposite(rank[1] | file[1]),
            queen_leaps,
            king_shields: king_shields & occupied,
            queen_shields: queen_shields & occupied,
            knight_threats,
            knight_forks,
        };
        (Self { men, all, attacks, once, twice }, targets)
    }

    /// The other side in each lane.
    #[inline(always)]
    pub fn opposite(&self) -> Self {
        Self {
            men: self.men.opposite(),
            all: opposite(self.all),
            attacks: self.attacks.opposite(),
            once: opposite(self.once),
            twice: opposite(self.twice),
        }
    }
}
