//! Recipes: files of orders that this lab and the one in `gpu/` follow alike.

mod grammar;
mod workbench;

#[cfg(test)]
mod tests;

pub use grammar::load_recipe;
pub use workbench::Workbench;
