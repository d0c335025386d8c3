//! A review, and a player's report, as a few lines for a terminal.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use shakmaty::Color;

use super::about;
use super::game::{Review, ReviewedMove};
use super::player::{PlayerReport, ReportTable};
use crate::coach::judge::Judgement;
use crate::formats::pgn;
use crate::rules::words::{player_name, printable};

/// As much of the better line as fits beside the rest.
const LINE_PLIES: usize = 3;
const WIDTH: usize = 79;
const BOLD: Style = Style::new().bold();

/// Writes each side's accuracy, and the mistakes and blunders with their causes.
pub fn write(out: &mut impl Write, review: &Review, colour: bool) -> io::Result<()> {
    let record = &review.record;
    let [white, black] = Color::ALL.map(|side| printable(about::player(record, side)));
    let title = format!("Game {}: {white} - {black}, {}", review.number, record.result.as_str());
    writeln!(out, "{}", paint(&title, BOLD, colour))?;
    let occasion = about::occasion(record);
    if !occasion.is_empty() {
        writeln!(out, "{}", printable(&occasion))?;
    }
    for side in Color::ALL {
        let counts = Judgement::ALL.map(|it| it.counted(review.count(side, it) as u64)).join(", ");
        writeln!(
            out,
            "  {}: accuracy {}, {counts}",
            player_name(side),
            review.accuracy_text(side)
        )?;
    }
    for mistake in review.mistakes().map(|ply| review.move_at(ply)) {
        let is_blunder = mistake.judgement == Some(Judgement::Blunder);
        let ink = if is_blunder { AnsiColor::Red } else { AnsiColor::Yellow };
        writeln!(out, "{}", paint(&figures(&mistake), ink.on_default(), colour))?;
        if let Some(explanation) = mistake.explanation() {
            write_wrapped(out, "      ", &explanation)?;
        }
    }
    writeln!(out)
}

/// Writes what a player should work on.
pub fn write_report(out: &mut impl Write, report: &PlayerReport, colour: bool) -> io::Result<()> {
    writeln!(out, "{}", paint(&report.title, BOLD, colour))?;
    report.findings.iter().try_for_each(|finding| write_wrapped(out, "  ", finding))?;
    let tables = report.all_tables();
    let label_width = tables.iter().map(|table| width(table, 0)).max().unwrap_or(0);
    for table in &tables {
        writeln!(out)?;
        for (index, row) in table.iter().enumerate() {
            let mut line = format!("{:<label_width$}", row[0]);
            for (column, cell) in row.iter().enumerate().skip(1) {
                line += &format!("  {cell:>0$}", width(table, column).max(3));
            }
            writeln!(out, "{}", paint(&line, BOLD, colour && index == 0))?;
        }
    }
    writeln!(out, "\n{}", paint(&report.conversion, BOLD, colour))?;
    report.escapes.iter().try_for_each(|it| write_wrapped(out, "  ", &printable(&it.text)))
}

fn width(table: &ReportTable, column: usize) -> usize {
    table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
}

fn paint(text: &str, style: Style, colour: bool) -> String {
    if colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
}

fn write_wrapped(out: &mut impl Write, indent: &str, text: &str) -> io::Result<()> {
    let hanging = format!("{indent}  ");
    let options = textwrap::Options::new(WIDTH).initial_indent(indent).subsequent_indent(&hanging);
    // `O-O` must not break at its hyphen.
    let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
    writeln!(out, "{}", textwrap::fill(text, options))
}

fn figures(mistake: &ReviewedMove) -> String {
    let mut better = mistake.variation();
    better.moves.truncate(LINE_PLIES);
    let (before, after) = (mistake.before.to_string(), mistake.after.to_string());
    let better = pgn::movetext(mistake.position, &better);
    format!("  {:<15} {before:>6} to {after:<6}  better: {better}", mistake.name())
}
