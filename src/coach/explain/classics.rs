//! The endings that every book names, in which more material does not win.

use std::fmt;

use shakmaty::{Bitboard, Board, Chess, Color, File, Position, Rank, Role, Square};

use crate::coach::king::king;
use crate::rules::words::{player_name, role_name};

/// A kind of ending that is drawn, as a rule or for certain. It displays as a few sentences.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassicDraw {
    TwoKnights,
    /// Pawns on one rook's file, with at most a bishop that cannot attack `corner`.
    WrongCorner {
        defender: Color,
        corner: Square,
        has_bishop: bool,
        is_held: bool,
    },
    OppositeBishops,
    /// A rook against this.
    RookAgainstMinor(Role),
    /// A rook and this against a rook.
    MinorUp(Role),
    /// Rook and pawn against a rook and a king in front of the pawn, which is held on this rank.
    Philidor(Color, Rank),
    /// A queen against a pawn on this file, one step from promotion.
    PawnAgainstQueen(File),
}

impl ClassicDraw {
    /// The kind that `position` is of. Unless it [is certain](Self::is_certain), it may be one of
    /// the exceptions.
    pub fn of(position: &Chess) -> Option<Self> {
        Color::ALL.into_iter().find_map(|strong| Self::against(position, strong))
    }

    /// Whether it is a draw with best play, unless there is a mate in one.
    pub fn is_certain(self) -> bool {
        matches!(self, Self::TwoKnights | Self::WrongCorner { is_held: true, .. })
    }

    fn against(position: &Chess, strong: Color) -> Option<Self> {
        use Role::{Bishop, Knight, Pawn, Queen, Rook};
        let (board, weak) = (position.board(), !strong);
        let (attacker, defender) = (king(position, strong).square, king(position, weak).square);
        let pawn = board.pawns().first();
        let rank = |square: Square| strong.relative_rank(square.rank());
        match (&army(board, strong)[..], &army(board, weak)[..]) {
            ([Knight, Knight], []) => Some(Self::TwoKnights),
            ([Pawn, ..], []) => wrong_corner(board, weak, defender),
            ([Rook], &[minor @ (Knight | Bishop)]) => Some(Self::RookAgainstMinor(minor)),
            (&[minor @ (Knight | Bishop), Rook], [Rook]) => Some(Self::MinorUp(minor)),
            ([Pawn, Rook], [Rook]) => {
                let pawn = pawn?;
                let is_in_front = defender.file() == pawn.file() && rank(defender) >= Rank::Seventh;
                let is_in_time = rank(pawn).max(rank(attacker)) <= Rank::Fifth;
                let line = strong.relative_rank(Rank::Sixth);
                (is_in_front && is_in_time).then_some(Self::Philidor(weak, line))
            }
            ([Queen], [Pawn]) => {
                let pawn =
                    pawn.filter(|&at| rank(at) == Rank::Second && at.distance(defender) <= 2)?;
                let can_hide = [File::A, File::C, File::F, File::H].contains(&pawn.file());
                can_hide.then_some(Self::PawnAgainstQueen(pawn.file()))
            }
            ([more @ .., Bishop], [fewer @ .., Bishop]) if more.len() > fewer.len() => {
                let only_pawns = more.iter().chain(fewer).all(|&role| role == Pawn);
                let are_opposite = (board.bishops() & Bitboard::LIGHT_SQUARES).count() == 1;
                (only_pawns && are_opposite).then_some(Self::OppositeBishops)
            }
            _ => None,
        }
    }
}

/// What `color` has beside its king, the least first.
fn army(board: &Board, color: Color) -> Vec<Role> {
    let squares = board.by_color(color) & !board.kings();
    let mut roles: Vec<Role> = squares.into_iter().filter_map(|at| board.role_at(at)).collect();
    roles.sort();
    roles
}

/// Nothing can attack the corner, so a king on it or next to it goes to and fro for ever.
fn wrong_corner(board: &Board, defender: Color, king: Square) -> Option<ClassicDraw> {
    let file = [File::A, File::H].into_iter().find(|&file| board.pawns().is_subset(file))?;
    let corner = Square::from_coords(file, defender.backrank());
    let pieces = board.occupied() & !board.kings() & !board.pawns();
    let is_wrong = |at: Square| board.bishops().contains(at) && at.is_light() != corner.is_light();
    let (has_bishop, is_held) = (pieces.any(), king.distance(corner) <= 1);
    // With no bishop and the king far away, the rule of the square has more to say.
    (pieces.into_iter().all(is_wrong) && (has_bishop || is_held))
        .then_some(ClassicDraw::WrongCorner { defender, corner, has_bishop, is_held })
}

impl fmt::Display for ClassicDraw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::TwoKnights => f.write_str(
                "Two knights cannot force mate against a bare king: it would be stalemate a move \
                 before. Mate comes only if the king walks into it.",
            ),
            Self::WrongCorner { defender, corner, has_bishop, is_held } => {
                let (name, why) = match has_bishop {
                    true => ("The wrong bishop", ", and the bishop can never attack that square"),
                    false => ("A rook's pawn", ""),
                };
                let defender = player_name(defender);
                let outlook = match is_held {
                    true => format!("{defender}'s king holds the corner"),
                    false => format!("If {defender}'s king gets to that corner"),
                };
                let and = if is_held { " and" } else { "," };
                write!(
                    f,
                    "{name}: the pawn promotes on {corner}{why}. {outlook}{and} it cannot be driven \
                     out, only stalemated, so it is a draw."
                )
            }
            Self::OppositeBishops => f.write_str(
                "Bishops of opposite colours: this is often a draw even a pawn or two down, as the \
                 defender blocks the pawns on squares that the other bishop cannot attack.",
            ),
            Self::RookAgainstMinor(Role::Bishop) => f.write_str(
                "Rook against bishop is a draw as a rule. The defending king makes for a corner \
                 that its bishop cannot reach.",
            ),
            Self::RookAgainstMinor(_) => f.write_str(
                "Rook against knight is a draw as a rule. The defender keeps the knight near the \
                 king, and both out of the corners.",
            ),
            Self::MinorUp(minor) => write!(
                f,
                "Rook and {} against rook is a draw as a rule, though it takes care. The defender \
                 keeps the king off the edge, and is glad to trade rooks.",
                role_name(minor)
            ),
            Self::Philidor(defender, rank) => write!(
                f,
                "Philidor's draw: {}'s king is in front of the pawn. The rook keeps the other king \
                 off rank {rank} until the pawn steps there, and then checks from behind.",
                player_name(defender)
            ),
            Self::PawnAgainstQueen(file) => write!(
                f,
                "Against a pawn on the {file}-file that is about to promote, a queen wins only if \
                 its king is near. The defending king hides in the corner, where it would be \
                 stalemated."
            ),
        }
    }
}
