//! One limited move: which moves come to mind, how far they are searched, and which is played.

use fastrand::Rng;
use shakmaty::{Chess, Color, Position};

use super::manner::Manner;
use super::model::{self, Features};
use crate::board::{Board, Move};
use crate::engine::{Line, Score};
use crate::rules::Game;

/// For so many moves even a steady level varies at least so freely, or its games would be alike.
const OPENING: (u32, f64) = (4, 0.7);
/// Even a beginner sees a recapture: where that is the usual move, the temperature is at most this.
const RECAPTURE: f64 = 0.6;
/// Beyond about so many centipawns, a few more or less matter little to a person.
const LARGE_LEAD: f64 = 300.0;

/// How one move is to be chosen.
#[derive(Clone, Debug)]
pub struct Handicap {
    /// No new iteration starts after this many nodes.
    pub nodes: u64,
    /// How many of the considered moves get a score.
    pub compared: usize,
    /// The entropy of a person's choice, in nats.
    pub hardness: f64,
    /// The allowed moves with their appeal, in nats, the most appealing first.
    appeals: Vec<(Move, f64)>,
    considered: usize,
    trust: f64,
}

impl Handicap {
    /// A player rated `elo` looks at the position. Only the `allowed` moves may be played.
    pub fn new(game: &Game, allowed: &[Move], elo: i32, effort: i32, rng: &mut Rng) -> Self {
        let (position, mut manner) = (game.position(), Manner::at(effort));
        if position.fullmoves().get() <= OPENING.0 && position.board().occupied().count() >= 30 {
            manner.temperature = manner.temperature.max(OPENING.1);
        }
        let mut features = Features::default();
        features.describe(&Board::from_position(position), game.moves(), elo);
        let chances = model::embedded().chances(&features).into_iter().map(f64::from);
        let chances: Vec<_> = features
            .moves
            .into_iter()
            .zip(chances)
            .filter(|(mv, _)| allowed.contains(mv))
            .collect();
        let total: f64 = chances.iter().map(|&(_, chance)| chance).sum();
        let hardness =
            chances.iter().map(|&(_, chance)| chance / total * (total / chance).ln()).sum();
        let usual = chances.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        if usual.is_some_and(|&(mv, _)| takes_back(game, mv)) {
            manner.temperature = manner.temperature.min(RECAPTURE);
        }

        // With Gumbel noise, the most appealing move is a draw from the model at that temperature.
        let mut whim = || -manner.temperature * (-rng.f64().max(f64::MIN_POSITIVE).ln()).ln();
        let mut appeals: Vec<_> =
            chances.into_iter().map(|(mv, chance)| (mv, chance.ln() + whim())).collect();
        appeals.sort_by(|a, b| b.1.total_cmp(&a.1));

        let mut dithered = |count: f64| (count + rng.f64()) as usize;
        let (considered, compared) = (dithered(manner.considered), dithered(manner.compared));
        let (nodes, trust) = (manner.nodes as u64, manner.trust);
        let mut handicap = Self { nodes, compared, hardness, appeals, considered, trust };
        if is_won_ending(position) {
            // Careless play wanders until the game is drawn. Try harder as the 50 moves run out.
            handicap.nodes = nodes.max(10_000 * u64::from(2 + position.halfmoves().min(100)));
            (handicap.considered, handicap.compared) = (allowed.len(), 1);
        }
        handicap
    }

    /// The moves to search: those that are considered, and more if `at_least` lines must be shown.
    pub fn moves(&self, at_least: usize) -> impl Iterator<Item = Move> {
        self.appeals.iter().take(self.considered.max(at_least)).map(|&(mv, _)| mv)
    }

    /// The index of the line to play, of lines that come best first. A mate in sight is played.
    pub fn choose(&self, lines: &[Line]) -> usize {
        if lines.first().is_some_and(|line| matches!(line.score, Score::Mate(1..))) {
            return 0;
        }
        let considered = &self.appeals[..self.considered.min(self.appeals.len())];
        let merits = lines.iter().enumerate().filter_map(|(index, line)| {
            let mv = Move::from_shakmaty(line.pv.first()?.legal());
            let &(_, appeal) = considered.iter().find(|&&(known, _)| known == mv)?;
            let centipawns = match line.score {
                Score::Cp(centipawns) => centipawns,
                // Being mated is only very bad, so a weak level may overlook it.
                Score::Mate(moves) => -20_000 / moves.abs().clamp(1, 4),
            };
            Some((index, appeal + self.trust * (f64::from(centipawns) / LARGE_LEAD).asinh()))
        });
        merits.take(self.compared).max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
    }
}

/// Whether `mv` takes a piece that has just captured. With no last move known, any capture may.
fn takes_back(game: &Game, mv: Move) -> bool {
    let last = game.moves().last().copied().flatten();
    mv.is_capture() && last.is_none_or(|last| last.is_capture() && last.to() == mv.to())
}

/// Whether only technique is left for the side to move: it faces a bare king, or is at least a
/// rook's worth ahead of one that has no more than a minor piece.
pub fn is_won_ending(position: &Chess) -> bool {
    let material = |color: Color| {
        let side = position.board().material_side(color);
        let pieces = [(side.knight, 3), (side.bishop, 3), (side.rook, 5), (side.queen, 9)];
        let pieces: i32 = pieces.into_iter().map(|(count, worth)| i32::from(count) * worth).sum();
        (pieces, pieces + i32::from(side.pawn))
    };
    let ((_, ours), (their_pieces, theirs)) =
        (material(position.turn()), material(!position.turn()));
    theirs == 0 || (their_pieces <= 3 && ours - theirs >= 5)
}
