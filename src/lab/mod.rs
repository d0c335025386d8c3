//! Making a network: self-play, game files, the trainer, and the loop that joins them.

pub mod calibrate;
mod cycle;
mod duel;
mod error;
mod folder;
mod games;
mod openings;
mod player;
mod referee;
mod samples;
mod selfplay;
#[cfg(feature = "tune")]
mod spsa;
#[cfg(test)]
mod tests;
mod threads;
mod trainer;
mod wdl_fit;

pub use cycle::{Cycle, Generation, Recipe};
pub use duel::{Contestant, Duel, Standing};
pub use error::{LabError, Result};
pub use folder::{Folder, Totals};
pub use games::GameFile;
pub use openings::OpeningSet;
pub use samples::TargetMix;
pub use selfplay::SelfPlay;
#[cfg(feature = "tune")]
pub use spsa::{Spsa, Tuned};
pub use threads::with_threads;
pub use trainer::{Losses, Model, Training};
pub use wdl_fit::fit_wdl;
