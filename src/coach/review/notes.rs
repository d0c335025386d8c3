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

/// Follows our `[%eval]` where no other mark of ours does.
const EVAL_MARK: &str = "[%jadoube]";

/// The record with this review's notes, in place of any earlier ones.
pub fn annotate(mut review: Review) -> PgnGame {
    let notes: Vec<_> = review.moves().map(|reviewed| MoveNote::of(&reviewed)).collect();
    review.record.line.moves.iter_mut().zip(notes).for_each(|(node, note)| note.write_into(node));
    review.record
}

/// What a review has to say of one move.
struct MoveNote {
    eval: Option<String>,
    judged: Option<(Judgement, String)>,
    explanation: Option<String>,
    better: Variation,
}

impl MoveNote {
    fn of(reviewed: &ReviewedMove) -> Self {
        let is_mate = matches!(reviewed.after, Evaluation::Mate(_, 0));
        Self {
            eval: (!is_mate).then(|| reviewed.after.to_string().replace('+', "")),
            judged: reviewed.judgement.zip(reviewed.sentence()),
            explanation: reviewed.explanation(),
            better: reviewed.variation(),
        }
    }

    fn write_into(self, node: &mut MoveNode) {
        remove_notes(node);
        // A move can have only one `[%eval]`, and another program's stays.
        let has_eval = node.comments.iter().any(|text| split_last_eval(text).is_some());
        let mut note = Vec::from_iter(self.eval.map(|eval| match (has_eval, &self.judged) {
            (true, _) => format!("[%jadoube eval {eval}]"),
            (false, Some(_)) => format!("[%eval {eval}]"),
            (false, None) => format!("[%eval {eval}] {EVAL_MARK}"),
        }));
        if let Some((judgement, sentence)) = self.judged {
            // The user's own ! or ? stands.
            let adds_nag = node.nags.iter().all(|&nag| pgn::sign(nag).is_none());
            if adds_nag {
                node.nags.insert(0, judgement.nag());
            }
            let nag = if adds_nag { " nag" } else { "" };
            note.push(format!("[%jadoube {}{nag}] {sentence}", judgement.name()));
            let mark = |why: String| format!("[%jadoube why {}] {why}", checksum(&why));
            note.extend(self.explanation.map(mark));
            add_variation(node, self.better);
        }
        // Some programs read only one comment for a move, so ours joins the first.
        if !note.is_empty() {
            note.extend(node.comments.drain(..node.comments.len().min(1)));
            node.comments.insert(0, note.join(" "));
        }
    }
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

/// The move with only what the user, or another program, wrote about it.
pub fn without_notes(node: &MoveNode) -> MoveNode {
    let mut node = node.clone();
    remove_notes(&mut node);
    node
}

fn remove_notes(node: &mut MoveNode) {
    let ours = node.variations.extract_if(.., |line| is_ours(line));
    node.comments.extend(ours.flat_map(|line| line.afterword));
    for comment in &mut node.comments {
        if let Some((before, ours)) = comment.split_once("[%jadoube")
            && !ours.trim_start().starts_with("eval")
            && let Some((kept, "")) = split_last_eval(before.trim_end())
        {
            *comment = format!("{kept}[%jadoube{ours}");
        }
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
}

/// The text before and after the last `[%eval ...]`.
fn split_last_eval(text: &str) -> Option<(&str, &str)> {
    text.rmatch_indices("[%eval").find_map(|(at, opening)| {
        let arguments = text[at + opening.len()..].strip_prefix(char::is_whitespace)?;
        Some((&text[..at], arguments.split_once(']')?.1))
    })
}

fn is_ours(line: &Variation) -> bool {
    let Some((last, earlier)) = line.moves.split_last() else { return false };
    line.intro.is_empty()
        && line.rest.is_none()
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
