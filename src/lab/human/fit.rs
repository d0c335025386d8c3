//! Fits the move model by maximum likelihood, on one thread, so that the seed decides the result.

use std::array;
use std::cmp::Reverse;
use std::fmt;

use fastrand::Rng;
use indicatif::ProgressBar;

use super::corpus::{Corpus, Decision, RatedGame, decisions};
use crate::cpu::{Cpu, Level, dispatch, enter};
use crate::lab::adam::{Adam, StepSize, add};
use crate::levels::model::{
    Activations, Features, MoveModel, Units, WIDTH, opening_key, row_counts,
};

/// The positions in one step.
const BATCH: usize = 256;
/// The learning rate and Adam's epsilon for each of [`tables`].
const RATES: [(f32, f32); 4] = [(0.004, 0.05), (0.0006, 0.2), (0.0006, 0.2), (0.03, 0.2)];
/// A move whose gradient is smaller than this is mostly skipped, and otherwise counts in full.
const NEGLIGIBLE: f32 = 0.04;
/// The share of positions shown without the moves before them, as a FEN would give them.
const WITHOUT_HISTORY: f32 = 0.08;
/// An opening move is known if it was played so often,
const KNOWN_AFTER: usize = 4;
/// and is among so many. That keeps the file under 1 MiB.
const MOST_OPENINGS: usize = 40_000;

/// The settings of a fit.
pub struct Fit {
    /// Passes over the games.
    pub epochs: u32,
    /// Decides the first weights and the order of the positions.
    pub seed: u64,
}

/// How well a model, with no search, predicts the games kept out of its fit.
#[derive(Clone, Copy, Debug)]
pub struct FitQuality {
    /// The mean cross-entropy, in nats.
    loss: f64,
    /// How often its favourite was played.
    favourite: f64,
}

impl Fit {
    /// The model's file. `report` hears of each epoch.
    pub fn run(
        &self,
        corpus: &Corpus,
        progress: &ProgressBar,
        mut report: impl FnMut(FitQuality),
    ) -> Vec<u8> {
        let mut learner = Learner::new(known_openings(&corpus.training), self.seed);
        let mut order = decisions(&corpus.training);
        let steps = order.len() as u64 * u64::from(self.epochs);
        progress.set_length(steps);
        let mut done = 0;
        for _ in 0..self.epochs {
            learner.rng.shuffle(&mut order);
            for batch in order.chunks(BATCH) {
                let pace = 1.0 - done as f32 / steps as f32;
                let learner = &mut learner;
                dispatch!(Level::current(), cpu => learner.study(cpu, batch, pace));
                done += batch.len() as u64;
                progress.set_position(done);
            }
            report(FitQuality::of(&learner.model, &corpus.held_out));
        }
        learner.model.to_bytes()
    }
}

fn known_openings(games: &[RatedGame]) -> Vec<u32> {
    let keys =
        games.iter().flat_map(|game| game.replay().map_while(|(at, mv)| opening_key(&at, mv)));
    let mut keys: Vec<u32> = keys.collect();
    keys.sort_unstable();
    let mut runs: Vec<_> = keys.chunk_by(u32::eq).filter(|run| run.len() >= KNOWN_AFTER).collect();
    runs.sort_by_key(|run| Reverse(run.len()));
    let mut known: Vec<u32> = runs.iter().take(MOST_OPENINGS).map(|run| run[0]).collect();
    known.sort_unstable();
    known
}

/// Describes the decision, and returns the place of the move that was played.
fn present(decision: &Decision, with_history: bool, features: &mut Features) -> usize {
    let (board, played) = decision.outcome();
    let history = if with_history { decision.history() } else { &[] };
    features.describe(&board, history, decision.rating());
    features.moves.iter().position(|&mv| mv == played).expect("the game's moves are legal")
}

/// All of a model's weights.
fn tables(model: &mut MoveModel) -> [&mut [f32]; 4] {
    let MoveModel { moves, biases, outputs, openings, .. } = model;
    let [moves, biases, outputs] = [moves, biases, outputs].map(|rows| rows.as_flattened_mut());
    [moves, biases, outputs, openings.as_flattened_mut()]
}

struct Learner {
    model: MoveModel,
    gradient: MoveModel,
    adams: [Adam; 4],
    rng: Rng,
}

impl Learner {
    fn new(opening_keys: Vec<u32>, seed: u64) -> Self {
        let (mut rng, (position_rows, move_rows)) = (Rng::with_seed(seed), row_counts());
        let mut random = |size: f32| array::from_fn(|_| size * (2.0 * rng.f32() - 1.0));
        let mut model = MoveModel {
            moves: vec![[0.0; WIDTH]; move_rows],
            biases: vec![[0.0; WIDTH]; position_rows],
            outputs: vec![[0.0; WIDTH]; position_rows],
            openings: vec![[0.0; 2]; opening_keys.len()],
            opening_keys,
        };
        let mut gradient = model.clone();
        model.moves.fill_with(|| random(0.05));
        model.outputs[0] = random(0.4);
        let sizes = tables(&mut gradient).map(|table| table.len());
        let adams = array::from_fn(|table| Adam::new(sizes[table], RATES[table].1));
        Self { model, gradient, adams, rng }
    }

    fn study(&mut self, cpu: impl Cpu, batch: &[Decision], pace: f32) {
        let (mut features, mut activations) = (Features::default(), Activations::default());
        enter!(cpu, {
            for decision in batch {
                let played = present(decision, self.rng.f32() >= WITHOUT_HISTORY, &mut features);
                self.model.forward(&features, &mut activations);
                self.backpropagate(&features, &activations, played);
            }
            let tables = tables(&mut self.model).into_iter().zip(tables(&mut self.gradient));
            for (((weights, slopes), adam), (rate, _)) in tables.zip(&mut self.adams).zip(RATES) {
                adam.step(weights, slopes, StepSize { rate: rate * pace, decay: 0.0 });
            }
        });
    }

    /// Adds the gradient of one decision's cross-entropy.
    #[inline(always)]
    fn backpropagate(&mut self, features: &Features, seen: &Activations, played: usize) {
        let MoveModel { moves, biases, outputs, openings, .. } = &mut self.gradient;
        let (mut by_bias, mut by_output) = ([0.0; WIDTH], [0.0; WIDTH]);
        for (index, hidden) in seen.hidden.iter().enumerate() {
            let mut error = seen.chances[index] - f32::from(index == played);
            if error.abs() < NEGLIGIBLE {
                if self.rng.f32() * NEGLIGIBLE >= error.abs() {
                    continue;
                }
                error = NEGLIGIBLE.copysign(error);
            }
            let mut by_hidden = [0.0; WIDTH];
            for unit in 0..WIDTH {
                by_hidden[unit] = if hidden[unit] > 0.0 { error * seen.output[unit] } else { 0.0 };
                by_bias[unit] += by_hidden[unit];
                by_output[unit] += error * hidden[unit];
            }
            add_to_rows(moves, features.move_rows(index), &by_hidden);
            if let Some(at) = self.model.opening(features, index) {
                openings[at][0] += error;
                openings[at][1] += error * features.rating;
            }
        }
        add_to_rows(biases, &features.position_rows, &by_bias);
        add_to_rows(outputs, &features.position_rows, &by_output);
    }
}

#[inline(always)]
fn add_to_rows(table: &mut [Units], rows: &[u16], slopes: &Units) {
    for &row in rows {
        add(&mut table[usize::from(row)], slopes);
    }
}

impl FitQuality {
    fn of(model: &MoveModel, games: &[RatedGame]) -> Self {
        let (all, mut features) = (decisions(games), Features::default());
        let (mut loss, mut favourites) = (0.0, 0.0);
        for decision in &all {
            let played = present(decision, true, &mut features);
            let chances = model.chances(&features);
            loss -= f64::from(chances[played].ln());
            favourites += f64::from(chances.iter().all(|&chance| chance <= chances[played]));
        }
        Self { loss: loss / all.len() as f64, favourite: favourites / all.len() as f64 }
    }
}

impl fmt::Display for FitQuality {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (loss, percent) = (self.loss, 100.0 * self.favourite);
        write!(f, "held-out loss {loss:.3}, and the favourite was played in {percent:.1}%")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;

    /// Weak players open with the a-pawn and strong ones with the h-pawn, as nobody does.
    fn fit(seed: u64) -> Vec<u8> {
        let game =
            |elo, mv| format!("[WhiteElo \"{elo}\"]\n[BlackElo \"{elo}\"]\n\n1. {mv} e5 *\n\n");
        let bullet = format!("[TimeControl \"60+0\"]\n{}", game(900, "b3"));
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, [game(900, "a3"), game(2300, "h3"), bullet].concat().repeat(100))
            .unwrap();
        let corpus = Corpus::read(file.path(), None, 1000).unwrap();
        assert_eq!((corpus.training.len(), corpus.held_out.len()), (190, 10));
        Fit { epochs: 45, seed }.run(&corpus, &ProgressBar::hidden(), |_| {})
    }

    #[test]
    fn a_fit_learns_what_each_rating_plays_and_its_seed_decides_it() {
        let bytes = fit(1);
        let (model, mut features) = (MoveModel::from_bytes(&bytes).unwrap(), Features::default());
        for (elo, expected) in [(900, "a2a3"), (2300, "h2h3")] {
            features.describe(&Board::startpos(), &[], elo);
            let at = features.moves.iter().position(|mv| mv.to_uci(false) == expected).unwrap();
            assert!(model.chances(&features)[at] > 0.8, "{elo}");
        }
        assert!(bytes == fit(1) && bytes != fit(2));
    }
}
