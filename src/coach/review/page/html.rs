//! Writing the page.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CharEscape, CompactFormatter, Formatter, Serializer};

use super::model::PageGame;
use crate::coach::review::game::Review;
use crate::coach::review::player::PlayerReport;

const HEAD: &str = concat!(
    include_str!("frame.html"),
    "<style>\n",
    include_str!("style.css"),
    "</style>\n<script>\n\"use strict\";\n",
    include_str!("model.js"),
    include_str!("board.js"),
    include_str!("panels.js"),
    include_str!("report.js"),
    include_str!("card.js"),
    include_str!("learn.js"),
    include_str!("input.js"),
    include_str!("page.js"),
    "</script>\n",
);

/// Adds a game to the page, which the first game begins.
pub fn write(out: &mut impl Write, review: &Review, is_first: bool) -> io::Result<()> {
    if is_first {
        out.write_all(HEAD.replacen("{version}", env!("CARGO_PKG_VERSION"), 1).as_bytes())?;
    }
    write_data(out, "game", &PageGame::of(review))
}

/// Adds what a player should work on.
pub fn write_report(out: &mut impl Write, report: &PlayerReport) -> io::Result<()> {
    write_data(out, "report", report)
}

fn write_data(out: &mut impl Write, class: &str, data: &impl Serialize) -> io::Result<()> {
    write!(out, r#"<script type="application/json" class="{class}-data">"#)?;
    data.serialize(&mut Serializer::with_formatter(&mut *out, NoMarkup))?;
    writeln!(out, "</script>")
}

/// JSON whose strings spell out every character that means something in HTML.
struct NoMarkup;

impl Formatter for NoMarkup {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        text.bytes().try_for_each(|byte| match byte {
            b'<' | b'>' | b'&' => write!(out, r"\u{byte:04x}"),
            _ => out.write_all(&[byte]),
        })
    }

    fn write_char_escape<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        escape: CharEscape,
    ) -> io::Result<()> {
        match escape {
            CharEscape::Quote => out.write_all(br"\u0022"),
            _ => CompactFormatter.write_char_escape(out, escape),
        }
    }
}
