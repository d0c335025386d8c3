//! Which moves a player of a given rating considers. Only a limited engine asks.

mod features;
mod file;
mod imagined;
mod rows;
mod scene;
mod survey;
mod weights;

pub use features::Features;
#[cfg(feature = "lab")]
pub use features::{opening_key, row_counts};
pub use file::embedded;
#[cfg(feature = "lab")]
pub use weights::{Activations, MoveModel, Units, WIDTH, dot};
