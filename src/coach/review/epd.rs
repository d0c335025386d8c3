//! A review's puzzles as lines of EPD, which `suite` and other programs read.

use std::io::{self, Write};

use shakmaty::fen::Epd;
use shakmaty::{Color, EnPassantMode, Position};

use super::about;
use super::game::Review;
use crate::rules::san;
use crate::rules::words::printable;

/// Writes a line for each puzzle: `bm` has every good move, the best first, and `am` the mistake.
pub fn write(out: &mut impl Write, review: &Review) -> io::Result<()> {
    let [white, black] = Color::ALL.map(|side| about::player(&review.record, side));
    for puzzle in &review.puzzles {
        let mistake = review.move_at(puzzle.ply);
        let position = mistake.position;
        let good = puzzle.options.iter().filter(|option| option.is_good);
        let good: Vec<_> = good.map(|option| san(position, option.mv)).collect();
        let pv: Vec<_> = mistake.best_line.iter().map(|node| &node.san[..]).collect();
        let id = format!("game {}, {white} - {black}, {}", review.number, mistake.name());
        let why = mistake.explanation().map(|why| format!(" c0 {};", quoted(&why)));
        writeln!(
            out,
            "{} bm {}; am {}; id {};{} pv {}; hmvc {}; fmvn {};",
            Epd::from_position(position, EnPassantMode::Legal),
            good.join(" "),
            mistake.node.san,
            quoted(&id),
            why.unwrap_or_default(),
            pv.join(" "),
            position.halfmoves(),
            position.fullmoves(),
        )?;
    }
    Ok(())
}

/// EPD has no escapes, and many of its readers split at a semicolon even inside quotes.
fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(text).replace(['"', '“', '”', '„'], "'").replace(';', ","))
}
