//! The threads that the lab works on.

use super::{LabError, Result};

/// Runs `work` with so many threads, each able to search, behind every parallel step in it.
pub fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> Result<T> {
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(crate::search::STACK_BYTES);
    Ok(pool.build().map_err(|error| LabError::Resources(error.to_string()))?.install(work))
}
