//! One test for each reason why a move can be illegal.

use super::{START, game};
use crate::rules::{MoveError, Reason};

macro_rules! reasons {
    ($($name:ident: $fen:expr, $text:literal => $variant:ident, $words:literal;)*) => {$(
        #[test]
        fn $name() {
            let Err(MoveError::Illegal(_, why)) = game($fen, "").play($text) else {
                panic!("not refused as illegal");
            };
            assert!(matches!(why.0, Reason::$variant { .. }), "{why:?}");
            assert!(why.to_string().contains($words), "{why}");
        }
    )*};
}

const PROMOTING: &str = "7k/4P3/8/8/8/8/8/K7 w";

reasons! {
    empty_square: START, "e4e5" => EmptySquare, "no piece on e4";
    not_yours: START, "e7e5" => NotYours, "the pawn on e7 is not yours";
    other_piece: START, "Bg1f3" => OtherPiece, "the knight on g1 is not a bishop";
    no_such_piece: PROMOTING, "Qd4" => NoSuchPiece, "White has no queen";
    no_such_pawn: PROMOTING, "a4" => NoSuchPiece, "no pawn on the a-file";
    ambiguous: "4k3/8/8/8/8/5N2/8/1N2K3 w", "Nd2" => Ambiguous, "between Nbd2 and Nfd2";

    already_there: START, "g1g1" => AlreadyThere, "the knight on g1 is already";
    not_its_move: START, "c1c3" => NotItsMove, "the bishop on c1 cannot move to c3";
    pawn_backwards: PROMOTING, "e6" => NotItsMove, "the pawn on e7 cannot move to e6";
    none_reaches: START, "Nd4" => NoneReaches, "the knights on b1 and g1 cannot move to d4";
    blocked: "4k3/8/8/8/3p4/2N5/8/B3K3 w", "Be5" => Blocked, "blocked on c3";
    nearest_miss: START, "Bc4" => Blocked, "the bishop on f1 is blocked on e2";
    own_piece: START, "Nd2" => OwnPiece, "the pawn on d2 is your own";

    late_double_step: "4k3/8/8/8/8/4P3/8/4K3 w", "e5" => LateDoubleStep, "only on its first move";
    pawn_jumps: "4k3/8/8/8/8/4n3/4P3/4K3 w", "e4" => Blocked, "blocked on e3 by a knight";
    pawn_blocked: "4k3/8/8/4p3/4P3/8/8/4K3 w", "e5" => PawnBlocked, "captures only diagonally";
    nothing_to_capture: START, "exd3" => NothingToCapture, "nothing on d3";
    late_en_passant: "4k3/8/8/3pP3/8/8/8/4K3 w", "exd6" => LateEnPassant, "the pawn on d5 has not";
    promotion_missing: PROMOTING, "e8" => PromotionMissing, "a promotion needs its piece";
    promotion_piece: PROMOTING, "e8=K" => PromotionPiece, "not to a king";
    no_promotion: START, "e4=Q" => NoPromotion, "cannot promote on e4";

    pinned: "4k3/8/8/b7/8/2N5/8/4K3 w", "Nd5" => Pinned, "pinned by the bishop on a5";
    en_passant_exposes: "7k/8/8/KPp4r/8/8/8/8 w - c6", "bxc6" => EnPassantExposes, "rook on h5";
    still_in_check: "4r2k/8/8/8/8/8/P7/4K3 w", "a3" => StillInCheck, "check from the rook on e8";
    half_of_a_double_check: "R3r2k/8/8/8/8/5n2/8/4K3 w", "Rxe8" => StillInCheck, "knight on f3";
    into_check: "3r3k/8/8/8/8/8/8/4K3 w", "Kd1" => IntoCheck, "check from the rook on d8";
    along_the_check: "4r2k/8/8/8/8/8/4K3/8 w", "Ke1" => IntoCheck, "check from the rook on e8";
    kings_touch: "8/8/8/4k3/8/4K3/8/8 w", "Ke4" => KingsTouch, "e4 is next to the king on e5";

    castling_right_gone: "4k3/8/8/8/8/8/8/R3K2R w Q", "e1g1" => CastlingRightGone, "kingside";
    castling_blocked: "4k3/8/8/8/8/8/8/RN2K3 w Q", "O-O-O" => CastlingBlocked, "knight on b1";
    castling_in_check: "k3r3/8/8/8/8/8/8/4K2R w K", "O-O" => CastlingInCheck, "rook on e8";
    castling_crosses: "k4r2/8/8/8/8/8/8/4K2R w K", "O-O" => CastlingCrosses, "cross f1";
    castling_lands: "k5r1/8/8/8/8/8/8/4K2R w K", "O-O" => CastlingLands, "land on g1";
    castling_unshields: "k7/8/8/8/8/8/8/rR3K2 w B", "O-O-O" => CastlingLands, "rook on a1";
}
