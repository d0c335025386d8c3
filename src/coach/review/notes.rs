//! Writing a review into the game's own record, and taking an earlier review out of it.
//!
//! Our notes carry a `[%jadoube ...]` command, which chess programs hide and keep. It is how a
//! later run tells them from the user's, even after another program has joined or rewrapped the
//! comments.

use super::game::{Review, ReviewedMove};
use crate::coach::judge::{Evaluation, Judgement};
use crate::formats::pgn::{self, MoveNode, PgnGame, Variation};

/// Ends the last move of our variation. If the user has added to the line, it is theirs.
const LINE_MARK: &str = "[%jadoube line]";

/// The record with this review's notes, in place of any earlier ones.
pub fn annotate(mut review: Review) -> PgnGame {
    review.record.line.moves = review.moves().map(|reviewed| annotated(&reviewed)).collect();
    review.record
}

fn annotated(reviewed: &ReviewedMove) -> MoveNode {
    let mut node = without_notes(reviewed.node);
    let mut note = Vec::new();
    if !matches!(reviewed.after, Evaluation::Mate(_, 0)) {
        note.push(format!("[%eval {}]", reviewed.after.to_string().trim_start_matches('+')));
    }
    if let Some((judgement, sentence)) = reviewed.judgement.zip(reviewed.sentence()) {
        // The user's own ! or ? stands.
        let adds_nag = node.nags.iter().all(|&nag| pgn::sign(nag).is_none());
        if adds_nag {
            node.nags.insert(0, judgement.nag());
        }
        note.push(format!(
            "[%jadoube {}{}] {sentence}",
            judgement.name(),
            if adds_nag { " nag" } else { "" }
        ));
        let mark = |why: String| format!("[%jadoube why {}] {why}", checksum(&why));
        note.extend(reviewed.explanation().map(mark));
        add_variation(&mut node, reviewed.variation());
    }
    // Some programs read only one comment for a move, so ours joins the first.
    if !note.is_empty() {
        note.extend(node.comments.drain(..node.comments.len().min(1)));
        node.comments.insert(0, note.join(" "));
    }
    node
}

fn add_variation(node: &mut MoveNode, mut better: Variation) {
    let first_move = |line: &Variation| line.moves.first().map(|first| first.played);
    if node.variations.iter().all(|line| first_move(line) != first_move(&better))
        && let Some(last) = better.moves.last_mut()
    {
        last.comments.push(LINE_MARK.to_owned());
        node.variations.push(better);
    }
}

/// The move with only what the user wrote about it. Any `[%eval]` goes too, as there can be but one.
pub fn without_notes(node: &MoveNode) -> MoveNode {
    let mut node = node.clone();
    let (ours, theirs): (Vec<_>, Vec<_>) = node.variations.into_iter().partition(is_ours);
    node.variations = theirs;
    node.comments.extend(ours.into_iter().flat_map(|line| line.afterword));
    for comment in &mut node.comments {
        *comment = without_commands(comment, "[%eval", |_, after| after);
        *comment = without_commands(comment, "[%jadoube", |arguments, after| {
            let mut arguments = arguments.split_whitespace();
            let name = arguments.next();
            if name == Some("why") {
                return without_explanation(after, arguments.next()).unwrap_or(after);
            }
            let Some(judgement) = Judgement::ALL.into_iter().find(|it| Some(it.name()) == name)
            else {
                return after;
            };
            if arguments.next() == Some("nag") {
                node.nags.retain(|&nag| nag != judgement.nag());
            }
            without_sentence(after, judgement).unwrap_or(after)
        });
    }
    node.comments.retain(|comment| !comment.is_empty());
    node
}

fn is_ours(line: &Variation) -> bool {
    let Some((last, earlier)) = line.moves.split_last() else { return false };
    line.intro.is_empty()
        && line.moves.iter().all(|node| node.nags.is_empty() && node.variations.is_empty())
        && earlier.iter().all(|node| node.comments.is_empty())
        && last.comments.iter().flat_map(|text| text.split_whitespace()).eq(LINE_MARK.split(' '))
}

/// Removes each command that starts with `opening`. `skip` is given its arguments and the text
/// after it, and returns where to go on.
pub fn without_commands<'a>(
    comment: &'a str,
    opening: &str,
    mut skip: impl FnMut(&str, &'a str) -> &'a str,
) -> String {
    let (mut kept, mut rest) = (String::new(), comment);
    while let Some((before, command)) = rest.split_once(opening)
        && let Some((arguments, after)) = command.split_once(']')
    {
        kept.push_str(before);
        rest = skip(arguments, after).trim_start();
    }
    (kept + rest).trim().to_owned()
}

/// An explanation is free text, so it is known again by a checksum of its words. One that the
/// user has changed is theirs.
fn checksum(text: &str) -> String {
    let ink: String = text.split_whitespace().collect();
    format!("{:04x}", crc32fast::hash(ink.as_bytes()) & 0xffff)
}

/// The text after the one or two sentences that have this checksum.
fn without_explanation<'a>(text: &'a str, wanted: Option<&str>) -> Option<&'a str> {
    let mut splits = text.match_indices('.').take(2).map(|(at, _)| text.split_at(at + 1));
    splits.find(|(ours, _)| Some(&*checksum(ours)) == wanted).map(|(_, rest)| rest)
}

/// The text after `Blunder. Nf3 was best.`
fn without_sentence(text: &str, judgement: Judgement) -> Option<&str> {
    let text = text.trim_start().strip_prefix(judgement.sentence())?;
    let (_best, text) = text.trim_start().split_once(char::is_whitespace)?;
    text.trim_start().strip_prefix("was")?.trim_start().strip_prefix("best.")
}
