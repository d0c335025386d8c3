//! What ends a search.

use std::time::Duration;

/// The limits of one search. They combine: the first one reached ends it.
///
/// ```
/// use std::time::Duration;
/// let limits = jadoube::Limits::new().depth(20).movetime(Duration::from_secs(1));
/// assert!(limits.is_bounded());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The depth to reach, in plies.
    pub depth: Option<u32>,
    /// The nodes to search.
    pub nodes: Option<u64>,
    /// The time within which the answer is due.
    pub movetime: Option<Duration>,
    /// End on finding a mate in at most this many moves.
    pub mate: Option<u32>,
    /// The clock of the side to move.
    pub clock: Option<Clock>,
    /// The moves to choose among, in UCI notation. Empty means all.
    pub search_moves: Vec<String>,
    /// Hold the answer until the search is stopped.
    pub infinite: bool,
    /// Think on the opponent's time: hold the answer, and leave the clock standing, until the
    /// search is stopped or hears of a ponder hit.
    pub ponder: bool,
}

impl Limits {
    /// No limit at all: such a search runs until it is stopped.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends the search at a depth, in plies.
    #[must_use]
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Ends the search after a number of nodes.
    #[must_use]
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Answers within a time.
    #[must_use]
    pub fn movetime(self, time: Duration) -> Self {
        Self { movetime: Some(time), ..self }
    }

    /// Ends the search on finding a mate in at most `moves`.
    #[must_use]
    pub fn mate(self, moves: u32) -> Self {
        Self { mate: Some(moves), ..self }
    }

    /// Lets the engine take a share of its clock.
    #[must_use]
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Chooses only among these moves, in UCI notation.
    #[must_use]
    pub fn search_moves(self, moves: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { search_moves: moves.into_iter().map(Into::into).collect(), ..self }
    }

    /// Holds the answer until the search is stopped.
    #[must_use]
    pub fn infinite(self) -> Self {
        Self { infinite: true, ..self }
    }

    /// Thinks on the opponent's time.
    #[must_use]
    pub fn ponder(self) -> Self {
        Self { ponder: true, ..self }
    }

    /// Whether the search ends by itself, once it is not pondering.
    pub fn is_bounded(&self) -> bool {
        let counted = self.depth.is_some() || self.nodes.is_some() || self.mate.is_some();
        !self.infinite && (counted || self.movetime.is_some() || self.clock.is_some())
    }
}

/// One player's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// The time added after each move.
    pub increment: Duration,
    /// The moves until more time is added; `None` in sudden death.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock with no increment, for the rest of the game.
    pub fn new(remaining: Duration) -> Self {
        Self { remaining, increment: Duration::ZERO, moves_to_go: None }
    }

    /// Adds time after each move.
    #[must_use]
    pub fn increment(self, increment: Duration) -> Self {
        Self { increment, ..self }
    }

    /// Says that the time must last only for `moves`. Zero means sudden death.
    #[must_use]
    pub fn moves_to_go(self, moves: u32) -> Self {
        Self { moves_to_go: (moves > 0).then_some(moves), ..self }
    }
}
