//! The orders that learn from samples.

use std::time::Instant;

use super::grammar::RecipeOrder;
use super::workbench::Workbench;
use crate::lab::centre::centred;
use crate::lab::monitor::Quota;
use crate::lab::samples::TargetMix;
use crate::lab::trainer::{Objective, Trainer, Training};
use crate::lab::{LabError, Result};

/// The newest samples are not trained on until others follow them, so they can be measured by.
const MAX_HELD_OUT: usize = 1 << 18;
const MAX_GRADIENT_SAMPLES: usize = 1024;

impl Workbench<'_> {
    pub(super) fn train(&mut self, order: &RecipeOrder) -> Result<String> {
        let (total, began) = (self.samples.len(), Instant::now());
        let held_out = (total / 10).min(MAX_HELD_OUT);
        if held_out == 0 {
            return Err(LabError::NoGames);
        }
        let newest = &self.samples[total - (total as f64 * order.number("window")) as usize..];
        let new = (total - self.samples_at_last_training) as f64;
        let quota = match (order.setting("samples"), order.setting("seconds")) {
            (Some(samples), _) => Quota::Count(samples as u64),
            (None, Some(seconds)) => Quota::Seconds(seconds),
            (None, None) => Quota::Count((order.number("replay") * new) as u64),
        };
        let [rate, relation_rate, decay, settle] =
            ["rate", "relation-rate", "decay", "settle"].map(|name| order.number(name) as f32);
        let (objective, batch, seed) =
            (objective(order), order.number("batch") as usize, order.seed());
        let training =
            Training { objective, quota, batch, rate, relation_rate, decay, settle, seed };

        let trainer =
            self.trainer.get_or_insert_with(|| Trainer::new(&self.weights, self.factoriser));
        let samples = newest.split_at(newest.len() - held_out).into();
        let (losses, steps) = trainer.train(&training, samples, &mut self.weights, self.monitor);
        let seconds = began.elapsed().as_secs_f64();
        (self.samples_at_last_training, self.losses) = (total, Some(losses));
        self.train_seconds += seconds;
        Ok(format!("train: {losses}; {steps} steps in {seconds:.1} s"))
    }

    pub(super) fn centre(&mut self, order: &RecipeOrder) -> Result<String> {
        if self.samples.is_empty() {
            return Err(LabError::NoGames);
        }
        let weights =
            centred(&self.weights, &self.loaded, order.number("gain") as f32, &self.samples);
        (self.weights, self.trainer) = (weights.ok_or(LabError::NoRelations)?, None);
        Ok(String::new())
    }

    pub(super) fn gradient(&self, order: &RecipeOrder) -> Result<String> {
        let newest = self.samples.rchunks(MAX_GRADIENT_SAMPLES).next().ok_or(LabError::NoGames)?;
        let gradient =
            Trainer::new(&self.weights, self.factoriser).gradient(newest, objective(order));
        let touched =
            (0..).zip(gradient.rows()).filter(|(_, row)| row.iter().any(|&slope| slope != 0.0));
        let line = |(number, row): (usize, &[f32])| {
            let slopes: String = row.iter().map(|slope| format!(" {slope:.3e}")).collect();
            format!("gradient: row {number}{slopes}")
        };
        Ok(Vec::from_iter(touched.map(line)).join("\n"))
    }
}

fn objective(order: &RecipeOrder) -> Objective {
    let [future, result, huber] =
        ["future", "result", "huber"].map(|name| order.number(name) as f32);
    let stretch = order.setting("stretch").unwrap_or(1.0) as f32;
    Objective { mix: TargetMix { future, result, stretch }, huber }
}
