//! The options that are plain values.

use super::strength;

/// [`OPTIONS`](super::OPTIONS) gives them their defaults.
#[derive(Clone, Debug, Default)]
pub(super) struct Settings {
    pub multipv: i32,
    pub overhead_ms: i32,
    /// Declared so that GUIs offer pondering. Each `go` says whether it ponders.
    pub ponder: bool,
    pub contempt: i32,
    pub analyse_mode: bool,
    pub limit_strength: bool,
    pub elo: i32,
    pub skill: i32,
    /// For calibration: plays like `elo`, with this effort.
    pub effort: Option<i32>,
    pub human_pace: bool,
    pub syzygy_path: String,
    pub probe_depth: i32,
    pub probe_limit: i32,
    pub fifty_move_rule: bool,
    pub own_book: bool,
    pub book_depth: i32,
    pub hash_file: String,
}

impl Settings {
    /// The rating to imitate, and the effort that plays at it; `None` at full strength.
    pub fn limit(&self) -> Option<(i32, i32)> {
        let elo = self.limit_strength.then_some(self.elo).or(strength::elo_of_skill(self.skill));
        let fixed = self.effort.map(|effort| (self.elo, effort));
        fixed.or(elo.map(|elo| (elo, strength::effort_at(elo))))
    }
}
