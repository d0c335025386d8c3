//! The searches that make a review, on one engine or on a pool of them.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender, bounded};

use super::game::Review;
use super::pool::{Pool, Promise};
use super::puzzle::Puzzle;
use crate::coach::analyst::{Analyst, Opinion};
use crate::coach::verdict::Verdict;
use crate::engine::{Engine, Limits};
use crate::formats::pgn::PgnGame;
use crate::rules::Game;

/// Nodes rather than time, so that a review is the same on every machine.
pub const DEFAULT_NODES: u64 = 150_000;

/// A game is cut into stretches of this many positions, so that one game can use many threads.
const STRETCH: usize = 12;

/// The opinion of each position of a stretch with the verdict on its move, and the engine's warnings.
type Findings = (Vec<(Opinion, Verdict)>, Vec<String>);

/// Reviews one game, with `limits` for each position. The engine forgets its earlier searches.
pub fn review(engine: &mut Engine, record: PgnGame, limits: &Limits) -> Review {
    let game = main_line(&record);
    let search = |stretch: Stretch| {
        engine.new_game();
        stretch.search(engine, &game, limits)
    };
    let findings = Stretch::all(&game).map(search).collect();
    join(record, game, findings)
}

/// A game whose positions are being searched by a pool.
pub struct PendingReview {
    record: PgnGame,
    game: Arc<Game>,
    stretches: Vec<Promise<Findings>>,
}

impl PendingReview {
    /// Hands the positions of the main line to `pool`.
    pub fn start(record: PgnGame, pool: &Pool, limits: &Limits) -> Self {
        let game = main_line(&record);
        let submit = |stretch: Stretch| {
            let (game, limits) = (Arc::clone(&game), limits.clone());
            pool.submit(move |engine| stretch.search(engine, &game, &limits))
        };
        let stretches = Stretch::all(&game).map(submit).collect();
        Self { record, game, stretches }
    }

    /// Waits for the searches, telling `advance` what share of them is done.
    pub fn finish(self, advance: impl Fn(f64)) -> io::Result<Review> {
        let count = self.stretches.len();
        let wait = |(done, stretch): (usize, Promise<Findings>)| {
            advance(done as f64 / count as f64);
            stretch.wait()
        };
        let findings =
            self.stretches.into_iter().enumerate().map(wait).collect::<Result<_, _>>()?;
        Ok(join(self.record, self.game, findings))
    }
}

/// `stretches` are in the order of [`Stretch::all`].
fn join(record: PgnGame, game: Arc<Game>, stretches: Vec<Findings>) -> Review {
    let (findings, warnings): (Vec<_>, Vec<_>) = stretches.into_iter().rev().unzip();
    Review::new(record, game, findings.concat(), warnings.concat())
}

/// Makes a puzzle of each mistake that has a clear answer.
pub fn add_puzzles(review: &mut Review, pool: &Pool, limits: &Limits) -> io::Result<()> {
    let submit = |ply| {
        let (game, limits) = (Arc::clone(&review.game), limits.clone());
        let found = (review.verdict(ply).clone(), review.opinion(ply + 1).clone());
        pool.submit(move |engine| {
            let mut analyst = Analyst::new(engine);
            (Puzzle::search(&mut analyst, &game, ply, found, &limits), analyst.warnings)
        })
    };
    for promise in review.mistakes().map(submit).collect::<Vec<_>>() {
        let (puzzle, warnings) = promise.wait()?;
        review.puzzles.extend(puzzle);
        review.warnings.extend(warnings);
    }
    Ok(())
}

fn main_line(record: &PgnGame) -> Arc<Game> {
    let mut game = record.start.clone();
    for node in &record.line.moves {
        node.play(&mut game).expect("a record's moves are legal");
    }
    Arc::new(game)
}

/// Some positions in a row. To judge its last move, it needs the first opinion of the next.
struct Stretch {
    plies: Range<usize>,
    from_next: Receiver<Opinion>,
    to_previous: Sender<Opinion>,
}

impl Stretch {
    /// The last first, so that none waits for one that has not started.
    fn all(game: &Game) -> impl Iterator<Item = Self> + use<> {
        let (positions, mut waiting) = (game.plies() + 1, bounded(1).1);
        (0..positions).step_by(STRETCH).rev().map(move |first| {
            let (to_previous, receiver) = bounded(1);
            let from_next = std::mem::replace(&mut waiting, receiver);
            Self { plies: first..positions.min(first + STRETCH), from_next, to_previous }
        })
    }

    /// Searches from the last position to the first, so that the TT brings hindsight.
    fn search(self, engine: &mut Engine, game: &Game, limits: &Limits) -> Findings {
        let mut analyst = Analyst::new(engine);
        let mut opinions: Vec<_> =
            self.plies.clone().rev().map(|ply| analyst.glance(&game.as_at(ply), limits)).collect();
        opinions.reverse();
        _ = self.to_previous.send(opinions[0].clone());
        opinions.extend(self.from_next.recv());
        let judge = |(index, ply): (usize, usize)| {
            let before = &opinions[index];
            let verdict = match (game.moves().get(ply), opinions.get(index + 1)) {
                (Some(&Some(played)), Some(after)) => {
                    Verdict::search(&mut analyst, &game.as_at(ply), played, [before, after], limits)
                }
                _ => Verdict { best_line: before.line.clone(), ..Verdict::default() },
            };
            (before.clone(), verdict)
        };
        (self.plies.enumerate().map(judge).collect(), analyst.warnings)
    }
}
