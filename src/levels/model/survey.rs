//! What a player sees at a glance: who attacks what, and what hangs.

use shakmaty::attacks::attacks as attacks_of;
use shakmaty::{Bitboard, Color, Role, Square};

use crate::board::{Board, attacks};
use crate::cpu::SCALAR;

/// In pawns, as people count.
pub fn worth(role: Role) -> i32 {
    [1, 3, 3, 5, 9, 100][role as usize - 1]
}

/// The squares that one side attacks.
#[derive(Default)]
pub struct Reach {
    by_role: [Bitboard; 6],
    pub all: Bitboard,
    pub twice: Bitboard,
    /// The moves of its knights, bishops, rooks and queens.
    pub mobility: i32,
    /// The attacks of those pieces on the squares round the other king.
    pub pressure: i32,
}

impl Reach {
    fn new(board: &Board, color: Color) -> Self {
        let (west, east) = attacks::pawns_by_side(color, board.pieces(color, Role::Pawn));
        let mut reach = Self { all: west | east, twice: west & east, ..Self::default() };
        reach.by_role[0] = reach.all;
        let ring = attacks::king(board.king(!color));
        for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King] {
            for square in board.pieces(color, role) {
                let seen = attacks_of(square, role.of(color), board.occupied());
                reach.by_role[role as usize - 1] |= seen;
                reach.twice |= reach.all & seen;
                reach.all |= seen;
                if role != Role::King {
                    reach.mobility += (seen & !board.by_color(color)).count() as i32;
                    reach.pressure += (seen & ring).count() as i32;
                }
            }
        }
        reach
    }

    pub fn by(&self, role: Role) -> Bitboard {
        self.by_role[role as usize - 1]
    }

    pub fn cheapest(&self, square: Square) -> Option<Role> {
        Role::ALL.into_iter().find(|&role| self.by(role).contains(square))
    }

    /// None, one, or several.
    pub fn attackers(&self, square: Square) -> usize {
        usize::from(self.all.contains(square)) + usize::from(self.twice.contains(square))
    }
}

/// A position as the side that chooses a move sees it, before or after that move.
pub struct Survey {
    pub ours: Reach,
    pub theirs: Reach,
    /// The pieces, of either side, that can be taken with profit.
    pub hanging: Bitboard,
    losses: [u8; 64],
}

impl Survey {
    pub fn new(board: &Board, us: Color) -> Self {
        let (ours, theirs) = (Reach::new(board, us), Reach::new(board, !us));
        let (mut hanging, mut losses) = (Bitboard::EMPTY, [0; 64]);
        for (attacker, reach) in [(us, &ours), (!us, &theirs)] {
            for square in reach.all & board.by_color(!attacker) & !board.by_role(Role::King) {
                let prize = board.piece_at(square).map_or(0, |piece| worth(piece.role()));
                let loss = exchange(board, square, attacker, board.occupied(), prize);
                hanging.set(square, loss > 0);
                losses[square as usize] = loss as u8;
            }
        }
        Self { ours, theirs, hanging, losses }
    }

    /// What is lost, by SEE, if the piece on `square` is taken.
    pub fn loss(&self, square: Square) -> i32 {
        self.losses[square as usize].into()
    }

    pub fn worst_loss(&self, among: Bitboard) -> i32 {
        (self.hanging & among).into_iter().map(|square| self.loss(square)).max().unwrap_or(0)
    }
}

/// What `color` gains by capturing `prize` on `square`, or nothing if it does better not to.
fn exchange(board: &Board, square: Square, color: Color, occupied: Bitboard, prize: i32) -> i32 {
    let attackers = board.attackers(SCALAR, square, occupied) & occupied & board.by_color(color);
    let with = |role| Some((role, (attackers & board.by_role(role)).first()?));
    Role::ALL.into_iter().find_map(with).map_or(0, |(role, from)| {
        (prize - exchange(board, square, !color, occupied.without(from), worth(role))).max(0)
    })
}

/// How near `color` is to mating: 0 for no safe check, 1 for some, 2 for the queen's beside the
/// king, 3 for one on a back rank that the king cannot leave.
pub fn menace(board: &Board, color: Color, attack: &Reach, defence: &Reach) -> usize {
    let (king, open) = (board.king(!color), !board.by_color(color));
    let checks = |role: Role| attacks_of(king, role.of(color), board.occupied()) & attack.by(role);
    let (ring, safe) = (attacks::king(king), open & !defence.all);
    let heavy = checks(Role::Rook) | checks(Role::Queen);
    let rank = Bitboard::from(king.rank());
    let flights = ring & !rank & !board.by_color(!color) & !attack.all;
    if flights.is_empty() && (heavy & rank & safe).any() {
        3
    } else if (attack.by(Role::Queen) & ring & open & attack.twice & !defence.twice).any() {
        2
    } else {
        ((heavy | checks(Role::Knight) | checks(Role::Bishop)) & safe).any().into()
    }
}

/// The squares in front of `square`, for `color`: on its file, and on the two beside it.
pub fn spans(square: Square, color: Color) -> (Bitboard, Bitboard) {
    let file = Bitboard::from(square.file());
    let ahead = |file: Bitboard| match color {
        Color::White => file & Bitboard(!0xff << (8 * square.rank() as u32)),
        Color::Black => file & Bitboard(!(!0 << (8 * square.rank() as u32))),
    };
    let beside = attacks::pawns(Color::White, file) | attacks::pawns(Color::Black, file);
    (ahead(file), ahead(beside))
}

/// Whether a pawn of `color` on `square` would be a passed one.
pub fn is_passed(board: &Board, square: Square, color: Color) -> bool {
    let (file, beside) = spans(square, color);
    !(file | beside).intersects(board.pieces(!color, Role::Pawn))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Game;

    fn survey(fen: &str) -> (Board, Survey) {
        let board = Board::from_position(Game::from_fen(fen, false).unwrap().position());
        (board, Survey::new(&board, Color::White))
    }

    #[test]
    fn a_piece_hangs_for_what_the_whole_exchange_costs() {
        let (_, seen) = survey("4k3/8/2p2p2/3r2n1/1N5P/8/8/4K3 w - - 0 1");
        assert_eq!(seen.hanging, Bitboard::from(Square::D5).with(Square::G5).with(Square::C6));
        assert_eq!([Square::D5, Square::G5, Square::C6].map(|at| seen.loss(at)), [2, 2, 1]);
    }

    #[test]
    fn the_classic_mating_threats_are_seen() {
        let scholars = "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3";
        let back_rank = "6k1/5ppp/8/8/8/8/8/R3K3 b - - 0 1";
        let with_air = "6k1/5pp1/7p/8/8/8/8/R3K3 b - - 0 1";
        let menaces = [scholars, back_rank, with_air].map(survey);
        let menaces = menaces.map(|(board, s)| menace(&board, Color::White, &s.ours, &s.theirs));
        assert_eq!(menaces, [2, 3, 1]);
    }
}
