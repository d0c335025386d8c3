//! A review as a few lines for a terminal.

use std::io::{self, Write};

use shakmaty::Color;

use super::game::{Review, ReviewedMove};
use crate::coach::judge::Judgement;
use crate::formats::pgn;

/// As much of the better line as fits beside the rest.
const LINE_PLIES: usize = 3;

/// Writes each side's accuracy, and the mistakes and blunders.
pub fn write(out: &mut impl Write, review: &Review, colour: bool) -> io::Result<()> {
    let paint =
        |code: u8, text: String| if colour { format!("\x1b[{code}m{text}\x1b[0m") } else { text };
    let names = [Color::White, Color::Black].map(|side| printable(review.player(side)));
    let result = review.record.result.as_str();
    let mut lines =
        vec![paint(1, format!("Game {}: {} - {}, {result}", review.number, names[0], names[1]))];
    lines.extend(Some(printable(&review.occasion())).filter(|occasion| !occasion.is_empty()));
    lines.extend([Color::White, Color::Black].map(|side| tally(review, side)));
    for verdict in review.moves() {
        match verdict.judgement {
            Some(Judgement::Blunder) => lines.push(paint(31, error(&verdict))),
            Some(Judgement::Mistake) => lines.push(paint(33, error(&verdict))),
            _ => {}
        }
    }
    writeln!(out, "{}\n", lines.join("\n"))
}

fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn tally(review: &Review, side: Color) -> String {
    let counts = Judgement::ALL.map(|judgement| match review.count(side, judgement) {
        1 => format!("1 {}", judgement.name()),
        count => format!("{count} {}", judgement.plural()),
    });
    let colour = side.fold_wb("White", "Black");
    format!("  {colour}: accuracy {}, {}", review.accuracy_text(side), counts.join(", "))
}

fn error(verdict: &ReviewedMove) -> String {
    let mut better = verdict.variation();
    better.moves.truncate(LINE_PLIES);
    let (before, after) = (verdict.before.to_string(), verdict.after.to_string());
    let better = pgn::movetext(verdict.position, &better);
    format!("  {:<15} {before:>6} to {after:<6}  better: {better}", verdict.name())
}
