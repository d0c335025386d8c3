//! Asking an engine about a position, in the units that people count in.

use shakmaty::{Move, Position};

use super::judge::Evaluation;
use crate::engine::{Engine, Limits, PawnScale};
use crate::rules::Game;

/// A PV that the TT has cut shorter than this shows too little of why a move is good or bad.
const FEWEST_PLIES: usize = 6;
/// How many more searches may go to lengthen a PV, and the share of the limits that each gets.
const MOST_EXTENSIONS: usize = 3;
const EXTENSION_SHARE: u32 = 8;

/// What the engine thinks of one position.
#[derive(Clone, Debug)]
pub struct Opinion {
    /// The score.
    pub evaluation: Evaluation,
    /// The PV. It is empty if there is no legal move.
    pub line: Vec<Move>,
}

/// An engine that gives [`Opinion`]s.
pub struct Analyst<'a> {
    engine: &'a mut Engine,
    scale: PawnScale,
    /// What the engine has warned of so far.
    pub warnings: Vec<String>,
}

impl<'a> Analyst<'a> {
    /// Borrows `engine`, which should be at full strength and have no book.
    pub fn new(engine: &'a mut Engine) -> Self {
        Self { scale: engine.pawn_scale(), engine, warnings: Vec::new() }
    }

    /// Searches the game's position, and then the end of the PV if that stops too soon.
    pub fn opinion(&mut self, game: &Game, limits: &Limits) -> Opinion {
        let mut ahead = game.as_at(game.plies());
        let mut opinion = self.play_out(&mut ahead, limits);
        for _ in 0..MOST_EXTENSIONS {
            let is_short = opinion.line.len() < FEWEST_PLIES || opinion.evaluation.mate().is_some();
            if !is_short || ahead.outcome().is_some() || ahead.claimable_draw().is_some() {
                break;
            }
            opinion.line.extend(self.play_out(&mut ahead, &share(limits, EXTENSION_SHARE)).line);
        }
        opinion
    }

    /// One search, however short its PV.
    pub fn glance(&mut self, game: &Game, limits: &Limits) -> Opinion {
        self.play_out(&mut game.as_at(game.plies()), limits)
    }

    /// Searches, and plays the PV in `game`, as far as a game can hold its positions.
    fn play_out(&mut self, game: &mut Game, limits: &Limits) -> Opinion {
        let mut outcome = self.engine.search(game, limits);
        self.warnings.append(&mut outcome.warnings);
        let score = self.scale.in_pawns(outcome.score(), game.position());
        let evaluation = Evaluation::new(score, game.position().turn());
        let pv = outcome.info.lines.iter().take(1).flat_map(|line| &line.pv);
        let line = pv.map(|mv| mv.legal()).take_while(|&mv| game.push(mv).is_ok()).collect();
        Opinion { evaluation, line }
    }
}

/// Limits for about one `parts`th of the work. Each ply of depth roughly doubles it.
pub fn share(limits: &Limits, parts: u32) -> Limits {
    const FEWEST_NODES: u64 = 500;
    Limits {
        depth: limits.depth.map(|depth| depth.saturating_sub(parts.ilog2()).max(depth.min(2))),
        nodes: limits.nodes.map(|nodes| (nodes / u64::from(parts)).max(nodes.min(FEWEST_NODES))),
        movetime: limits.movetime.map(|time| time / parts),
        ..limits.clone()
    }
}
