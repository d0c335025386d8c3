//! How much memory this process may still take.

use memmap2::MmapMut;
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// Never given away, because a small allocation that fails aborts the process.
const SPARE_BYTES: usize = 24 << 20;

/// Whether `bytes` more can be written to. Where the system overcommits, an allocation that is too
/// large succeeds, and the process is killed later.
pub fn can_fill(bytes: usize) -> bool {
    available_bytes().is_none_or(|available| bytes.saturating_add(SPARE_BYTES) as u64 <= available)
}

/// Whether `bytes` more can be mapped, under `ulimit -v` and its like. It finds out by trying.
pub fn can_map(bytes: usize) -> bool {
    bytes.checked_add(SPARE_BYTES).is_some_and(|bytes| MmapMut::map_anon(bytes).is_ok())
}

/// Whether `bytes` more can be had. An allocation that fails aborts the process, so ask first.
pub fn has_room(bytes: usize) -> bool {
    can_fill(bytes) && can_map(bytes)
}

/// The least that the machine, a container and our own control group have left, if they say.
fn available_bytes() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let machine = (system.total_memory() > 0).then(|| system.available_memory())?;
    let own_group = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    // A group's own figure for free memory leaves out the file cache, which would give way.
    let groups = own_group.into_iter().chain(system.cgroup_limits());
    Some(groups.map(|group| group.total_memory.saturating_sub(group.rss)).fold(machine, u64::min))
}

/// glibc sets aside 64 MiB of addresses for each thread's heap. Under `ulimit -v` that starves
/// what is really needed, so there the threads share one. It is for the program to call, first.
#[allow(unsafe_code)]
pub fn share_heap_if_limited() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `getrlimit` writes to `limit` alone, and `mallopt` takes only numbers.
    unsafe {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
        libc::getrlimit(libc::RLIMIT_AS, &raw mut limit);
        if limit.rlim_cur != libc::RLIM_INFINITY {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}
