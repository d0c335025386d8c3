//! The features of a position, which are the same for all its moves.

use shakmaty::attacks::attacks as attacks_of;
use shakmaty::{Bitboard, Color, Role, Square};

use super::rows::{ActiveRows, Axis, any_role, band, count, flag, role};
use super::survey::{Survey, menace, worth};
use crate::board::{Board, Piece};

/// Beyond these ratings there are too few games to learn from.
pub const RATINGS: (i32, i32) = (800, 2500);
pub const MIDDLE_RATING: i32 = 1600;

/// Nothing, a pawn or two, a minor piece, a rook, a queen.
#[inline(always)]
pub fn stake(pawns: i32) -> Axis {
    band(pawns, [1, 2, 3, 5, 8])
}

/// A move that was played, or a blank if the game does not go back so far.
#[derive(Clone, Copy)]
pub struct PastMove {
    pub known: bool,
    pub role: Role,
    pub from: Square,
    pub to: Square,
    pub victim: Option<Role>,
}

impl PastMove {
    fn new(mv: Option<shakmaty::Move>) -> Self {
        Self {
            known: mv.is_some(),
            role: mv.map_or(Role::Pawn, |mv| mv.role()),
            from: mv.and_then(|mv| mv.from()).unwrap_or(Square::A1),
            to: mv.map_or(Square::A1, |mv| mv.to()),
            victim: mv.and_then(|mv| mv.capture()),
        }
    }

    /// What the piece attacks, if it is still there.
    fn aim(self, board: &Board, color: Color) -> Bitboard {
        let there = self.known && board.pieces(color, self.role).contains(self.to);
        if there { attacks_of(self.to, self.role.of(color), board.occupied()) } else { Bitboard(0) }
    }
}

/// What is the same for every move.
pub struct Scene<'a> {
    pub board: &'a Board,
    pub us: Color,
    pub seen: Survey,
    /// Their last move, ours, and the two before.
    pub past: [PastMove; 4],
    pub their_aim: Bitboard,
    pub our_aim: Bitboard,
    /// The most that we could win, and that they could.
    pub stakes: (i32, i32),
    pub menaces: (usize, usize),
    /// The worth of all knights, bishops, rooks and queens.
    pub material: i32,
    pub lead: i32,
}

impl<'a> Scene<'a> {
    pub fn new(board: &'a Board, history: &[Option<shakmaty::Move>]) -> Self {
        let us = board.turn();
        let seen = Survey::new(board, us);
        let past = [0, 1, 2, 3].map(|ago| history.iter().rev().nth(ago).copied().flatten());
        let past = past.map(PastMove::new);
        let sum = |among: Bitboard| -> i32 {
            let of = |&role: &Role| worth(role) * (board.by_role(role) & among).count() as i32;
            Role::ALL[..5].iter().map(of).sum()
        };
        Self {
            board,
            us,
            past,
            their_aim: past[0].aim(board, !us),
            our_aim: past[1].aim(board, us),
            stakes: (seen.worst_loss(board.by_color(!us)), seen.worst_loss(board.by_color(us))),
            menaces: menaces(board, us, &seen),
            material: sum(!board.by_role(Role::Pawn)),
            lead: sum(board.by_color(us)) - sum(board.by_color(!us)),
            seen,
        }
    }

    #[inline(always)]
    pub fn square(&self, square: Square) -> Axis {
        count(self.us.fold_wb(square, square.flip_vertical()) as usize, 64)
    }

    #[inline(always)]
    pub fn rank(&self, square: Square) -> i32 {
        self.us.relative_rank(square.rank()) as i32
    }

    #[inline(always)]
    pub fn phase(&self) -> Axis {
        band(self.material, [25, 53])
    }

    #[inline(always)]
    pub fn is_ours(&self, square: Square) -> Axis {
        flag(self.board.by_color(self.us).contains(square))
    }

    pub fn describe(&self, elo: i32, rows: &mut ActiveRows) {
        let Self { board, us, past: [theirs, ours, ..], .. } = *self;
        // The first row is always active.
        rows.one([]);
        rows.each(board.occupied(), |at| [self.is_ours(at), role_on(board, at), self.square(at)]);
        // Each hundred points from the middle adds a row, so near ratings share most of theirs.
        for step in (RATINGS.0 + 50..RATINGS.1).step_by(100) {
            rows.when(if step < MIDDLE_RATING { elo < step } else { elo >= step }, []);
        }
        rows.one([band(self.material, [1, 7, 13, 21, 31, 41, 51, 57])]);
        rows.one([band(self.lead, [-8, -4, -2, 0, 1, 3, 5, 9])]);
        rows.one([flag(us.is_white()), flag(board.in_check())]);
        rows.each(board.castling_rooks(), |at| {
            [self.is_ours(at), count(at.file() as usize / 4, 2)]
        });
        let asleep = (board.by_role(Role::Knight) | board.by_role(Role::Bishop)) & us.backrank();
        rows.one([count((asleep & board.by_color(us)).count(), 5), self.phase()]);
        rows.one([stake(self.stakes.0), stake(self.stakes.1)]);
        rows.one([count(self.menaces.0, 4), count(self.menaces.1, 4)]);
        rows.one([flag(theirs.known), any_role(theirs.victim)]);
        rows.when(theirs.known, [role(theirs.role), self.square(theirs.to)]);
        rows.when(ours.known, [role(ours.role), self.square(ours.to)]);
    }
}

pub fn menaces(board: &Board, us: Color, seen: &Survey) -> (usize, usize) {
    (menace(board, us, &seen.ours, &seen.theirs), menace(board, !us, &seen.theirs, &seen.ours))
}

#[inline(always)]
pub fn role_on(board: &Board, square: Square) -> Axis {
    role(board.piece_at(square).map_or(Role::Pawn, Piece::role))
}
