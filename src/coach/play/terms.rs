//! What is settled before a game: who plays which side, and by what rules.

use std::io::Read;

use shakmaty::{Color, Position};

use super::clock::TimeControl;
use crate::formats::pgn::{GameResult, PgnEntry, PgnGame, PgnReader, Unread};
use crate::formats::text::TextError;
use crate::rules::words::{excerpt, player_name};

/// How the engine's name starts in a game's tags.
pub const ENGINE_NAME: &str = "Jadoube";

/// The tag by which `--game` finds a game, wherever in its file it has moved to.
pub const ID_TAG: &str = "GameId";

/// The terms of one game.
#[derive(Clone, Copy)]
pub struct Terms {
    /// The person's side.
    pub player: Color,
    /// The engine's strength, if it is limited.
    pub elo: Option<u32>,
    pub control: Option<TimeControl>,
    /// Whether Articles 4 and 7.5 apply.
    pub touch_move: bool,
    /// Whether the player's blunders are pointed out.
    pub coached: bool,
}

impl Terms {
    /// What the tags of `record` say. Unless they name the engine, the person is to move.
    pub fn of(record: &PgnGame) -> Self {
        let engine = engines_side(record);
        let mover = record.start.position().turn() ^ (record.line.moves.len() % 2 == 1);
        Self {
            player: engine.map_or(mover, |engine| !engine),
            elo: engine.and_then(|engine| record.tag(&elo_tag(engine))?.parse().ok()),
            control: record.tag("TimeControl").and_then(TimeControl::from_tag),
            touch_move: false,
            coached: false,
        }
    }
}

/// The side that the tags give to the engine.
pub fn engines_side(record: &PgnGame) -> Option<Color> {
    let name = |side| record.tag(player_name(side)).unwrap_or_default();
    Color::ALL.into_iter().find(|&side| name(side).starts_with(ENGINE_NAME))
}

/// `WhiteElo` or `BlackElo`.
pub fn elo_tag(side: Color) -> String {
    format!("{}Elo", player_name(side))
}

/// Why no game can be taken up from a file.
#[derive(Debug, thiserror::Error)]
pub enum ResumeError {
    #[error(transparent)]
    Text(#[from] TextError),
    #[error("{0}")]
    Unread(Box<Unread>),
    #[error("there is no game in it")]
    NoGame,
    #[error("there is no game '{0}' in it")]
    NoSuchGame(String),
    #[error("there is no unfinished game in it: the last one ended {}", .0.as_str())]
    Finished(GameResult),
    #[error("that game ended {}", .0.as_str())]
    ChosenFinished(GameResult),
}

/// The game with the id or the number `wanted`, or else the last with no result, and its text.
/// A broken game after that may be the one meant, so that is an error.
pub fn unfinished_game(
    mut games: PgnReader<impl Read>,
    wanted: Option<&str>,
    warn: impl Fn(String),
) -> Result<(PgnGame, String), ResumeError> {
    let mut found =
        Err(wanted.map_or(ResumeError::NoGame, |id| ResumeError::NoSuchGame(excerpt(id))));
    let is_wanted = |number: u64, id: Option<&str>| {
        wanted.is_none_or(|wanted| Some(wanted) == id || wanted.parse() == Ok(number))
    };
    while let Some(entry) = games.next() {
        match entry? {
            PgnEntry::Game(number, game) if is_wanted(number, game.tag(ID_TAG)) => {
                found = match (game.result, found) {
                    (GameResult::Unknown, _) => Ok((game, games.source().to_owned())),
                    (result, _) if wanted.is_some() => Err(ResumeError::ChosenFinished(result)),
                    (result, Err(ResumeError::NoGame | ResumeError::Finished(_))) => {
                        Err(ResumeError::Finished(result))
                    }
                    (_, earlier) => earlier,
                }
            }
            PgnEntry::Unread(unread)
                if is_wanted(
                    unread.number,
                    unread.prefix.as_ref().and_then(|it| it.tag(ID_TAG)),
                ) =>
            {
                found = Err(ResumeError::Unread(unread.into()));
            }
            PgnEntry::Warning(warning) => warn(warning),
            _ => {}
        }
    }
    found
}

/// The FEN of one of the 960 first positions, each as likely as another.
pub fn random_chess960(rng: &mut fastrand::Rng) -> String {
    let mut rank = *b"rnbqkbnr";
    loop {
        rng.shuffle(&mut rank);
        let files = |letter| (0..8).filter(|&file| rank[file] == letter).collect::<Vec<usize>>();
        let (bishops, rooks, king) = (files(b'b'), files(b'r'), files(b'k')[0]);
        if bishops[0] % 2 != bishops[1] % 2 && (rooks[0]..rooks[1]).contains(&king) {
            let black: String = rank.into_iter().map(char::from).collect();
            return format!("{black}/pppppppp/8/8/8/8/PPPPPPPP/{} w KQkq", black.to_uppercase());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Game;

    #[test]
    fn there_are_960_first_positions_and_each_may_castle_both_ways() {
        let mut rng = fastrand::Rng::with_seed(1);
        let fens: std::collections::HashSet<_> =
            (0..15_000).map(|_| random_chess960(&mut rng)).collect();
        assert_eq!(fens.len(), 960);
        for fen in fens {
            assert!(Game::from_fen(&fen, true).unwrap().fen().starts_with(&fen));
        }
    }
}
