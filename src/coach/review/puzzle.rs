//! A mistake as an exercise: every legal move has an answer, so the page needs no engine.

use shakmaty::{Move, Position};

use crate::coach::analyst::{Analyst, Opinion, ahead, share};
use crate::coach::cause::CauseKind;
use crate::coach::judge::Judgement;
use crate::coach::verdict::Verdict;
use crate::engine::Limits;
use crate::rules::Game;

/// The looks that a move must pass: each with its share of a position's limits, the loss of
/// winning chance that fails it, and how many moves may pass if the answer is to be clear.
const LOOKS: [(u32, f64, usize); 3] = [(64, 12.0, 20), (8, 8.0, 4), (1, UNCLEAR, 4)];
/// A move that loses less than this is too good to refuse.
const UNCLEAR: f64 = 7.0;
/// With less winning chance than this every move loses, and no search can tell which is slowest.
const LOST: f64 = 30.0;
/// From this half-move clock on, the fifty-move rule may bear on the answer.
const LATE: u32 = 50;

/// The position before a mistake, with all that could have been played there.
pub struct Puzzle {
    pub ply: usize,
    /// Every legal move: first the answer, then the move of the game.
    pub options: Vec<PuzzleMove>,
}

/// One legal move of a puzzle.
pub struct PuzzleMove {
    pub mv: Move,
    /// The opinion of the position after it. For a refused move, its line is the refutation.
    pub opinion: Opinion,
    /// Whether it is about as good as the best move: it would not be judged.
    pub is_good: bool,
    /// For a refused move, a sentence on what is wrong with it. It never gives the answer away.
    pub reason: Option<String>,
}

impl Puzzle {
    /// The mistake at `ply` of `game`, unless its answer is unclear or may depend on the earlier
    /// moves. `after` is the review's opinion of the position that it led to.
    pub fn search(
        analyst: &mut Analyst,
        game: &Game,
        ply: usize,
        (verdict, after): (Verdict, Opinion),
        limits: &Limits,
    ) -> Option<Self> {
        let (start, played, answer) = (game.as_at(ply), game.moves()[ply]?, verdict.best_line[0]);
        let (seen, mover) = (start.positions(), start.position().turn());
        let has_repeated = (0..seen.len()).any(|ply| seen[..ply].contains(&seen[ply]));
        (!has_repeated && start.position().halfmoves() < LATE).then_some(())?;

        let look = |analyst: &mut Analyst, mv, parts| {
            (mv, analyst.glance(&ahead(&start, &[mv]), &share(limits, parts)))
        };
        let mut others = start.position().legal_moves();
        others.retain(|mv| ![answer, played].contains(mv));
        let (_, answered) = look(analyst, answer, 1);
        let before = answered.led_to_by(answer, mover);
        let loss = |(mv, opinion): &(Move, Opinion)| {
            // Of several ways to mate, the exercise is to find the shortest.
            let is_slower = opinion.evaluation.of(mover) < answered.evaluation.of(mover);
            let misses_mate = is_slower && before.evaluation.short_mate_by(mover).is_some();
            if misses_mate {
                100.0
            } else {
                Verdict::at_a_glance(&start, *mv, &before, opinion).loss
            }
        };
        let mistake = (played, Opinion { line: verdict.refutation.clone(), ..after });
        (loss(&mistake) >= UNCLEAR && before.evaluation.chance(mover) >= LOST).then_some(())?;

        let (mut hopeful, mut refused) = (others.to_vec(), Vec::new());
        let mut accepted = Vec::new();
        for (parts, failing, most) in LOOKS {
            if parts == 1 && !refused.is_empty() {
                // A good move may have failed for a reason that a brief look cannot see through.
                let moves = refused.iter().map(|(mv, _)| start.typed(*mv));
                let best = analyst.glance(&start, &share(limits, 2).root_moves(moves));
                let is_close =
                    before.evaluation.chance(mover) - best.evaluation.chance(mover) < UNCLEAR;
                hopeful.extend(best.line.first().filter(|_| is_close));
                refused.retain(|(mv, _)| !hopeful.contains(mv));
            }
            accepted.clear();
            for mv in hopeful {
                let option = look(analyst, mv, parts);
                if loss(&option) < failing { &mut accepted } else { &mut refused }.push(option);
                (accepted.len() <= most).then_some(())?;
            }
            hopeful = accepted.iter().map(|&(mv, _)| mv).collect();
        }
        accepted.iter().all(|it| Judgement::of(loss(it)).is_none()).then_some(())?;

        let accept = |(mv, opinion)| PuzzleMove { mv, opinion, is_good: true, reason: None };
        let refuse = |(mv, opinion): (Move, Opinion), verdict: Verdict| {
            let reason = Some(reason(&start, mv, &opinion, verdict));
            PuzzleMove { mv, opinion, is_good: false, reason }
        };
        let refuse_briefly = |(mv, opinion): (Move, Opinion)| {
            let mut verdict = Verdict::at_a_glance(&start, mv, &before, &opinion);
            // Without a test, only what happens at once or by rule is proved.
            let is_by_rule = |kind| matches!(kind, CauseKind::AllowsMate | CauseKind::SpoilsEnding);
            verdict.cause.take_if(|cause| cause.line.len() > 2 && !is_by_rule(cause.kind));
            refuse((mv, opinion), verdict)
        };
        let mut options = vec![accept((answer, answered.clone())), refuse(mistake, verdict)];
        options.extend(
            accepted.into_iter().map(accept).chain(refused.into_iter().map(refuse_briefly)),
        );
        Some(Self { ply, options })
    }
}

fn reason(game: &Game, mv: Move, opinion: &Opinion, verdict: Verdict) -> String {
    let cause = verdict
        .cause
        .filter(|cause| !cause.kind.is_miss() && cause.kind != CauseKind::WrongCapture);
    let is_proved = cause.is_some();
    let verdict = Verdict { cause, refutation: opinion.line.clone(), ..verdict };
    let why = verdict.explanation(game, mv).unwrap_or_default();
    if is_proved {
        why
    } else {
        format!("{why} Then {}. There is a better move.", opinion.evaluation.in_words())
            .trim()
            .into()
    }
}
