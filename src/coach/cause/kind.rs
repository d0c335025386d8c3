//! The kinds of cause, and their names.

/// What is wrong with a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum CauseKind {
    /// The reply takes a piece for next to nothing.
    HangsPiece,
    /// One piece attacks two, and takes one of them.
    Fork,
    /// A piece is lost because it, or its defender, shields a greater one.
    Pin,
    /// A piece must step aside, and the one behind it is taken.
    Skewer,
    /// One piece moves out of another's way, and one of the two takes something.
    DiscoveredAttack,
    /// Material is lost in some other way.
    LosesMaterial,
    /// The opponent now has a forced mate.
    AllowsMate,
    /// The mover had a forced mate.
    MissesMate,
    /// The best move would have won material.
    MissesMaterial,
    /// A pawn of the opponent's gets through.
    AllowsPromotion,
    /// The move stalemates, or lets the opponent force stalemate.
    Stalemate,
}

impl CauseKind {
    /// The word that stands in JSON.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    /// What to call such moves in a list.
    pub(crate) fn heading(self) -> &'static str {
        self.names().1
    }

    /// Whether the proof is the best line. For the other kinds it is the refutation.
    pub(crate) fn is_miss(self) -> bool {
        matches!(self, Self::MissesMate | Self::MissesMaterial)
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::HangsPiece => ("hangs_piece", "Hanging a piece"),
            Self::Fork => ("fork", "Allowing a fork"),
            Self::Pin => ("pin", "Losing material to a pin"),
            Self::Skewer => ("skewer", "Allowing a skewer"),
            Self::DiscoveredAttack => ("discovered_attack", "Allowing a discovered attack"),
            Self::LosesMaterial => ("loses_material", "Losing a pawn or other material"),
            Self::AllowsMate => ("allows_mate", "Allowing a mate"),
            Self::MissesMate => ("misses_mate", "Missing a mate"),
            Self::MissesMaterial => ("misses_material", "Missing a win of material"),
            Self::AllowsPromotion => ("allows_promotion", "Letting a pawn promote"),
            Self::Stalemate => ("stalemate", "Stalemate"),
        }
    }
}
