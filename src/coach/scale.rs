//! From the engine's centipawns to the ones that people count in.
//!
//! The engine's 100 is the lead that wins half of its games against itself, which changes with
//! each network and with the material left. A review needs a unit that stays put, so it asks the
//! network what a pawn is worth.

use std::sync::Arc;

use shakmaty::{CastlingMode, Chess, EnPassantMode, Position};

use crate::board::Board;
use crate::cpu::SCALAR;
use crate::engine::{Engine, Score};
use crate::eval::{Evaluator, WdlModel};
use crate::rules::Game;

/// Quiet, level positions: an Italian, a Queen's Gambit, a Sicilian and a Berlin ending.
const LEVEL: [&str; 4] = [
    "r2q1rk1/bpp2pp1/p1npbn1p/4p3/4P3/1BPP1N1P/PP1N1PP1/R1BQR1K1 w",
    "r4rk1/pppnqpp1/4b2p/3p4/3P4/2P1PN2/P3BPPP/R2Q1RK1 w",
    "r1b1r1k1/1pq1bppp/p1nppn2/8/P2NPP2/2N1B3/1PP1B1PP/R2Q1R1K w",
    "r1b1kb1r/ppp2pp1/2p5/4Pn1p/8/2N2N1P/PPP2PP1/R1B2RK1 w",
];

/// Beyond this a score is no estimate but a win from the tablebases, which needs no scaling.
const MAX_ESTIMATE: i32 = 10_000;

/// The exchange rate for one network's scores.
#[derive(Clone, Copy)]
pub struct PawnScale {
    model: WdlModel,
    /// The search's score for being a pawn ahead.
    pawn: f64,
}

impl PawnScale {
    /// Takes each pawn in turn out of the level positions, and sees what that costs its owner.
    pub fn of(engine: &Engine) -> Self {
        let model = *engine.network.wdl();
        let mut evaluator = Evaluator::new(Arc::clone(&engine.network));
        let mut for_white = |position: &Chess| {
            let board = Board::from_position(position);
            evaluator.reset(SCALAR, &board);
            evaluator.evaluate(SCALAR, &board)
        };
        let mut costs = Vec::new();
        for fen in LEVEL {
            let game = Game::from_fen(fen, false).expect("the position is legal");
            let (whole, pawns) = (for_white(game.position()), game.position().board().pawns());
            for square in pawns {
                let mut setup = game.position().to_setup(EnPassantMode::Legal);
                let pawn = setup.board.remove_piece_at(square).expect("a pawn stands there");
                if let Ok(position) = setup.position(CastlingMode::Standard) {
                    costs.push(pawn.color.fold_wb(1, -1) * (whole - for_white(&position)));
                }
            }
        }
        let mean = f64::from(costs.iter().sum::<i32>()) / costs.len() as f64;
        Self { model, pawn: mean.max(1.0) }
    }

    /// The engine's score of `position`, with 100 for a pawn.
    pub fn in_pawns(self, score: Score, position: &Chess) -> Score {
        match score {
            Score::Cp(cp) if cp.abs() <= MAX_ESTIMATE => {
                let raw = self.model.score(cp, &Board::from_position(position));
                let cp = (100.0 * f64::from(raw) / self.pawn).round() as i32;
                Score::Cp(cp.clamp(-MAX_ESTIMATE, MAX_ESTIMATE))
            }
            certain => certain,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pawn_is_100_however_the_engine_counts() {
        for half_won in [[100, 100], [50, 250], [400, 125]] {
            let scale = PawnScale { model: WdlModel { half_won, spread: [60; 2] }, pawn: 250.0 };
            let position = Chess::new();
            let shown = scale.model.centipawns(250, &Board::from_position(&position));
            assert_eq!(scale.in_pawns(Score::Cp(shown), &position), Score::Cp(100));
            for certain in [Score::Mate(-3), Score::Cp(19_990)] {
                assert_eq!(scale.in_pawns(certain, &position), certain);
            }
        }
    }
}
