//! The reasons why a move can be illegal, and their wording.

use std::fmt;

use shakmaty::{CastlingSide, Color, File, Piece, Rank, Role, Square};

use super::words::{Man, list, player_name, role_name, wing_name};

/// The rule that a move breaks. `man` or `pawn` is what moves, and `by` is what prevents it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant's wording below is its description")]
pub enum Reason {
    // The man that is named.
    EmptySquare { square: Square },
    NotYours { man: Man },
    OtherPiece { man: Man, named: Role },
    NoSuchPiece { piece: Piece, file: Option<File>, rank: Option<Rank> },
    Ambiguous { moves: Vec<String> },
    // How it moves.
    AlreadyThere { man: Man },
    NotItsMove { man: Man, to: Square },
    NoneReaches { men: Vec<Man>, to: Square },
    Blocked { man: Man, by: Man },
    OwnPiece { man: Man },
    // Pawns.
    LateDoubleStep { pawn: Man },
    PawnBlocked { pawn: Man, by: Man },
    NothingToCapture { pawn: Man, to: Square },
    LateEnPassant { victim: Man },
    PromotionMissing { pawn: Man, to: Square },
    PromotionPiece { role: Role },
    NoPromotion { man: Man, to: Square },
    // The king's safety.
    Pinned { man: Man, by: Man },
    EnPassantExposes { by: Man },
    StillInCheck { by: Vec<Man> },
    IntoCheck { to: Square, by: Vec<Man> },
    KingsTouch { to: Square, other: Man },
    // Castling.
    CastlingRightGone { color: Color, side: CastlingSide },
    CastlingBlocked { by: Man },
    CastlingInCheck { by: Vec<Man> },
    CastlingCrosses { square: Square, by: Vec<Man> },
    CastlingLands { square: Square, by: Vec<Man> },
}

impl Reason {
    /// How near the move came to being legal. The nearest miss is most likely the move meant.
    pub(super) fn nearness(&self) -> u8 {
        use Reason::*;
        match self {
            EmptySquare { .. } | NotYours { .. } | OtherPiece { .. } | NoSuchPiece { .. } => 0,
            NotItsMove { .. } | NoneReaches { .. } => 1,
            AlreadyThere { .. } | LateDoubleStep { .. } => 2,
            Blocked { .. } | NothingToCapture { .. } => 3,
            OwnPiece { .. } | PawnBlocked { .. } | LateEnPassant { .. } => 4,
            PromotionMissing { .. } | PromotionPiece { .. } | NoPromotion { .. } => 6,
            Ambiguous { .. } => 7,
            _ => 5,
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Reason::*;
        let all = |men: &[Man]| list(men, "and");
        f.write_str(&match self {
            EmptySquare { square } => format!("there is no piece on {square}"),
            NotYours { man } => {
                let (owner, mover) = (player_name(man.piece.color), player_name(!man.piece.color));
                format!("{man} is not yours: it is {owner}'s, and it is {mover}'s move")
            }
            OtherPiece { man, named } => format!("{man} is not a {}", role_name(*named)),
            NoSuchPiece { piece, file, rank } => no_such_piece(*piece, *file, *rank),
            Ambiguous { moves } => format!("it is ambiguous between {}", list(moves, "and")),

            AlreadyThere { man } => format!("{man} is already on that square"),
            NotItsMove { man, to } => {
                format!("{man} cannot move to {to}: {}", gait(man.piece.role))
            }
            NoneReaches { men, to } => none_reaches(men, *to),
            Blocked { man, by } => {
                let obstacle = role_name(by.piece.role);
                format!("the path of {man} is blocked on {} by a {obstacle}", by.square)
            }
            OwnPiece { man } => format!("{man} is your own piece, so you cannot capture it"),

            LateDoubleStep { pawn } => {
                format!("{pawn} cannot advance two squares: a pawn does so only on its first move")
            }
            PawnBlocked { pawn, by } if pawn.piece.color == by.piece.color => {
                format!("{pawn} is blocked by {by}")
            }
            PawnBlocked { pawn, by } => {
                format!("{pawn} is blocked by {by}: a pawn captures only diagonally")
            }
            NothingToCapture { pawn, to } => {
                format!("{pawn} moves diagonally only to capture, and there is nothing on {to}")
            }
            LateEnPassant { victim } => format!(
                "en passant is allowed only straight after a double step, \
                 and {victim} has not just made one"
            ),
            PromotionMissing { to, .. } => format!(
                "a promotion needs its piece: on {to} the pawn must become \
                 a queen, rook, bishop or knight (add Q, R, B or N)"
            ),
            PromotionPiece { role } => format!(
                "a pawn promotes to a queen, rook, bishop or knight, not to a {}",
                role_name(*role)
            ),
            NoPromotion { man, to } => {
                format!("{man} cannot promote on {to}: only a pawn that reaches the last rank does")
            }

            Pinned { man, by } => format!("{man} is pinned by {by}, and may not expose its king"),
            EnPassantExposes { by } => {
                format!("capturing en passant would leave the king in check from {by}")
            }
            StillInCheck { by } => format!("it leaves the king in check from {}", all(by)),
            IntoCheck { to, by } => format!("on {to} the king would be in check from {}", all(by)),
            KingsTouch { to, other } => format!("kings may not touch, and {to} is next to {other}"),

            CastlingRightGone { color, side } => format!(
                "{} has lost the right to castle {}: the king or that rook has moved, \
                 or the rook was captured",
                player_name(*color),
                wing_name(*side)
            ),
            CastlingBlocked { by } => {
                format!("castling needs a clear path between king and rook, and {by} is in the way")
            }
            CastlingInCheck { by } => {
                format!("the king may not castle while it is in check from {}", all(by))
            }
            CastlingCrosses { square, by } => {
                format!(
                    "in castling the king would cross {square}, which is attacked by {}",
                    all(by)
                )
            }
            CastlingLands { square, by } => format!(
                "in castling the king would land on {square}, which is attacked by {}",
                all(by)
            ),
        })
    }
}

fn no_such_piece(piece: Piece, file: Option<File>, rank: Option<Rank>) -> String {
    let place = match (file, rank) {
        (Some(file), _) => format!(" on the {file}-file"),
        (None, Some(rank)) => format!(" on rank {rank}"),
        (None, None) => String::new(),
    };
    format!("{} has no {}{place}", player_name(piece.color), role_name(piece.role))
}

fn none_reaches(men: &[Man], to: Square) -> String {
    let role = men.first().map_or(Role::Pawn, |man| man.piece.role);
    let squares = list(men.iter().map(|man| man.square), "and");
    format!("the {}s on {squares} cannot move to {to}: {}", role_name(role), gait(role))
}

fn gait(role: Role) -> &'static str {
    match role {
        Role::Pawn => "a pawn moves one square forwards (or two at first), and captures diagonally",
        Role::Knight => "a knight moves in an L, two squares one way and one to the side",
        Role::Bishop => "a bishop moves only along diagonals",
        Role::Rook => "a rook moves only along ranks and files",
        Role::Queen => "a queen moves only along ranks, files and diagonals",
        Role::King => "a king moves one square at a time, except in castling",
    }
}
