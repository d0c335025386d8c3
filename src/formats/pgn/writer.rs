//! A game as standard PGN. Whatever its tags and comments hold, it reads back as the same game.

use std::fmt;

use shakmaty::{Chess, Position};

use super::{GameResult, PgnGame, Variation};
use crate::rules::Game;

const WIDTH: usize = 79;

/// At the start of a line, a bracket may be taken for a tag and a per cent sign for an escape.
const NOT_FIRST: [char; 2] = ['[', '%'];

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
    MoveNumber::of(position).to_string()
}

/// A line that starts in `position`, as one unbroken text.
pub fn movetext(position: &Chess, line: &Variation) -> String {
    let mut words = Vec::new();
    push_line(&mut words, line, MoveNumber::of(position));
    words.join(" ")
}

/// Plies since White's first move.
#[derive(Clone, Copy)]
struct MoveNumber(u64);

impl MoveNumber {
    fn of(position: &Chess) -> Self {
        Self(2 * u64::from(position.fullmoves().get() - 1) + position.turn().fold_wb(0, 1))
    }

    fn is_white(self) -> bool {
        self.0.is_multiple_of(2)
    }
}

impl fmt::Display for MoveNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0 / 2 + 1, if self.is_white() { "." } else { "..." })
    }
}

impl PgnGame {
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

impl fmt::Display for PgnGame {
    /// Writes the game and the blank line after it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in self.full_tags() {
            let value =
                value.replace('\\', r"\\").replace('"', r#"\""#).replace(char::is_control, " ");
            writeln!(f, "[{name} \"{value}\"]")?;
        }
        let mut words = Vec::new();
        let first = MoveNumber::of(self.start.position()).0;
        let first = first.checked_add_signed(2 * self.number_offset).unwrap_or(first);
        push_line(&mut words, &self.line, MoveNumber(first));
        words.extend(self.rest.is_none().then(|| self.result.as_str().to_owned()));

        let mut column = WIDTH;
        for word in words.iter().flat_map(|word| break_up(word)) {
            let width = |line: Option<&str>| line.map_or(0, |line| line.chars().count());
            let fits = column + 1 + width(word.lines().next()) <= WIDTH;
            let (gap, indent) = match fits {
                true => (" ", column + 1),
                false if word.starts_with(NOT_FIRST) => ("\n ", 1),
                false => ("\n", 0),
            };
            write!(f, "{gap}{word}")?;
            column = if word.contains('\n') { 0 } else { indent } + width(word.lines().next_back());
        }
        if let Some(rest) = &self.rest {
            let fits = column + 1 + rest.lines().next().map_or(0, str::len) <= WIDTH;
            write!(f, "{}{}", if fits { ' ' } else { '\n' }, without_controls(rest))?;
        }
        f.write_str("\n\n")
    }
}

/// A comment in pieces, cut at the single spaces of each line that is too long. A command such as
/// `[%clk 0:01:00]` stays whole, for the programs that read it.
fn break_up(comment: &str) -> Vec<&str> {
    let (mut pieces, mut piece_start, mut line_start) = (Vec::new(), 0, 0);
    for line in comment.split('\n') {
        let mut in_command = false;
        let is_long = line.chars().count() > WIDTH;
        for (at, c) in line.char_indices().filter(|_| is_long) {
            let (before, after) = (&line[..at], &line[at + c.len_utf8()..]);
            let is_ink = |c: char| !c.is_whitespace();
            match c {
                '[' => in_command |= after.starts_with('%'),
                ']' => in_command = false,
                ' ' if !in_command && before.ends_with(is_ink) && after.starts_with(is_ink) => {
                    pieces.push(&comment[piece_start..line_start + at]);
                    piece_start = line_start + at + 1;
                }
                _ => {}
            }
        }
        line_start += line.len() + 1;
    }
    pieces.push(&comment[piece_start..]);
    pieces
}

fn without_controls(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() && !c.is_whitespace(), "\u{fffd}");
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

/// Adds the pieces of text between which a line may break. A comment keeps its own line breaks.
fn push_line(words: &mut Vec<String>, line: &Variation, first: MoveNumber) {
    push_comments(words, &line.intro);
    let mut interrupted = true;
    for (node, ply) in line.moves.iter().zip((first.0..).map(MoveNumber)) {
        let numbered = interrupted || ply.is_white();
        words.push(if numbered { format!("{ply} {}", node.san) } else { node.san.clone() });
        words.extend(node.nags.iter().map(|nag| format!("${nag}")));
        push_comments(words, &node.comments);
        for variation in
            node.variations.iter().filter(|it| !it.moves.is_empty() || it.rest.is_some())
        {
            let start = words.len();
            push_line(words, variation, ply);
            words.extend(variation.rest.as_deref().map(without_controls));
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
        let mut text = without_controls(comment);
        if text.contains('}') {
            text = text.replace('{', "(").replace('}', ")");
        }
        format!("{{{}}}", text.trim().replace("\n[", "\n [").replace("\n%", "\n %"))
    }));
}
