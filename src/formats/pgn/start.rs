//! What the tags say about a game: its kind of chess, its first position and its result.

use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess};

use super::entry::Fault;
use super::game::find_tag;
use super::{GameResult, PgnGame, words};
use crate::rules::Game;
use crate::rules::words::excerpt;

/// Names of the `Variant` tag, without spaces or punctuation.
const STANDARD: &str =
    "standard standardchess chess classical normal fromposition orthodox setup oddschess";
const CHESS960: &str = "chess960 960 frc dfrc fischer fischerandom fischerrandom fischerrandomchess \
    freestyle freestylechess wildfr";

/// The spellings that other programs know too. Any other is rewritten.
const WELL_KNOWN: &str = "standard,chess,classical,normal,from position,chess960,chess 960,\
    fischerandom,fischerrandom,fischer random";

/// A game with these tags and no moves yet. Tags that others could not read are put right.
pub fn record(tags: Vec<(String, String)>) -> Result<PgnGame, Fault> {
    let variant = find_tag(&tags, "Variant");
    let (chess960, better_name) = variant.map_or(Ok((false, None)), read_variant)?;
    let fen = find_tag(&tags, "FEN").filter(|fen| !matches!(fen.trim(), "" | "?"));
    let start = Game::from_typed_fen(fen.unwrap_or(&Game::new().fen()), chess960)?;
    let better_name = if start.is_chess960() && !chess960 { Some("Chess960") } else { better_name };
    let better_fen =
        find_tag(&tags, "FEN").filter(|fen| !is_strict(fen, &start)).map(|_| start.fen());
    let result = find_tag(&tags, "Result").and_then(|tag| words::result_prefix(tag.trim()));

    let mut record = PgnGame { tags, ..PgnGame::new(start) };
    record.result = result.map_or(GameResult::Unknown, |(result, _)| result);
    if let Some(name) = better_name {
        record.set_tag("Variant", name);
    }
    if let Some(fen) = better_fen {
        record.set_tag("FEN", fen);
    }
    Ok(record)
}

/// Whether `name` means Chess960, and a better known name for it if it needs one.
fn read_variant(name: &str) -> Result<(bool, Option<&'static str>), Fault> {
    let lower = name.to_lowercase();
    let letters = lower.replace(|c: char| !c.is_alphanumeric(), "");
    let is_in = |names: &str| names.split(' ').any(|name| name == letters);
    if !(letters.is_empty() || is_in(STANDARD) || is_in(CHESS960)) {
        return Err(Fault::Variant(excerpt(name)));
    }
    let usual = if is_in(CHESS960) { "Chess960" } else { "Standard" };
    Ok((is_in(CHESS960), WELL_KNOWN.split(',').all(|known| known != lower).then_some(usual)))
}

/// Whether `fen` has six well-formed fields and needed no forgiving to give `start`.
fn is_strict(fen: &str, start: &Game) -> bool {
    let mode = CastlingMode::from_chess960(start.is_chess960());
    let position = fen.parse::<Fen>().ok().and_then(|fen| fen.into_position::<Chess>(mode).ok());
    let ours = start.fen();
    let fields = || fen.split(' ');
    fields().count() == 6
        && fields().next() == ours.split(' ').next()
        && fields().next_back() == ours.split(' ').next_back()
        && position.as_ref() == Some(start.position())
}
