//! How deep a search can go.

/// The longest line that is searched.
pub const MAX_PLY: usize = 240;

/// The last iteration.
pub const MAX_DEPTH: u32 = 200;

/// Reductions are summed in fractions of a ply.
pub(super) const PLY: i32 = 1024;

/// The stack that a thread needs to search in: a ply may nest three calls of some 8 KiB each, and
/// far more in an unoptimised build. Pages that are never reached cost nothing.
pub const STACK_BYTES: usize = 32 << 20;
