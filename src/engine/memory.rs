//! Asking before taking memory, so that a refusal leaves everything as it was.

use super::EngineError;
use crate::system::memory::{can_fill, can_map};

/// Checks that `option` can go from using `held_mib` to using `needed_mib`.
pub fn check(option: &str, held_mib: usize, needed_mib: usize) -> Result<(), EngineError> {
    check_beside(0, option, held_mib, needed_mib)
}

/// As [`check`], when `promised` bytes that are still free will be needed for something else.
pub(super) fn check_beside(
    promised: usize,
    option: &str,
    held_mib: usize,
    needed_mib: usize,
) -> Result<(), EngineError> {
    let more = needed_mib.saturating_sub(held_mib).saturating_mul(1 << 20).saturating_add(promised);
    if needed_mib <= held_mib || (can_fill(more) && can_map(more)) {
        return Ok(());
    }
    Err(refusal(option, needed_mib))
}

pub(super) fn refusal(option: &str, needed_mib: usize) -> EngineError {
    EngineError::Memory { option: option.into(), needed_mib }
}
