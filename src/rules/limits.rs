//! The largest game and position that are accepted.

/// The most plies that a game may have. The longest legal game has under 18,000.
pub const MAX_PLIES: usize = 20_000;

/// The most pieces that one side may have, pawns and king included.
pub const MAX_PIECES: usize = 24;

/// The capacity of shakmaty's move list, which panics when it overflows.
pub const MAX_MOVES: usize = 270;
