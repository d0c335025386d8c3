//! The ways in which a game at the board ends.

use shakmaty::{Chess, Color, Position};

use crate::formats::pgn::GameResult;
use crate::rules::words::player_name;
use crate::rules::{DrawClaim, Ending};

#[derive(Clone, Copy, Debug)]
pub enum End {
    OnTheBoard(Ending),
    Claimed(DrawClaim),
    Agreed,
    /// This side loses, unless the other cannot mate (Articles 5.1.2, 6.9 and 7.5.5).
    Forfeit(Color, Forfeit),
    Unfinished,
}

#[derive(Clone, Copy, Debug)]
pub enum Forfeit {
    Resignation,
    Time,
    IllegalMoves,
}

/// The plies that are played through to see whether forced moves leave any way to mate.
const LOOK_AHEAD: u32 = 4;

fn may_mate(position: &Chess, side: Color, plies: u32) -> bool {
    if position.is_checkmate() {
        return position.turn() != side;
    }
    let leaves_hope =
        |m| position.clone().play(m).is_ok_and(|next| may_mate(&next, side, plies - 1));
    !position.has_insufficient_material(side)
        && (plies == 0 || position.legal_moves().into_iter().any(leaves_hope))
}

impl End {
    fn winner(self, position: &Chess) -> Option<Color> {
        match self {
            Self::OnTheBoard(ending) => ending.winner().map(|side| side.color()),
            Self::Forfeit(loser, _) => may_mate(position, !loser, LOOK_AHEAD).then_some(!loser),
            _ => None,
        }
    }

    pub fn result(self, position: &Chess) -> GameResult {
        match (self, self.winner(position)) {
            (Self::Unfinished, _) => GameResult::Unknown,
            (_, Some(winner)) => winner.fold_wb(GameResult::WhiteWins, GameResult::BlackWins),
            (_, None) => GameResult::Draw,
        }
    }

    /// The value of PGN's `Termination` tag.
    pub fn termination(self) -> &'static str {
        match self {
            Self::Forfeit(_, Forfeit::Time) => "time forfeit",
            Self::Forfeit(_, Forfeit::IllegalMoves) => "rules infraction",
            Self::Unfinished => "unterminated",
            _ => "normal",
        }
    }

    pub fn description(self, position: &Chess) -> String {
        match (self, self.winner(position).map(player_name)) {
            (Self::OnTheBoard(ending), Some(winner)) => format!("{winner} wins by {ending}."),
            (Self::OnTheBoard(ending), None) => format!("Draw by {ending}."),
            (Self::Claimed(claim), _) => format!("Draw claimed by {claim}."),
            (Self::Agreed, _) => "Draw by agreement.".into(),
            (Self::Forfeit(loser, forfeit), winner) => {
                let deed = match forfeit {
                    Forfeit::Resignation => "resigns",
                    Forfeit::Time => "has run out of time",
                    Forfeit::IllegalMoves => "has made a second illegal move",
                };
                let (name, other) = (player_name(loser), player_name(!loser));
                match winner {
                    Some(_) => format!("{name} {deed}. {other} wins."),
                    None => format!("{name} {deed}, but {other} cannot mate, so it is a draw."),
                }
            }
            (Self::Unfinished, _) => "The game is unfinished.".into(),
        }
    }
}
