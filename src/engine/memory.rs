//! Asking before taking memory. Where the system overcommits, an allocation that is too large
//! succeeds, and the process is killed later.

use sysinfo::{MemoryRefreshKind, System};

use super::EngineError;

/// Asking takes a moment at every start, and so little is always there.
const TRIFLE_MIB: usize = 32;

/// Checks that `option` can go from using `held_mib` to using `needed_mib`.
pub fn check(option: &str, held_mib: usize, needed_mib: usize) -> Result<(), EngineError> {
    let more = needed_mib.saturating_sub(held_mib);
    if more > TRIFLE_MIB && available_bytes().is_some_and(|bytes| more as u64 > bytes >> 20) {
        return Err(EngineError::Memory { option: option.into(), needed_mib });
    }
    Ok(())
}

/// `None` if the system does not say.
fn available_bytes() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let machine = (system.total_memory() > 0).then(|| system.available_memory())?;
    // A container's own figure for free memory leaves out the file cache, which would give way.
    let container = system.cgroup_limits().map(|its| its.total_memory.saturating_sub(its.rss));
    Some(container.map_or(machine, |container| container.min(machine)))
}
