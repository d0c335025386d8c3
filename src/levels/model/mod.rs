//! Which moves a player of a given rating considers. Only a limited engine asks.

mod features;
mod file;
mod move_features;
mod rows;
mod scene;
mod survey;
mod weights;

#[cfg(feature = "lab")]
pub use features::{Features, opening_key, row_counts};
pub use file::{chances, embedded};
#[cfg(feature = "lab")]
pub use weights::{Activations, MoveModel, Units, WIDTH};
