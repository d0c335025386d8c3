//! All that the player is told during a game, and its wording.

use std::fmt;
use std::time::Duration;

use shakmaty::Square;

use super::touch::Duty;
use crate::coach::appraisal::Appraisal;
use crate::rules::words::{PlacedPiece, excerpt, list};
use crate::rules::{DrawClaim, Reason};

/// One thing to tell the player. Moves are in SAN, but for those that are quoted as typed.
pub enum Notice {
    // The course of the game.
    /// The engine's move, with its number.
    EngineMoved(String),
    InCheck,
    /// So many plies.
    TakenBack(usize),
    NothingToUndo,
    /// For standard error.
    Warning(String),
    // Moves.
    Unreadable(String),
    Illegal(String, Reason),
    LegalMoves(Vec<String>),
    NoPiece(Square),
    NotYours(Square),
    CannotMove(PlacedPiece, Duty),
    // Draws.
    MayClaim(DrawClaim),
    MayClaimWith(DrawClaim, String),
    ClaimGivenUp,
    OfferTooEarly,
    OfferDeclined,
    // The coach.
    Hint(Appraisal),
    Blunder(Appraisal),
    Why {
        by_player: bool,
        appraisal: Appraisal,
    },
    NothingToExplain,
    AnswerFirst,
    // Touch-move. The duty is the one that stands afterwards.
    TouchMoveIsOff,
    NoUndoUnderTouchMove,
    NextTouchFree(Duty),
    Adjusted(Vec<PlacedPiece>, Duty),
    Touched(Vec<PlacedPiece>, Duty),
    Objection {
        is_rook_first: bool,
        duty: Duty,
    },
    Restored(Duty),
    Queened,
    /// For a first illegal move, with the time that the engine gains.
    Penalty(Option<Duration>),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Notice::*;
        f.write_str(&match self {
            EngineMoved(name) => format!("Jadoube plays {name}"),
            InCheck => "You are in check.".into(),
            TakenBack(1) => "Your move is taken back.".into(),
            TakenBack(_) => "Your last move and the reply are taken back.".into(),
            NothingToUndo => "You have no move to take back.".into(),
            Warning(text) => text.clone(),

            Unreadable(text) => format!(
                "'{}' is neither a move nor a command. Try e4, Nf3 or g1f3, or type help.",
                excerpt(text)
            ),
            Illegal(text, reason) => format!("{} is illegal: {reason}.", excerpt(text)),
            LegalMoves(moves) => list(moves, "or"),
            NoPiece(square) => format!("There is no piece on {square}."),
            NotYours(square) => format!("The piece on {square} is not yours."),
            CannotMove(piece, duty) => format!("You cannot move {piece} now.{}", reminder(duty)),

            MayClaim(claim) => format!("You may claim a draw by {claim}: type draw."),
            MayClaimWith(claim, san) => format!("You may claim one by {claim}: type draw {san}"),
            ClaimGivenUp => "Having touched a piece, you cannot claim on this move.".into(),
            OfferTooEarly => "A draw can be agreed only after both players have moved.".into(),
            OfferDeclined => "Jadoube declines the draw.".into(),

            Hint(appraisal) => format!("Hint: {}", appraisal.as_advice()),
            Blunder(appraisal) => appraisal.without_remedy(),
            Why { by_player: true, appraisal } => format!("Your {appraisal:#}"),
            Why { appraisal, .. } => format!("Jadoube's {appraisal:#}"),
            NothingToExplain => "No move has been played yet.".into(),
            AnswerFirst => {
                "Type yes to take the move back, no to let it stand, or why for a better one."
                    .into()
            }

            TouchMoveIsOff => {
                "Touching binds nothing in this game: start one with --touch-move.".into()
            }
            NoUndoUnderTouchMove => "Under touch-move, a move cannot be taken back.".into(),
            NextTouchFree(duty) => format!("Your next touch is free.{}", reminder(duty)),
            Adjusted(pieces, duty) => {
                format!("You adjust {}.{}", list(pieces, "and"), reminder(duty))
            }
            Touched(pieces, duty) => {
                let why = if *duty == Duty::Free { " that obliges you to nothing, so" } else { "" };
                format!("You touch {}:{why} {duty}.", list(pieces, "and"))
            }
            Objection { is_rook_first: true, duty } => format!(
                "You touched that rook before the king, so you may not castle on that side.{}",
                reminder(duty)
            ),
            Objection { duty, .. } => format!("That move is not allowed now.{}", reminder(duty)),
            Restored(duty) => format!("It is taken back.{}", reminder(duty)),
            Queened => "The pawn becomes a queen.".into(),
            Penalty(time) => {
                let gain = match time.map(|time| time.as_secs()) {
                    None => "",
                    Some(60) => "Jadoube gains one minute. ",
                    Some(_) => "Jadoube gains two minutes. ",
                };
                format!("{gain}A second illegal move loses.")
            }
        })
    }
}

/// The duty that stands, as a sentence to follow another; nothing if there is none.
fn reminder(duty: &Duty) -> String {
    match duty {
        Duty::Free => String::new(),
        duty => format!(" By the touch-move rule, {duty}."),
    }
}
