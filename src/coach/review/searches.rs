//! The searches that make a review, on one engine or on a pool of them.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::game::Review;
use super::pool::{Pool, Promise};
use super::puzzle::Puzzle;
use crate::coach::analyst::{Analyst, Opinion};
use crate::engine::{Engine, Limits};
use crate::formats::pgn::PgnGame;
use crate::rules::Game;

/// Nodes rather than time, so that a review is the same on every machine.
pub const DEFAULT_NODES: u64 = 150_000;

/// A game is cut into stretches of this many positions, so that one game can use many threads.
const STRETCH: usize = 12;

/// The result of some searches, and the engine's warnings.
type Searched<T> = (T, Vec<String>);

/// Reviews one game, with `limits` for each position. The engine forgets its earlier searches.
pub fn review(engine: &mut Engine, record: PgnGame, limits: &Limits) -> Review {
    let game = main_line(&record);
    let search = |plies| {
        engine.new_game();
        search_stretch(engine, &game, plies, limits)
    };
    let (opinions, warnings): (Vec<_>, Vec<_>) = stretches(&game).map(search).unzip();
    Review::new(record, game, opinions.concat(), warnings.concat())
}

/// A game whose positions are being searched by a pool.
pub struct PendingReview {
    record: PgnGame,
    game: Arc<Game>,
    stretches: Vec<Promise<Searched<Vec<Opinion>>>>,
}

impl PendingReview {
    /// Hands the positions of the main line to `pool`.
    pub fn start(record: PgnGame, pool: &Pool, limits: &Limits) -> Self {
        let game = main_line(&record);
        let submit = |plies| {
            let (game, limits) = (Arc::clone(&game), limits.clone());
            pool.submit(move |engine| search_stretch(engine, &game, plies, &limits))
        };
        let stretches = stretches(&game).map(submit).collect();
        Self { record, game, stretches }
    }

    /// Waits for the searches, telling `advance` what share of them is done.
    pub fn finish(self, advance: impl Fn(f64)) -> io::Result<Review> {
        let (mut opinions, mut warnings) = (Vec::new(), Vec::new());
        for stretch in self.stretches {
            advance(opinions.len() as f64 / self.game.positions().len() as f64);
            let (more, warned) = stretch.wait()?;
            opinions.extend(more);
            warnings.extend(warned);
        }
        Ok(Review::new(self.record, self.game, opinions, warnings))
    }
}

/// Makes a puzzle of each mistake.
pub fn add_puzzles(review: &mut Review, pool: &Pool, limits: &Limits) -> io::Result<()> {
    let submit = |ply| {
        let (game, limits) = (Arc::clone(&review.game), limits.clone());
        let opinions = [ply, ply + 1].map(|ply| review.opinion(ply).clone());
        pool.submit(move |engine| {
            let mut analyst = Analyst::new(engine);
            (Puzzle::search(&mut analyst, &game, ply, opinions, &limits), analyst.warnings)
        })
    };
    for promise in review.mistakes().map(submit).collect::<Vec<_>>() {
        let (puzzle, warnings) = promise.wait()?;
        review.puzzles.push(puzzle);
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

fn stretches(game: &Game) -> impl Iterator<Item = Range<usize>> + use<> {
    let positions = game.plies() + 1;
    (0..positions).step_by(STRETCH).map(move |first| first..positions.min(first + STRETCH))
}

/// Searches from the last position to the first, so that the TT brings hindsight.
fn search_stretch(
    engine: &mut Engine,
    game: &Game,
    plies: Range<usize>,
    limits: &Limits,
) -> Searched<Vec<Opinion>> {
    let mut analyst = Analyst::new(engine);
    let mut opinions: Vec<_> =
        plies.rev().map(|ply| analyst.opinion(&game.as_at(ply), limits)).collect();
    opinions.reverse();
    (opinions, analyst.warnings)
}
