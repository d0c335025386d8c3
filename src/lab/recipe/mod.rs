//! Recipes: lists of orders, which this lab and the one in `gpu/` follow alike.

mod grammar;
mod playing;
mod training;
mod workbench;

pub use grammar::{RecipeOrder, Verb, load_recipe};
pub use workbench::Workbench;
