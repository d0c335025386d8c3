//! Writing the page.

use std::io::{self, Write};

use serde::Serialize;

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
    include_str!("learn.js"),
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

/// Inside its strings, the JSON spells out every character that means something in HTML.
fn write_data(out: &mut impl Write, class: &str, data: &impl Serialize) -> io::Result<()> {
    const ESCAPES: [(&str, &str); 5] = [
        (r"\\", r"\u005c"),
        (r#"\""#, r"\u0022"),
        ("<", r"\u003c"),
        (">", r"\u003e"),
        ("&", r"\u0026"),
    ];
    let json = serde_json::to_string(data)?;
    let json = ESCAPES.into_iter().fold(json, |json, (plain, escape)| json.replace(plain, escape));
    writeln!(out, r#"<script type="application/json" class="{class}-data">{json}</script>"#)
}
