//! What a game's tags and comments say about it.

use std::time::Duration;

use shakmaty::Color;

use crate::formats::pgn::{self, GameResult, MoveNode, PgnGame};
use crate::rules::Game;
use crate::rules::words::player_name;

/// A tag that is more than a placeholder.
pub fn known<'a>(record: &'a PgnGame, name: &str) -> Option<&'a str> {
    record.tag(name).filter(|value| value.contains(|c| !"?.- ".contains(c)))
}

/// A player's name, or else the colour.
pub fn player(record: &PgnGame, side: Color) -> &str {
    known(record, player_name(side)).unwrap_or(player_name(side))
}

pub fn rating(record: &PgnGame, side: Color) -> Option<&str> {
    known(record, side.fold_wb("WhiteElo", "BlackElo"))
}

/// Where and when the game was played.
pub fn occasion(record: &PgnGame) -> String {
    let date = known(record, "Date").map(|date| date.trim_end_matches(['?', '.']));
    let parts = [known(record, "Event"), known(record, "Site"), date];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// `B90 Sicilian Defense: Najdorf Variation`.
pub fn opening(record: &PgnGame) -> String {
    let parts = ["ECO", "Opening", "Variation"].map(|name| known(record, name));
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// The opening without its variation, or else its ECO code.
pub fn opening_family(record: &PgnGame) -> Option<&str> {
    let family = known(record, "Opening").and_then(|name| name.split([':', ',']).next());
    family.or_else(|| known(record, "ECO")).map(str::trim)
}

/// The time that each player starts with, from a `TimeControl` such as `180+2` or `40/5400:1800`.
pub fn starting_time(record: &PgnGame) -> Option<Duration> {
    let first_period = record.tag("TimeControl")?.split([':', '+']).next()?;
    // Chess.com writes a day for each move as `1/86400`.
    first_period.rsplit('/').next()?.parse().ok().map(Duration::from_secs)
}

/// The time that a `[%clk 1:05:00.3]` gives the mover after the move.
pub fn clock(node: &MoveNode) -> Option<Duration> {
    node.comments.iter().find_map(|comment| pgn::clock(comment))
}

pub fn winner(record: &PgnGame) -> Option<Color> {
    match record.result {
        GameResult::WhiteWins => Some(Color::White),
        GameResult::BlackWins => Some(Color::Black),
        GameResult::Draw | GameResult::Unknown => None,
    }
}

/// How the game ended, in words. `game` is its main line.
pub fn ending(record: &PgnGame, game: &Game) -> String {
    let termination = known(record, "Termination").unwrap_or_default();
    let (winner, is_drawn) = (winner(record), record.result == GameResult::Draw);
    let on_the_board = game.outcome().filter(|ending| {
        record.result == GameResult::Unknown || ending.winner().map(|it| it.color()) == winner
    });
    if let Some(ending) = on_the_board {
        let side = ending.winner();
        return side.map_or(format!("Drawn by {ending}"), |side| format!("{side} won by {ending}"));
    }
    let verdict = match winner {
        Some(side) => format!("{} won", player_name(side)),
        None => if is_drawn { "Drawn" } else { "Unfinished" }.to_owned(),
    };
    match (termination.to_lowercase().as_str(), game.claimable_draw()) {
        ("time forfeit", _) if winner.is_some() => format!("{verdict} on time"),
        ("normal", _) if winner.is_some() && record.rest.is_none() => {
            format!("{verdict} by resignation")
        }
        (_, Some(claim)) if is_drawn => format!("Drawn by {claim}"),
        ("" | "normal" | "unterminated", _) => verdict,
        _ => format!("{verdict} ({termination})"),
    }
}
