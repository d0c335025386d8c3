//! Scores, from the mover's side: evaluations, above them tablebase wins, and above those mates.

/// A score in the network's units. Its `WdlModel` turns that into centipawns.
pub type Score = i32;

/// Beyond every real score.
pub const INFINITE: Score = 32_001;
/// No score at all.
pub const NONE: Score = 32_002;
/// Mate on the board. Each ply until mate takes one off.
pub const MATE: Score = 32_000;
/// A tablebase win on the board. Each ply until the tables are reached takes one off.
pub const TABLEBASE_WIN: Score = 30_999;
/// The highest score that is not a proven win.
pub const MAX_UNPROVEN: Score = 29_999;

/// How a score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// Nothing is known.
    None,
    /// The true score is at most this.
    Upper,
    /// The true score is at least this.
    Lower,
    /// It is the true score.
    Exact,
}

impl Bound {
    /// Whether the true score is at least the given one.
    #[inline(always)]
    pub fn is_lower(self) -> bool {
        matches!(self, Self::Lower | Self::Exact)
    }

    /// Whether the true score is at most the given one.
    #[inline(always)]
    pub fn is_upper(self) -> bool {
        matches!(self, Self::Upper | Self::Exact)
    }

    /// Whether `score`, so bounded, tells on which side of `threshold` the true score lies.
    #[inline(always)]
    pub fn settles(self, score: Score, threshold: Score) -> bool {
        if score >= threshold { self.is_lower() } else { self.is_upper() }
    }
}

/// Being mated `ply` plies from the root.
#[inline(always)]
pub fn mated_at(ply: usize) -> Score {
    ply as Score - MATE
}

/// Whether the score is a proven win.
#[inline(always)]
pub fn is_win(score: Score) -> bool {
    score > MAX_UNPROVEN
}

/// Whether the score is a proven loss.
#[inline(always)]
pub fn is_loss(score: Score) -> bool {
    score < -MAX_UNPROVEN
}

/// Whether the score is a proven win or loss.
#[inline(always)]
pub fn is_decisive(score: Score) -> bool {
    score.abs() > MAX_UNPROVEN
}

/// Whether the score is a mate, for either side.
#[inline(always)]
pub fn is_mate(score: Score) -> bool {
    score.abs() > TABLEBASE_WIN
}

/// The score `percent` of the way from `beta` to `score`. A shallow search overshoots, so its
/// cutoffs are trusted only in part. Proofs are trusted whole.
#[inline(always)]
pub(super) fn towards(beta: Score, score: Score, percent: i32) -> Score {
    if is_decisive(score) || is_decisive(beta) {
        score
    } else {
        beta + (score - beta) * percent / 100
    }
}

/// The moves until mate, negative when the mover is mated.
pub fn moves_to_mate(score: Score) -> Option<i32> {
    is_mate(score).then(|| (MATE - score.abs() + 1) / 2 * score.signum())
}

/// A root-relative score as the TT keeps it: relative to the node.
#[inline(always)]
pub(super) fn to_tt(score: Score, ply: usize) -> Score {
    if is_decisive(score) { score + score.signum() * ply as Score } else { score }
}

/// The reverse of [`to_tt`]. A win that the fifty-move rule may forestall is no longer proven.
#[inline(always)]
pub(super) fn from_tt(score: Score, ply: usize, halfmove_clock: u32) -> Score {
    if !is_decisive(score) || score == NONE {
        return score;
    }
    let plies_to_go = if is_mate(score) { MATE } else { TABLEBASE_WIN } - score.abs();
    if plies_to_go + halfmove_clock as Score > 100 {
        return score.signum() * MAX_UNPROVEN;
    }
    score - score.signum() * ply as Score
}
