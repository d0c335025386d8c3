//! The search's tunables as options, for SPSA.

use super::option::{Applied, whole_number};
pub use crate::search::Tunable;
use crate::search::Tunables;

/// OpenBench's usual final learning rate.
const FINAL_RATE: f64 = 0.002;

pub const ALL: &[Tunable] = Tunables::ALL;

/// Sets a tunable; `None` if there is none of that name.
pub fn set(tunables: &mut Tunables, name: &str, value: &str) -> Option<Applied> {
    let tunable = ALL.iter().find(|tunable| tunable.name.eq_ignore_ascii_case(name))?;
    Some(whole_number(tunable.name, value, tunable.min, tunable.max).map(|value| {
        tunables.set(tunable.name, value);
        Vec::new()
    }))
}

/// The rows of OpenBench's SPSA form.
pub fn spsa_input() -> impl Iterator<Item = String> {
    ALL.iter().map(|Tunable { name, default, min, max, step }| {
        format!("{name}, int, {default}, {min}, {max}, {step}, {FINAL_RATE}")
    })
}
