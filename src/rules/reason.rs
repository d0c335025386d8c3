//! The reasons why a move can be illegal, and their wording.

use std::fmt;

use shakmaty::{CastlingSide, Color, File, Piece, Rank, Role, Square};

use super::words::{PlacedPiece, list, player_name, role_name, wing_name};

/// The rule that a move breaks. `piece` or `pawn` is what moves, and `by` is what prevents it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    // The piece that is named.
    EmptySquare { square: Square },
    NotYours { piece: PlacedPiece },
    OtherPiece { piece: PlacedPiece, named: Role },
    NoSuchPiece { piece: Piece, file: Option<File>, rank: Option<Rank> },
    Ambiguous { moves: Vec<String> },
    // How it moves.
    AlreadyThere { piece: PlacedPiece },
    NotItsMove { piece: PlacedPiece, to: Square },
    NoneReaches { pieces: Vec<PlacedPiece>, to: Square },
    Blocked { piece: PlacedPiece, by: PlacedPiece },
    OwnPiece { piece: PlacedPiece },
    // Pawns.
    LateDoubleStep { pawn: PlacedPiece },
    PawnBlocked { pawn: PlacedPiece, by: PlacedPiece },
    NothingToCapture { pawn: PlacedPiece, to: Square },
    LateEnPassant { victim: PlacedPiece },
    PromotionMissing { pawn: PlacedPiece, to: Square },
    PromotionPiece { role: Role },
    NoPromotion { piece: PlacedPiece, to: Square },
    // The king's safety.
    Pinned { piece: PlacedPiece, by: PlacedPiece },
    EnPassantExposes { by: PlacedPiece },
    StillInCheck { by: Vec<PlacedPiece> },
    IntoCheck { to: Square, by: Vec<PlacedPiece> },
    KingsTouch { to: Square, other: PlacedPiece },
    // Castling.
    CastlingRightGone { color: Color, side: CastlingSide },
    CastlingBlocked { by: PlacedPiece },
    CastlingInCheck { by: Vec<PlacedPiece> },
    CastlingCrosses { square: Square, by: Vec<PlacedPiece> },
    CastlingLands { square: Square, by: Vec<PlacedPiece> },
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
        let all = |pieces: &[PlacedPiece]| list(pieces, "and");
        f.write_str(&match self {
            EmptySquare { square } => format!("there is no piece on {square}"),
            NotYours { piece } => {
                let (owner, mover) = (player_name(piece.color), player_name(!piece.color));
                format!("{piece} is not yours: it is {owner}'s, and it is {mover}'s move")
            }
            OtherPiece { piece, named } => format!("{piece} is not a {}", role_name(*named)),
            NoSuchPiece { piece, file, rank } => no_such_piece(*piece, *file, *rank),
            Ambiguous { moves } => format!("it is ambiguous between {}", list(moves, "and")),

            AlreadyThere { piece } => format!("{piece} is already on that square"),
            NotItsMove { piece, to } => {
                format!("{piece} cannot move to {to}: {}", gait(piece.role))
            }
            NoneReaches { pieces, to } => none_reaches(pieces, *to),
            Blocked { piece, by } => {
                let obstacle = role_name(by.role);
                format!("the path of {piece} is blocked on {} by a {obstacle}", by.square)
            }
            OwnPiece { piece } => format!("{piece} is your own piece, so you cannot capture it"),

            LateDoubleStep { pawn } => {
                format!("{pawn} cannot advance two squares: a pawn does so only on its first move")
            }
            PawnBlocked { pawn, by } if pawn.color == by.color => {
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
            NoPromotion { piece, to } => {
                format!(
                    "{piece} cannot promote on {to}: only a pawn that reaches the last rank does"
                )
            }

            Pinned { piece, by } => {
                format!("{piece} is pinned by {by}, and may not expose its king")
            }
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

fn none_reaches(pieces: &[PlacedPiece], to: Square) -> String {
    let role = pieces.first().map_or(Role::Pawn, |piece| piece.role);
    let squares = list(pieces.iter().map(|piece| piece.square), "and");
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
