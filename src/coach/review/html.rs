//! A review as one self-contained page. The templates escape everything that a user wrote.

use askama::Template;
use shakmaty::{Chess, Color, Move, Position};

use super::game::{Review, ReviewedMove};
use super::notes::{without_commands, without_notes};
use crate::coach::judge::{Evaluation, Judgement};
use crate::formats::pgn::{self, MoveNode, Variation};

/// The most turning points that are listed.
const TURNING_POINTS: usize = 6;
/// The NAGs from `!` to `?!`, whose place a judgement takes.
const MOVE_MARKS: std::ops::RangeInclusive<u8> = 1..=6;

/// What follows the last game.
pub const TAIL: &str = concat!(
    "<script>\n",
    include_str!("../../../templates/review.js"),
    "</script>\n</body>\n</html>\n"
);

#[derive(Template)]
#[template(path = "review.html")]
struct Head {
    version: &'static str,
    style: &'static str,
}

#[derive(Template)]
#[template(path = "game.html")]
struct Game<'a> {
    number: u64,
    players: String,
    result: &'static str,
    occasion: String,
    sides: [Side<'a>; 2],
    board: String,
    chance: String,
    score: Evaluation,
    intro: String,
    moves: Vec<Played>,
    /// Indices into `moves`.
    turning_points: Vec<usize>,
}

struct Side<'a> {
    name: &'a str,
    accuracy: String,
    counts: [usize; 3],
}

/// A move that can be shown on the board.
struct Step {
    label: String,
    squares: String,
    board: String,
}

struct Played {
    step: Step,
    name: String,
    class: &'static str,
    chance: String,
    score: Evaluation,
    loss: String,
    verdict: String,
    better: Vec<Step>,
    better_squares: String,
    comment: String,
}

/// What comes before the first game.
pub fn head() -> askama::Result<String> {
    let style = include_str!("../../../templates/review.css");
    Head { version: env!("CARGO_PKG_VERSION"), style }.render()
}

pub fn game(review: &Review) -> askama::Result<String> {
    let side = |side| Side {
        name: review.player(side),
        accuracy: review.accuracy_text(side),
        counts: Judgement::ALL.map(|judgement| review.count(side, judgement)),
    };
    let mut moves: Vec<Played> = Vec::new();
    for verdict in review.moves() {
        let is_interrupted =
            moves.last().is_none_or(|last| !last.better.is_empty() || !last.comment.is_empty());
        moves.push(played(&verdict, is_interrupted));
    }
    let game = Game {
        number: review.number,
        players: format!("{} – {}", review.player(Color::White), review.player(Color::Black)),
        result: review.record.result.as_str(),
        occasion: review.occasion(),
        sides: [Color::White, Color::Black].map(side),
        board: review.record.start.position().board().to_string(),
        chance: chance(review.first_evaluation()),
        score: review.first_evaluation(),
        intro: prose(&review.record.line.intro.join(" ")),
        moves,
        turning_points: turning_points(review),
    };
    Ok(game.render()? + "\n")
}

fn chance(evaluation: Evaluation) -> String {
    format!("{:.1}", evaluation.chance(Color::White))
}

/// The costliest moves, in the order of play.
fn turning_points(review: &Review) -> Vec<usize> {
    let mut errors: Vec<_> =
        review.moves().enumerate().filter(|(_, it)| it.judgement.is_some()).collect();
    errors.sort_by(|(_, one), (_, other)| other.loss.total_cmp(&one.loss));
    let mut indices: Vec<_> = errors.iter().take(TURNING_POINTS).map(|&(index, _)| index).collect();
    indices.sort_unstable();
    indices
}

fn played(verdict: &ReviewedMove, is_interrupted: bool) -> Played {
    let theirs = without_notes(verdict.node);
    let mut step = step(&mut verdict.position.clone(), verdict.node, is_interrupted);
    step.label += verdict.sign();
    let shown = |nag: &u8| verdict.judgement.is_none() || !MOVE_MARKS.contains(nag);
    step.label.extend(theirs.nags.iter().copied().filter(shown).filter_map(pgn::sign));

    let mut position = verdict.position.clone();
    let better = verdict.best_line.iter().filter(|_| verdict.judgement.is_some()).enumerate();
    let better: Vec<Step> =
        better.map(|(ply, node)| self::step(&mut position, node, ply == 0)).collect();
    Played {
        step,
        name: verdict.name(),
        class: verdict.judgement.map_or("", Judgement::name),
        chance: chance(verdict.after),
        score: verdict.after,
        loss: format!("{:.0}", verdict.loss),
        verdict: verdict.sentence().unwrap_or_else(|| engines_choice(verdict)),
        better_squares: better.first().map_or(String::new(), |best| best.squares.clone()),
        better,
        comment: commentary(verdict.position, &theirs),
    }
}

fn engines_choice(verdict: &ReviewedMove) -> String {
    match verdict.best_line.first() {
        Some(best) if best.played == verdict.node.played => "The engine's choice too.".to_owned(),
        Some(best) => format!("The engine would play {}.", best.san),
        None => String::new(),
    }
}

/// Plays `node` on `position`. A null move changes nothing that a board shows.
fn step(position: &mut Chess, node: &MoveNode, is_interrupted: bool) -> Step {
    let is_numbered = is_interrupted || position.turn().is_white();
    let number = if is_numbered { pgn::move_number(position) + " " } else { String::new() };
    let squares = node.played.map_or(String::new(), |played| squares(position, played));
    node.played.into_iter().for_each(|played| position.play_unchecked(played));
    Step { label: number + &node.san, squares, board: position.board().to_string() }
}

fn squares(position: &Chess, played: Move) -> String {
    played.to_uci(position.castles().mode()).to_string()
}

/// The user's comments and variations on a move, as text.
fn commentary(position: &Chess, node: &MoveNode) -> String {
    let variation = |line: &Variation| {
        format!("({}) {}", readable(&pgn::movetext(position, line)), line.afterword.join(" "))
    };
    let parts: Vec<_> =
        node.comments.iter().cloned().chain(node.variations.iter().map(variation)).collect();
    prose(&parts.join(" "))
}

/// Movetext as a book would print it: `Nf3!` for `Nf3 $1`, and no braces.
fn readable(movetext: &str) -> String {
    let mut parts = movetext.split(" $");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
        let sign = part[..part.len() - rest.len()].parse().ok().and_then(pgn::sign);
        text.extend(sign.map_or([" $", part], |sign| [sign, rest]));
    }
    text.replace(['{', '}'], "")
}

/// A comment without commands such as `[%clk 0:05:00]`.
fn prose(comment: &str) -> String {
    without_commands(comment, "[%", |_, after| after)
}
