//! One limited move: which moves come to mind, how far they are searched, and which is played.

use fastrand::Rng;
use shakmaty::{Chess, Color, Position};

use super::manner::{MAX_ELO, MIN_ELO, Manner, PEOPLE, phase};
use super::model;
use crate::board::{Board, Move};
use crate::cpu::SCALAR;
use crate::eval::WdlModel;
use crate::rules::Game;
use crate::search::score::moves_to_mate;
use crate::search::{Candidate, Job, PvLine};

/// For so many moves even a steady level varies at least so freely, or its games would be alike.
const OPENING: (u32, f64) = (3, 0.5);
/// A game's first move is a matter of taste, so it varies nearly as people's does.
const FIRST_MOVE: f64 = 0.7;
/// Even a beginner sees a recapture: where that is the usual move, the care is at least this.
const RECAPTURE: f64 = -1.5;
/// People play on: a move that repeats a position loses so much appeal.
const REPETITION: f64 = 2.0;
/// Beyond about so many centipawns, a few more or less matter little to a person.
const LARGE_LEAD: f64 = 300.0;
/// A mate counts as so many times a huge lead.
const MATE: f64 = 2.0;
/// Care levels off with the size of an error, and this does not: a gross one tempts less.
const CAUTION: f64 = 0.3;
/// In a won ending each ply without progress adds so much to the least rating, so that it ends.
const IMPATIENCE: i32 = 50;

/// How one move is to be chosen.
#[derive(Clone, Debug)]
pub struct Handicap {
    manner: Manner,
    /// The entropy of a person's choice, in nats.
    pub hardness: f64,
    /// The moves that come to mind, each with the logarithm of the chance that a person plays it.
    appeals: Vec<(Move, f64)>,
    pub board: Board,
    wdl: WdlModel,
    /// From 0 to 1. It settles the choice.
    lot: f64,
}

impl Handicap {
    /// A player rated `elo` looks at the position. The job is cut down to what that player sees.
    pub fn new(game: &Game, job: &mut Job, elo: i32, rng: &mut Rng) -> Self {
        let mut chances = model::chances(&job.board, game.moves(), elo);
        chances.retain(|&(mv, _)| job.candidates.iter().any(|candidate| candidate.mv == mv));
        chances.sort_by(|a, b| b.1.total_cmp(&a.1));
        let total: f64 = chances.iter().map(|&(_, chance)| chance).sum();
        let hardness =
            chances.iter().map(|&(_, chance)| chance / total * (total / chance).ln()).sum();

        let position = game.position();
        let mut manner = Manner::at(elo.max(least_rating(position)), phase(position));
        if position.fullmoves().get() <= OPENING.0 && position.board().occupied().count() >= 30 {
            let is_first = position.fullmoves().get() == 1 && position.turn().is_white();
            manner.temperature =
                manner.temperature.max(if is_first { FIRST_MOVE } else { OPENING.1 });
        }
        if chances.first().is_some_and(|&(usual, _)| takes_back(game, usual)) {
            manner.care = manner.care.max(RECAPTURE);
        }

        // Asked for a mate, it may not overlook the key move.
        let shown = if job.budget.mate.is_some() { chances.len() } else { job.multipv };
        let searched = chances.iter().take(manner.considered.max(shown));
        job.candidates = searched.map(|&(mv, _)| Candidate { mv, rank: 0 }).collect();
        job.budget.soft_nodes = Some(manner.nodes);
        job.multipv = job.multipv.max(manner.compared);
        chances.truncate(manner.considered);
        let (board, wdl) = (job.board, *job.network.wdl());
        let repeats = |mv| job.earlier_keys.contains(&board.play(SCALAR, mv).key());
        let appeal =
            |(mv, chance): (Move, f64)| (mv, chance.ln() - REPETITION * f64::from(repeats(mv)));
        let appeals = chances.into_iter().map(appeal).collect();
        Self { manner, hardness, appeals, board, wdl, lot: rng.f64() }
    }

    /// The chance that each line is played, of lines that come best first. A calibration tries
    /// them with `more_care`.
    pub fn odds(&self, lines: &[PvLine], more_care: f64) -> Vec<f64> {
        let Manner { temperature, compared, care, .. } = self.manner;
        let mut room = 0..compared;
        let merit = |line: &PvLine| {
            let &(_, appeal) = self.appeals.iter().find(|&&(mv, _)| mv == line.pv[0])?;
            room.next()?;
            let shortfall = self.standing(&lines[0]) - self.standing(line);
            let fault = (care + more_care).sinh() * shortfall.tanh() + CAUTION * shortfall;
            Some((appeal - fault) / temperature)
        };
        let merits: Vec<_> = lines.iter().map(merit).collect();
        let best = merits.iter().flatten().copied().fold(f64::MIN, f64::max);
        let weights = merits.iter().map(|merit| merit.map_or(0.0, |merit| (merit - best).exp()));
        let total: f64 = weights.clone().sum();
        weights.map(|weight| weight / total).collect()
    }

    /// The index of the line to play.
    pub fn choose(&self, lines: &[PvLine]) -> usize {
        let mut left = self.lot;
        let is_drawn = |chance| {
            left -= chance;
            left < 0.0
        };
        self.odds(lines, 0.0).into_iter().position(is_drawn).unwrap_or(0)
    }

    /// A line's score as a person feels it. A mate is only a very large lead, so it can be missed.
    fn standing(&self, line: &PvLine) -> f64 {
        let felt = |centipawns: i32| (f64::from(centipawns) / LARGE_LEAD).asinh();
        match moves_to_mate(line.score) {
            None => felt(self.wdl.centipawns(line.score, &self.board).clamp(-3000, 3000)),
            Some(moves) => MATE * felt(line.score.signum() * (4000 + 16_000 / moves.abs().max(1))),
        }
    }
}

/// Whether `mv` takes a piece that has just captured. With no last move known, any capture may.
fn takes_back(game: &Game, mv: Move) -> bool {
    let last = game.moves().last().copied().flatten();
    mv.is_capture() && last.is_none_or(|last| last.is_capture() && last.to() == mv.to())
}

/// Careless play in a won ending would wander until the game is drawn. So a level that is a rook's
/// worth ahead of a minor piece at most tries ever harder, and hunts a bare king well at once.
fn least_rating(position: &Chess) -> i32 {
    let material = |color: Color| {
        let side = position.board().material_side(color);
        let pieces = [(side.knight, 3), (side.bishop, 3), (side.rook, 5), (side.queen, 9)];
        let pieces: i32 = pieces.into_iter().map(|(count, worth)| i32::from(count) * worth).sum();
        (pieces, pieces + i32::from(side.pawn))
    };
    let ((our_pieces, ours), (their_pieces, theirs)) =
        (material(position.turn()), material(!position.turn()));
    let impatient = (MIN_ELO + IMPATIENCE * position.halfmoves().min(100) as i32).min(MAX_ELO);
    match (theirs, their_pieces) {
        (0, _) if our_pieces >= 5 => impatient.max(PEOPLE[1]),
        (_, ..=3) if ours - theirs >= 5 => impatient,
        _ => MIN_ELO,
    }
}
