//! Matches between neighbouring levels.

use std::ops::RangeInclusive;

use rayon::prelude::*;
use shakmaty::Position;

use super::entrant::Entrant;
use crate::lab::{LabError, Result};
use crate::rules::Game;

const STEP: i32 = 200;

/// Plays each level in `ratings` against the one below it, and gives a line for each match.
pub fn climb_ladder(ratings: RangeInclusive<i32>, games: u32, seed: u64) -> Result<String> {
    let contest = |elo: i32| {
        let mut players = [Entrant::own(0, seed ^ elo as u64)?, Entrant::own(0, !seed)?];
        let mut points = 0.0;
        for round in 0..games as usize {
            // A level varies its openings, so every game may begin at the start.
            let mut game = Game::new();
            let mover = |game: &Game| (round + game.plies()) % 2;
            while game.outcome().is_none() && game.claimable_draw().is_none() && !is_won(&game) {
                let mv = players[mover(&game)].choose(&game, [elo, elo - STEP][mover(&game)])?;
                game.push(mv).map_err(LabError::levels)?;
            }
            points += match mover(&game) as f64 {
                second if game.position().is_checkmate() => second,
                second if is_won(&game) => 1.0 - second,
                _ => 0.5,
            };
        }
        let (percent, lower) = (100.0 * points / f64::from(games), elo - STEP);
        Ok(format!("{elo} scores {percent:.1}% against {lower} in {games} games\n"))
    };
    let uppers: Vec<_> = ratings.step_by(STEP as usize).skip(1).collect();
    uppers.into_par_iter().with_max_len(1).map(contest).collect()
}

/// Whether the mover has a rook or queen against a bare king. Every level mates with that, at more
/// cost than the rest of the game.
fn is_won(game: &Game) -> bool {
    let position = game.position();
    position.them().count() == 1 && position.board().rooks_and_queens().any()
}
