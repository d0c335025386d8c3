//! The search of one node. `steps` lists what happens, in order; the other files hold the steps.

mod draws;
mod evaluation;
mod extension;
mod learning;
mod move_loop;
mod move_pruning;
mod probes;
mod pruning;
mod quiescence;
mod reduction;
mod state;
mod steps;

pub(super) use state::Request;
