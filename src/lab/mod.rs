//! Making and measuring networks and levels. Recipes drive all work on networks.

mod adam;
pub mod calibrate;
mod centre;
mod correction;
mod cycle;
mod dice;
mod duel;
mod endings;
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

pub use cycle::Cycle;
pub use error::{LabError, Result};
pub use games::GameFile;
pub use import::Import;
pub use monitor::Monitor;
pub use networks::load_network;
pub use openings::OpeningSet;
pub use recipe::{RecipeOrder, Verb, Workbench, load_recipe};
#[cfg(feature = "tune")]
pub use spsa::Spsa;
pub use threads::with_threads;
