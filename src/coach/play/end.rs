//! The ways in which a game at the board ends.

use shakmaty::{Chess, Color, Position};

use crate::formats::pgn::GameResult;
use crate::rules::dead::{can_never_mate, is_dead};
use crate::rules::words::player_name;
use crate::rules::{DrawClaim, Ending, Game};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    OnTheBoard(Ending),
    /// Neither side can ever mate, though there is material enough (Article 5.2.2).
    DeadPosition,
    Claimed(DrawClaim),
    Agreed,
    /// This side loses, unless the other cannot mate (Articles 5.1.2, 6.9 and 7.5.5).
    Forfeit(Color, Forfeit),
    Unfinished,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forfeit {
    Resignation,
    Time,
    IllegalMoves,
}

impl End {
    /// The end that `game` has come to, if nobody has to claim it.
    pub fn on_the_board(game: &Game) -> Option<Self> {
        // A last forced capture or stalemate is left to be played, so that the player sees it.
        let is_last = |m| {
            let mut next = game.as_at(game.plies());
            next.push(m).is_ok() && next.outcome().is_some()
        };
        let has_play_left = || !game.position().legal_moves().into_iter().all(is_last);
        let dead = || (is_dead(game.position()) && has_play_left()).then_some(Self::DeadPosition);
        game.outcome().map(Self::OnTheBoard).or_else(dead)
    }

    fn winner(self, position: &Chess) -> Option<Color> {
        match self {
            Self::OnTheBoard(ending) => ending.winner().map(|side| side.color()),
            Self::Forfeit(loser, _) => (!can_never_mate(position, !loser)).then_some(!loser),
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
            (Self::DeadPosition, _) => {
                "Draw by a dead position: no series of legal moves can lead to checkmate.".into()
            }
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
