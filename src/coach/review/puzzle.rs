//! A mistake as an exercise: every legal move has an answer, so the page needs no engine.

use shakmaty::{Move, Position};

use crate::coach::analyst::{Analyst, Opinion, share};
use crate::coach::judge::{Evaluation, Judgement};
use crate::engine::Limits;
use crate::rules::Game;

/// Each move first gets this share of a position's limits.
const GLANCE: u32 = 64;
/// Those that lose less winning chance than this may be good, and get a second look.
const DOUBTFUL: f64 = 12.0;
/// The second looks together get one position's limits, but none more than half of that.
const FEWEST_PARTS: usize = 2;

/// The position before a mistake, with all that could have been played there.
pub struct Puzzle {
    pub ply: usize,
    /// The best move first.
    pub options: Vec<PuzzleMove>,
}

/// One legal move of a puzzle.
pub struct PuzzleMove {
    pub mv: Move,
    /// The opinion of the position after it.
    pub opinion: Opinion,
    /// Whether it is about as good as the best move: it would not be judged.
    pub is_good: bool,
}

impl Puzzle {
    /// The mistake is at `ply` of `game`. `before` and `after` are the review's opinions of it.
    pub fn search(
        analyst: &mut Analyst,
        game: &Game,
        ply: usize,
        [before, after]: [Opinion; 2],
        limits: &Limits,
    ) -> Self {
        let (start, mover) = (game.as_at(ply), game.positions()[ply].turn());
        let loss = |score: Evaluation| before.evaluation.chance(mover) - score.chance(mover);
        let mut look = |mv, parts| {
            let mut game = start.clone();
            game.push(mv).ok()?;
            let mut opinion = analyst.glance(&game, &share(limits, parts));
            if game.claimable_draw().is_some() && opinion.evaluation.chance(mover) > 50.0 {
                opinion = Opinion { evaluation: Evaluation::Cp(0), line: Vec::new() };
            }
            Some((mv, opinion))
        };

        let (best, played) =
            (before.line[0], game.moves()[ply].expect("null moves are not judged"));
        let mut others = start.position().legal_moves();
        others.retain(|mv| ![best, played].contains(mv));
        let glanced = others.into_iter().filter_map(|mv| look(mv, GLANCE));
        let (doubtful, bad): (Vec<_>, Vec<_>) =
            glanced.partition(|(_, opinion)| loss(opinion.evaluation) < DOUBTFUL);
        let parts = doubtful.len().max(FEWEST_PARTS) as u32;
        let second_looks = doubtful.into_iter().filter_map(|(mv, _)| look(mv, parts));

        let best = (best, Opinion { line: before.line[1..].to_vec(), ..before });
        let options = [best, (played, after)].into_iter().chain(second_looks).chain(bad);
        let option = |(mv, opinion): (Move, Opinion)| PuzzleMove {
            mv,
            is_good: Judgement::of(loss(opinion.evaluation)).is_none(),
            opinion,
        };
        Self { ply, options: options.map(option).collect() }
    }
}
