//! A review in the form that the page's scripts read; `model.js` has the same types. Each move
//! says which squares it changes, so the scripts need no rules of chess.

use std::time::Duration;

use serde::Serialize;
use shakmaty::{Board, Chess, Color, Move, Position, Square};

use super::imported::{Allowance, drawings, paragraphs};
use crate::coach::judge::{Evaluation, Judgement};
use crate::coach::review::about;
use crate::coach::review::game::{Review, ReviewedMove};
use crate::coach::review::notes::without_notes;
use crate::coach::review::puzzle::{Puzzle, PuzzleMove};
use crate::formats::pgn::{self, MoveNode, Variation};
use crate::rules::words::{excerpt, printable};
use crate::rules::{Game, san};

/// The NAGs from `!` to `?!`, whose place a judgement takes.
const MOVE_MARKS: std::ops::RangeInclusive<u8> = 1..=6;

#[derive(Serialize)]
pub struct PageGame {
    number: u64,
    sides: [PageSide; 2],
    /// The side at the bottom to begin with: 0 is White.
    bottom: usize,
    result: &'static str,
    ending: String,
    occasion: String,
    opening: String,
    /// Who wrote the file's own notes.
    annotator: Option<String>,
    /// How many of its variations there is no room for.
    omitted: usize,
    /// The text from a move that could not be read.
    unread: Option<String>,
    start: PageMove,
    moves: Vec<PageMove>,
}

#[derive(Serialize)]
struct PageSide {
    name: String,
    rating: Option<String>,
    accuracy: String,
    counts: [usize; 3],
}

#[derive(Default, Serialize)]
struct PageMove {
    /// `12.` or `12...`
    number: String,
    san: String,
    /// Where the piece starts and lands.
    squares: String,
    /// Squares, each with its new piece or a dot: `e2.e4P`.
    changes: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<String>,
    /// In a side line, where there is more to say than the line's score.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    comment: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    drawings: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lines: Vec<PageLine>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<PageNote>,
}

/// What the review says of a move in the main line, or of the start.
#[derive(Default, Serialize)]
struct PageNote {
    score: String,
    /// White's winning chance.
    chance: f64,
    clock: Option<String>,
    text: String,
    /// What is wrong with a judged move.
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    judgement: Option<&'static str>,
    loss: f64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    puzzle: Vec<PageOption>,
}

#[derive(Default, Serialize)]
struct PageLine {
    /// Its name in an address: `b` is the better line, `r` the refutation, `v1` a variation.
    key: String,
    score: Option<String>,
    intro: Vec<String>,
    moves: Vec<PageMove>,
    /// The text from a move that could not be read, which may be the first.
    unread: Option<String>,
    afterword: Vec<String>,
}

#[derive(Serialize)]
struct PageOption {
    san: String,
    squares: String,
    /// Castling may also be given as the king taking its rook.
    #[serde(skip_serializing_if = "Option::is_none")]
    rook: Option<String>,
    changes: String,
    good: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<String>,
    /// The squares of the best reply.
    reply: Option<String>,
    /// What is wrong with a move that is refused.
    reason: Option<String>,
}

impl PageGame {
    pub fn of(review: &Review) -> Self {
        let record = &review.record;
        let side = |side| PageSide {
            name: printable(about::player(record, side)),
            rating: about::rating(record, side).map(printable),
            accuracy: review.accuracy_text(side),
            counts: Judgement::ALL.map(|judgement| review.count(side, judgement)),
        };
        let clock =
            about::starting_time(record).filter(|_| review.moves().any(|it| it.clock.is_some()));
        let start = PageMove {
            changes: changes(&Board::empty(), record.start.position().board()),
            check: check(record.start.position()),
            comment: paragraphs(&record.line.intro, None),
            drawings: drawings(&record.line.intro),
            note: Some(PageNote::new(review.opinion(0).evaluation, clock)),
            ..PageMove::default()
        };
        let mut puzzles = review.puzzles.iter().peekable();
        let (mut game, mut allowance) = (record.start.clone(), Allowance::default());
        let moves = review.moves().enumerate().map(|(ply, played)| {
            let node = without_notes(&allowance.trim(played.node));
            main_move(&mut game, node, &played, puzzles.next_if(|puzzle| puzzle.ply == ply))
        });
        let moves = moves.collect();
        Self {
            number: review.number,
            sides: Color::ALL.map(side),
            bottom: usize::from(review.student == Some(Color::Black)),
            result: record.result.as_str(),
            ending: printable(&about::ending(record, &review.game)),
            occasion: printable(&about::occasion(record)),
            opening: printable(&about::opening(record)),
            annotator: about::known(record, "Annotator").map(excerpt),
            omitted: allowance.omitted,
            unread: record.rest.as_deref().map(printable),
            start,
            moves,
        }
    }
}

impl PageNote {
    fn new(score: Evaluation, clock: Option<Duration>) -> Self {
        let chance = (score.chance(Color::White) * 10.0).round() / 10.0;
        Self { score: score.to_string(), chance, clock: clock.map(clock_face), ..Self::default() }
    }
}

/// Plays a move of the main line in `game`. `node` has what the file says about it.
fn main_move(
    game: &mut Game,
    mut node: MoveNode,
    played: &ReviewedMove,
    puzzle: Option<&Puzzle>,
) -> PageMove {
    if let Some(judgement) = played.judgement {
        node.nags.retain(|nag| !MOVE_MARKS.contains(nag));
        node.nags.insert(0, judgement.nag());
    }
    let better = played.judgement.map(|_| engine_line(game, "b", played.before, &played.best_line));
    let mut shown = page_move(game, &node, played.best_line.first());
    let refutation = engine_line(game, "r", played.after, &played.refutation);
    shown
        .lines
        .splice(0..0, better.into_iter().chain(Some(refutation).filter(|it| !it.moves.is_empty())));
    let options = puzzle.iter().flat_map(|puzzle| &puzzle.options);
    shown.note = Some(PageNote {
        text: remark(played),
        why: played.explanation(),
        judgement: played.judgement.map(Judgement::name),
        loss: played.loss.round(),
        puzzle: options.map(|it| option(played.position, it)).collect(),
        ..PageNote::new(played.after, played.clock)
    });
    shown
}

fn remark(played: &ReviewedMove) -> String {
    let Some(best) = played.best_line.first() else { return String::new() };
    match (played.judgement, played.explanation()) {
        // A miss names the best move itself.
        (Some(_), Some(why)) if played.cause.as_ref().is_some_and(|it| it.kind.is_miss()) => why,
        (Some(_), Some(why)) => format!("{why} Best was {}.", best.san),
        (Some(_), None) => format!("Best was {}.", best.san),
        _ if best.played == played.node.played => "The engine's choice too.".into(),
        _ => format!("The engine would play {}.", best.san),
    }
}

/// Plays `node` in `game`. `best` is the move that our own note names.
fn page_move(game: &mut Game, node: &MoveNode, best: Option<&MoveNode>) -> PageMove {
    let variations = node.variations.iter().zip(1..);
    let lines = variations.map(|(it, number)| line(game, format!("v{number}"), it)).collect();
    let before = game.position().clone();
    // Only the limit on a game's length can refuse a move of ours, which then changes nothing.
    let _ = node.play(game);
    let signs: String = node.nags.iter().copied().filter_map(pgn::sign).collect();
    let afterwords = node.variations.iter().flat_map(|it| &it.afterword);
    PageMove {
        number: pgn::move_number(&before),
        san: format!("{}{signs}", node.san),
        squares: node.played.map_or(String::new(), squares),
        changes: changes(before.board(), game.position().board()),
        check: check(game.position()),
        score: game.outcome().map(|ending| ending.to_string()),
        comment: paragraphs(&node.comments, best),
        drawings: drawings(node.comments.iter().chain(afterwords)),
        lines,
        note: None,
    }
}

/// A line from the position of `game`, which is left as it was.
fn line(game: &mut Game, key: String, variation: &Variation) -> PageLine {
    let plies = game.plies();
    let moves = variation.moves.iter().map(|node| page_move(game, node, None)).collect();
    while game.plies() > plies && game.undo() {}
    let (intro, afterword) =
        (paragraphs(&variation.intro, None), paragraphs(&variation.afterword, None));
    let unread = variation.rest.as_deref().map(printable);
    PageLine { key, score: None, intro, moves, unread, afterword }
}

/// A line of ours, in which a mate comes nearer with each move of the winner's.
fn engine_line(game: &mut Game, key: &str, score: Evaluation, moves: &[MoveNode]) -> PageLine {
    let moves = Variation { moves: moves.to_vec(), ..Variation::default() };
    let mut shown = line(game, key.to_owned(), &moves);
    if let Evaluation::Mate(winner, moves) = score {
        let first_ply = 1 + u32::from(winner == game.position().turn());
        for (ply, it) in (first_ply..2 * moves).zip(&mut shown.moves) {
            it.score.get_or_insert(Evaluation::Mate(winner, moves - ply / 2).to_string());
        }
    }
    PageLine { score: Some(score.to_string()), ..shown }
}

fn option(position: &Chess, option: &PuzzleMove) -> PageOption {
    let mut after = position.clone();
    after.play_unchecked(option.mv);
    PageOption {
        san: san(position, option.mv),
        squares: squares(option.mv),
        rook: option.mv.is_castle().then(|| option.mv.to().to_string()),
        changes: changes(position.board(), after.board()),
        good: option.is_good,
        check: check(&after),
        reply: option.opinion.line.first().copied().map(squares),
        reason: option.reason.clone(),
    }
}

fn squares(mv: Move) -> String {
    let king_to =
        mv.castling_side().map(|side| Square::from_coords(side.king_to_file(), mv.to().rank()));
    mv.from().into_iter().chain([king_to.unwrap_or(mv.to())]).map(|it| it.to_string()).collect()
}

fn changes(before: &Board, after: &Board) -> String {
    let changed = Square::ALL.into_iter().filter(|&it| before.piece_at(it) != after.piece_at(it));
    changed
        .map(|it| format!("{it}{}", after.piece_at(it).map_or('.', |piece| piece.char())))
        .collect()
}

fn check(position: &Chess) -> Option<String> {
    let king = position.board().king_of(position.turn()).filter(|_| position.is_check());
    king.map(|square| square.to_string())
}

fn clock_face(time: Duration) -> String {
    let (hours, minutes, seconds) =
        (time.as_secs() / 3600, time.as_secs() / 60 % 60, time.as_secs() % 60);
    if hours > 0 {
        format!("{hours}:{minutes:02}:{seconds:02}")
    } else {
        format!("{minutes}:{seconds:02}")
    }
}
