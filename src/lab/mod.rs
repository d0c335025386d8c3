//! Making a network: self-play, the trainer, and the recipes and the loop that join them.

pub mod calibrate;
mod cycle;
mod dice;
mod duel;
mod error;
mod folder;
mod games;
mod gzip;
pub mod human;
mod import;
mod monitor;
mod networks;
mod openings;
mod player;
mod recipe;
mod referee;
mod relations;
mod sample_file;
mod samples;
mod selfplay;
#[cfg(feature = "tune")]
mod spsa;
#[cfg(test)]
mod tests;
mod threads;
mod trainer;
mod wdl_fit;

pub use cycle::{Cycle, CycleSettings};
pub use duel::{Contestant, Duel};
pub use error::{LabError, Result};
pub use folder::{Folder, Totals};
pub use games::GameFile;
pub use import::Import;
pub use monitor::Monitor;
pub use networks::{EMBEDDED, load_network, save_network};
pub use openings::OpeningSet;
pub use recipe::{Workbench, load_recipe};
pub use relations::RelationTraining;
pub use samples::TargetMix;
pub use selfplay::SelfPlay;
#[cfg(feature = "tune")]
pub use spsa::Spsa;
pub use threads::with_threads;
pub use trainer::{Losses, Objective, Training};
pub use wdl_fit::fit_wdl;
