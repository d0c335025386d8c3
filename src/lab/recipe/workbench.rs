//! What each order of a recipe does. `gpu/lab.h` does the same on a GPU.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::grammar::{RecipeOrder, Verb};
use crate::board::{Board, perft};
use crate::cpu::{Level, SCALAR};
use crate::eval::{Evaluator, Network, Shape, WdlModel, Weights};
use crate::formats::text::Encoding;
use crate::lab::dice::scramble;
use crate::lab::monitor::Quota;
use crate::lab::networks::{king_buckets, no_neurons, piece_values};
use crate::lab::openings::{PLIES_FROM_START, Variety};
use crate::lab::player::NodePlayer;
use crate::lab::referee::{Adjudication, Conditions};
use crate::lab::sample_file::SampleFile;
use crate::lab::samples::{Sample, add_samples};
use crate::lab::trainer::{Factoriser, Model, Trainer};
use crate::lab::{
    Contestant, Duel, LabError, Monitor, Objective, OpeningSet, Result, SelfPlay, TargetMix,
    Totals, Training, save_network,
};

const USUAL_WIDTH: usize = 512;
/// What a GPU's kernels need.
const WIDTH_STEP: usize = 256;
/// Of the king, and of the output.
const BUCKETS: usize = 8;
/// The newest samples are not trained on until others follow them, so they can be measured by.
const MAX_HELD_OUT: usize = 1 << 18;
const MAX_GRADIENT_SAMPLES: usize = 1024;
const PERFT_DEPTH: u32 = 3;

/// What a recipe has made so far.
pub struct Workbench<'a> {
    monitor: Monitor<'a>,
    encoding: Option<Encoding>,
    openings: OpeningSet,
    adjudication: Adjudication,
    loaded: Option<Trainer>,
    /// Oldest first.
    samples: Vec<Sample>,
    sample_file: Option<SampleFile>,
    samples_at_last_training: usize,
    played: Totals,
}

impl<'a> Workbench<'a> {
    /// With no samples yet. Files of openings are read in `encoding`, if one is given.
    pub fn new(openings: OpeningSet, encoding: Option<Encoding>, monitor: Monitor<'a>) -> Self {
        Self {
            monitor,
            encoding,
            openings,
            adjudication: Adjudication::USUAL,
            loaded: None,
            samples: Vec::new(),
            sample_file: None,
            samples_at_last_training: 0,
            played: Totals::default(),
        }
    }

    /// Carries out an order, and gives the lines of its report.
    pub fn follow(&mut self, order: &RecipeOrder) -> Result<Vec<String>> {
        let at_line =
            |error: LabError| LabError::Order { line: order.line, cause: error.to_string() };
        self.carry_out(order).map_err(at_line)
    }

    fn carry_out(&mut self, order: &RecipeOrder) -> Result<Vec<String>> {
        let path = Path::new(order.words.first().map_or("", String::as_str));
        match order.verb() {
            Verb::Load => self.loaded = Some(load(path, order.setting("width"))?),
            // The old win/draw/loss model says nothing about the new scores.
            Verb::Save => {
                save_network(path, &Weights { wdl: WdlModel::UNFITTED, ..self.weights() })?
            }
            Verb::Openings => self.openings = OpeningSet::load(path, self.encoding)?,
            Verb::Adjudicate => self.adjudication = adjudication(order),
            Verb::Samples => {
                self.sample_file =
                    Some(SampleFile::open(path, &mut self.samples, self.monitor.warn)?);
                return Ok(vec![format!("samples: {} in all", self.samples.len())]);
            }
            Verb::Play => return Ok(vec![self.play(order)?]),
            Verb::Train => return Ok(vec![self.train(order)?]),
            Verb::Match => return Ok(vec![self.play_match(order)?]),
            Verb::Probe => return self.probe(order),
            Verb::Gradient => return self.gradient(order),
        }
        Ok(Vec::new())
    }

    fn weights(&mut self) -> Weights {
        self.loaded.get_or_insert_with(blank).weights()
    }

    fn play(&mut self, order: &RecipeOrder) -> Result<String> {
        let self_play = SelfPlay {
            network: Arc::new(Network::new(&self.weights())),
            nodes: order.number("nodes") as u32,
            stride: 1,
            conditions: conditions(order, &self.openings, self.adjudication),
            // So that a recipe that goes on from a sample file plays new games.
            seed: scramble(seed(order).wrapping_add(self.samples.len() as u64)),
        };
        let (lambda, before, began) = (order.number("lambda") as f32, self.played, Instant::now());
        self_play.run(quota(order, 0), self.monitor, |game| {
            let first = self.samples.len();
            add_samples(game, lambda, &mut self.samples);
            self.played += Totals::of(game);
            let new = &self.samples[first..];
            self.sample_file.as_mut().map_or(Ok(()), |file| file.append(new))?;
            Ok(new.len() as u64)
        })?;
        let Totals { games, positions, nodes } = self.played;
        let new_nodes = (nodes - before.nodes) as f64;
        Ok(format!(
            "play: {:.1} million nodes a second, {:.0} a search; in all {games} games, {positions} \
             searches, {nodes} nodes, {} samples",
            new_nodes / began.elapsed().as_secs_f64() / 1e6,
            new_nodes / (positions - before.positions).max(1) as f64,
            self.samples.len(),
        ))
    }

    fn train(&mut self, order: &RecipeOrder) -> Result<String> {
        let total = self.samples.len();
        let held_out = (total / 10).min(MAX_HELD_OUT);
        if held_out == 0 {
            return Err(LabError::NoGames);
        }
        let newest = &self.samples[total - (total as f64 * order.number("window")) as usize..];
        let (window, held_out) = newest.split_at(newest.len() - held_out);
        let training = Training {
            objective: objective(order),
            batch: order.number("batch") as usize,
            rate: order.number("rate") as f32,
            decay: order.number("decay") as f32,
            settle: order.number("settle") as f32,
            seed: seed(order),
        };
        let quota = quota(order, total - self.samples_at_last_training);
        let (trainer, began) = (self.loaded.get_or_insert_with(blank), Instant::now());
        let (losses, steps) = trainer.train(&training, quota, window, held_out, self.monitor);
        self.samples_at_last_training = total;
        Ok(format!("train: {losses}; {steps} steps in {:.1} s", began.elapsed().as_secs_f64()))
    }

    fn play_match(&self, order: &RecipeOrder) -> Result<String> {
        let contestant = |name: &str, nodes: f64| {
            let weights =
                if name == "blank" { blank().weights() } else { read_weights(name.as_ref())? };
            Result::Ok(Contestant::new(&weights, nodes as u32))
        };
        let (first, second, began) = (&order.words[0], &order.words[1], Instant::now());
        let nodes = order.number("nodes");
        let second_nodes = order.setting("second-nodes").unwrap_or(nodes);
        let duel = Duel {
            contestants: [contestant(first, nodes)?, contestant(second, second_nodes)?],
            conditions: conditions(order, &self.openings, self.adjudication),
            seed: seed(order),
        };
        let standing = duel.run(order.number("games") as u64, self.monitor)?;
        let ((elo, margin), games) = (standing.elo(), standing.games());
        Ok(format!(
            "match: {first} against {second}: {elo:+.0} +/- {margin:.0} Elo in {games} games; {:.1} s",
            began.elapsed().as_secs_f64()
        ))
    }

    fn probe(&mut self, order: &RecipeOrder) -> Result<Vec<String>> {
        let network = Arc::new(Network::new(&self.weights()));
        let mut player = NodePlayer::new(&network, order.number("nodes") as u32)?;
        let mut evaluator = Evaluator::new(network);
        let probe = |board: &Board| {
            evaluator.reset(SCALAR, board);
            let (leaves, eval) =
                (perft(Level::current(), board, PERFT_DEPTH), evaluator.evaluate(SCALAR, board));
            let ended = if board.in_check() { crate::search::score::mated_at(0) } else { 0 };
            let found =
                player.think(board, &[]).map(|(line, _)| (line.score, line.pv[0].to_uci(true)));
            let (score, best) = found.unwrap_or((ended, "0000".into()));
            format!("probe: leaves {leaves} eval {eval} score {score} move {best}")
        };
        Ok(self.openings.positions().iter().map(probe).collect())
    }

    fn gradient(&mut self, order: &RecipeOrder) -> Result<Vec<String>> {
        let newest = self.samples.rchunks(MAX_GRADIENT_SAMPLES).next().ok_or(LabError::NoGames)?;
        let gradient = self.loaded.get_or_insert_with(blank).gradient(newest, objective(order));
        let touched =
            (0..).zip(gradient.rows()).filter(|(_, row)| row.iter().any(|&slope| slope != 0.0));
        let line = |(number, row): (usize, Vec<f32>)| {
            let slopes: String = row.iter().map(|slope| format!(" {slope:.3e}")).collect();
            format!("gradient: row {number}{slopes}")
        };
        Ok(touched.map(line).collect())
    }
}

fn read_weights(name: &Path) -> Result<Weights> {
    match name.to_str() {
        Some("blank") => Ok(no_neurons()),
        Some("piece-values") => Ok(piece_values()),
        _ => Weights::load(name).map_err(LabError::at(name)),
    }
}

fn load(name: &Path, width: Option<f64>) -> Result<Trainer> {
    let old = read_weights(name)?;
    let width = width.map_or(old.shape.width.max(USUAL_WIDTH), |width| width as usize);
    let width = width.next_multiple_of(WIDTH_STEP);
    if width < old.shape.width {
        return Err(LabError::at(name)(format!("the network is wider than {width}")));
    }
    Ok(trainer(&old, width))
}

fn blank() -> Trainer {
    trainer(&no_neurons(), USUAL_WIDTH)
}

fn trainer(old: &Weights, width: usize) -> Trainer {
    let shape = Shape { width, king_buckets: king_buckets(BUCKETS), output_buckets: BUCKETS };
    Trainer::new(Model::grown_from(old, shape), Factoriser::KingBuckets)
}

fn seed(order: &RecipeOrder) -> u64 {
    scramble(order.setting("seed").map_or_else(|| fastrand::u64(..), |seed| seed as u64))
}

fn quota(order: &RecipeOrder, new_samples: usize) -> Quota {
    match (order.setting("samples"), order.setting("seconds")) {
        (Some(samples), _) => Quota::Count(samples as u64),
        (None, Some(seconds)) => Quota::Seconds(seconds),
        (None, None) => Quota::Count((order.number("replay") * new_samples as f64) as u64),
    }
}

fn objective(order: &RecipeOrder) -> Objective {
    let [future, result, huber] =
        ["future", "result", "huber"].map(|name| order.number(name) as f32);
    Objective { mix: TargetMix { future, result }, huber }
}

fn conditions<'a>(
    order: &RecipeOrder,
    openings: &'a OpeningSet,
    adjudication: Adjudication,
) -> Conditions<'a> {
    // A match from the usual start needs random plies, or all its pairs would be the same.
    let unset = if openings.is_from_file() { 0 } else { PLIES_FROM_START };
    let random_plies = order.setting("random").map_or(unset, |plies| plies as u32);
    let variety = Variety { random_plies, chess960_share: order.number("chess960") as f32 };
    Conditions { openings, variety, adjudication }
}

fn adjudication(order: &RecipeOrder) -> Adjudication {
    let [lopsided, win, draw] = ["lopsided", "win", "draw"].map(|name| order.number(name) as i32);
    let [win_plies, draw_plies, draw_from, clock] =
        ["win-plies", "draw-plies", "draw-from", "clock"].map(|name| order.number(name) as usize);
    let played_out = order.number("played-out") as f32;
    Adjudication { lopsided, win, win_plies, draw, draw_plies, draw_from, clock, played_out }
}

#[test]
fn the_usual_adjudication_is_that_of_a_bare_order() {
    assert_eq!(
        adjudication(&super::grammar::read_recipe("adjudicate").unwrap()[0]),
        Adjudication::USUAL
    );
}
