//! The calibration. Each person's position is searched once, and the rest is arithmetic: a level's
//! odds for its moves, times their losses, must come to what the people lost.

use std::array;

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::entrant::Entrant;
use crate::lab::human::{Corpus, Decision, Half};
use crate::lab::{LabError, Result};
use crate::levels::{CARE, Handicap, PEOPLE, PHASES, evidence, phase};
use crate::search::PvLine;

/// The most that one calibration changes the care.
const MOST_CHANGE: f64 = 2.0;

/// One move of a person, and what the level of that rating might have played instead.
struct Case {
    game: usize,
    phase: usize,
    rating: i32,
    evidence: f64,
    handicap: Handicap,
    lines: Vec<PvLine>,
    /// For each line, how much more it loses than the person's move.
    excess: Vec<f64>,
}

/// The text of `src/levels/calibration.rs`, from so many games and nodes for each judgement.
pub fn calibrate(
    corpus: &Corpus,
    games: usize,
    nodes: u64,
    seed: u64,
    progress: &ProgressBar,
) -> Result<String> {
    let sample = corpus.sample(Half::Fit, games, seed);
    progress.set_length(sample.len() as u64);
    let study = |(number, moves): (usize, &Vec<Decision>)| {
        let (mut level, mut judge) = (Entrant::own(0, seed)?, Entrant::own(nodes, seed)?);
        progress.inc(1);
        moves.iter().map(|it| Case::new(number, it, &mut level, &mut judge)).collect()
    };
    let cases: Vec<Vec<_>> = sample.par_iter().enumerate().map(study).collect::<Result<_>>()?;
    let mut phases = PHASES.map(|_| Vec::new());
    cases.into_iter().flatten().for_each(|case| phases[case.phase].push(case));

    let care = [0, 1, 2].map(|phase| CARE[phase] + lack_of_care(&phases[phase]));
    let evidence = phases.each_ref().map(|cases| fit_evidence(cases));
    if !evidence.iter().all(|[low, high, _]| low < high) {
        let games = sample.len();
        let cause = format!("{games} games are too few to tell weak players from strong ones");
        return Err(LabError::levels(cause));
    }
    Ok(format!(
        "//! Written by `jadoube lab calibrate`. Each table has a row for each phase.\n\n\
         /// What is added to the care of every level, so that they lose as much as people do.\n\
         pub const CARE: [f64; 3] = {care:.2?};\n\n\
         /// The mean evidence of a move at either end of the ratings, and its standard deviation.\n\
         #[rustfmt::skip]\n\
         pub const EVIDENCE: [[f64; 3]; 3] = {evidence:.4?};\n"
    ))
}

impl Case {
    fn new(number: usize, it: &Decision, level: &mut Entrant, judge: &mut Entrant) -> Result<Self> {
        let ((game, played), rating) = (it.in_game(), it.rating());
        let (handicap, lines) = level.weigh(&game, rating).expect("it is our own engine");
        let moves = lines.iter().map(|line| handicap.board.to_shakmaty_move(line.pv[0]));
        let mut excess = judge.losses(&game, &moves.chain([played]).collect::<Vec<_>>())?;
        let loss = excess.pop().unwrap_or_default();
        excess.iter_mut().for_each(|theirs| *theirs -= loss);
        let evidence = evidence(game.position(), game.moves(), played, loss);
        let phase = phase(game.position());
        Ok(Self { game: number, phase, rating, evidence, handicap, lines, excess })
    }

    /// Where the rating lies among people's, from 0 to 1.
    fn place(&self) -> f64 {
        f64::from(self.rating - PEOPLE[0]) / f64::from(PEOPLE[1] - PEOPLE[0])
    }

    /// How much more than the person the level expects to lose, with so much more care.
    fn excess(&self, more_care: f64) -> f64 {
        let odds = self.handicap.odds(&self.lines, more_care);
        odds.iter().zip(&self.excess).map(|(chance, loss)| chance * loss).sum()
    }
}

/// Finds by bisection how much more care makes the levels lose what the people lost.
fn lack_of_care(cases: &[Case]) -> f64 {
    let (mut low, mut high) = (-MOST_CHANGE, MOST_CHANGE);
    while high - low > 0.001 {
        let middle = f64::midpoint(low, high);
        let excess: f64 = cases.iter().map(|case| case.excess(middle)).sum();
        *if excess > 0.0 { &mut low } else { &mut high } = middle;
    }
    low
}

/// A straight line by least squares. The errors of one game go together, so the deviation is
/// taken from each game's sum of them.
fn fit_evidence(cases: &[Case]) -> [f64; 3] {
    let mean = |of: &dyn Fn(&Case) -> f64| cases.iter().map(of).sum::<f64>() / cases.len() as f64;
    let (place, evidence) = (mean(&Case::place), mean(&|it| it.evidence));
    let slope =
        mean(&|it| (it.place() - place) * it.evidence) / mean(&|it| (it.place() - place).powi(2));
    let [low, high] = array::from_fn(|end| evidence + slope * (end as f64 - place));
    let error = |it: &Case| it.evidence - low - slope * it.place();
    let games = cases.chunk_by(|a, b| a.game == b.game);
    let squares: f64 = games.map(|game| game.iter().map(error).sum::<f64>().powi(2)).sum();
    [low, high, (squares / cases.len() as f64).sqrt()]
}
