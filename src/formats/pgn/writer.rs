//! A record as standard PGN. Whatever its tags and comments hold, it reads back as the same game.

use std::fmt;

use shakmaty::{Chess, Position};

use super::{GameResult, Line, Record};
use crate::rules::Game;

const WIDTH: usize = 79;

/// The tags that every game has, in their order, and what stands for a missing value.
const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];

/// The number of the move to be played: `12.` or `12...`.
pub fn move_number(position: &Chess) -> String {
    Ply::of(position).to_string()
}

/// A line that starts in `position`, as one unbroken text.
pub fn movetext(position: &Chess, line: &Line) -> String {
    let mut words = Vec::new();
    push_line(&mut words, line, Ply::of(position));
    words.join(" ")
}

/// Plies since White's first move.
#[derive(Clone, Copy)]
struct Ply(u64);

impl Ply {
    fn of(position: &Chess) -> Self {
        Self(2 * u64::from(position.fullmoves().get() - 1) + position.turn().fold_wb(0, 1))
    }

    fn is_white(self) -> bool {
        self.0.is_multiple_of(2)
    }
}

impl fmt::Display for Ply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0 / 2 + 1, if self.is_white() { "." } else { "..." })
    }
}

impl Record {
    /// The tags as they are written: the standard seven, the rest, and those that the start needs.
    pub fn full_tags(&self) -> Vec<(&str, String)> {
        let roster = ROSTER.map(|(name, missing)| match name {
            "Result" if self.result != GameResult::Unknown => (name, self.result.as_str()),
            _ => (
                name,
                self.tag(name).filter(|v| name != "Result" || !v.is_empty()).unwrap_or(missing),
            ),
        });
        let in_roster = |tag: &str| ROSTER.iter().any(|(name, _)| name.eq_ignore_ascii_case(tag));
        let rest = self.tags.iter().filter(|(name, _)| !in_roster(name));
        let rest = rest.map(|(name, value)| (standard_case(name), value.as_str()));

        let fen = self.start.fen();
        let is_set_up = self.start.is_chess960() || fen != Game::new().fen();
        let needed = [
            self.start.is_chess960().then_some(("Variant", "Chess960")),
            is_set_up.then_some(("SetUp", "1")),
            is_set_up.then_some(("FEN", fen.as_str())),
        ];
        let needed = needed.into_iter().flatten().filter(|(name, _)| self.tag(name).is_none());
        roster
            .into_iter()
            .chain(rest)
            .chain(needed)
            .map(|(name, value)| (name, value.to_owned()))
            .collect()
    }
}

/// Other programs find the first position only under these exact names.
fn standard_case(name: &str) -> &str {
    ["FEN", "SetUp", "Variant"].into_iter().find(|n| n.eq_ignore_ascii_case(name)).unwrap_or(name)
}

impl fmt::Display for Record {
    /// Writes the game and the blank line after it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in self.full_tags() {
            let value =
                value.replace('\\', r"\\").replace('"', r#"\""#).replace(char::is_control, " ");
            writeln!(f, "[{name} \"{value}\"]")?;
        }
        let mut words = Vec::new();
        push_line(&mut words, &self.line, Ply::of(self.start.position()));
        words.push(self.result.as_str().to_owned());

        let mut column = WIDTH;
        for word in words {
            let width = |line: Option<&str>| line.map_or(0, |line| line.chars().count());
            let fits = column + 1 + width(word.lines().next()) <= WIDTH;
            write!(f, "{}{word}", if fits { ' ' } else { '\n' })?;
            let indent = if fits && !word.contains('\n') { column + 1 } else { 0 };
            column = indent + width(word.lines().next_back());
        }
        f.write_str("\n\n")
    }
}

/// Adds the pieces of text between which a line may break. A comment keeps its own line breaks.
fn push_line(words: &mut Vec<String>, line: &Line, first: Ply) {
    push_comments(words, &line.intro);
    let mut interrupted = true;
    for (node, ply) in line.moves.iter().zip((first.0..).map(Ply)) {
        let numbered = interrupted || ply.is_white();
        words.push(if numbered { format!("{ply} {}", node.san) } else { node.san.clone() });
        words.extend(node.nags.iter().map(|nag| format!("${nag}")));
        push_comments(words, &node.comments);
        for variation in node.variations.iter().filter(|variation| !variation.moves.is_empty()) {
            let start = words.len();
            push_line(words, variation, ply);
            words[start].insert(0, '(');
            let end = words.len() - 1;
            words[end].push(')');
            push_comments(words, &variation.afterword);
        }
        interrupted = !node.comments.is_empty() || !node.variations.is_empty();
    }
}

fn push_comments(words: &mut Vec<String>, comments: &[String]) {
    words.extend(comments.iter().map(|comment| {
        let text = comment.replace('}', ")").replace(|c: char| c.is_control() && c != '\n', " ");
        // At the start of a line, a bracket may be taken for a tag and a per cent sign for an escape.
        format!("{{{}}}", text.trim().replace("\n[", "\n [").replace("\n%", "\n %"))
    }));
}
