//! Finding a player by name, and saying which names there are.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use shakmaty::Color;

use super::about;
use crate::formats::pgn::PgnGame;
use crate::rules::words::{excerpt, list};

/// The most names that are counted at once.
const MOST_NAMES: usize = 10_000;

/// The most names that an error offers as the one meant.
const MOST_OFFERED: usize = 6;

/// Picks one player's games, each once. A name matches in any case and word order, or as the
/// surname before a comma: `magnus carlsen` and `Carlsen` both find `Carlsen, Magnus`. Failing
/// that, so does `Magnus`, if nobody else has that name.
#[derive(Default)]
pub struct PlayerFilter {
    typed: String,
    words: Vec<String>,
    has_full_match: bool,
    /// The names that have the typed words among theirs, by their words.
    partial_matches: BTreeMap<Vec<String>, String>,
    has_used_partial_match: bool,
    /// A hash of the tags and moves of each game selected, and how many came again.
    selected: HashSet<u64>,
    repeats: u64,
}

impl PlayerFilter {
    /// `preview` is as many of the games as can be seen beforehand.
    pub fn new(name: &str, preview: impl Iterator<Item = PgnGame>) -> Self {
        let mut filter = Self { typed: excerpt(name), words: words(name), ..Self::default() };
        for record in preview {
            filter.match_side(&record);
            if filter.has_full_match {
                break;
            }
        }
        filter
    }

    /// The player's side, if they have one and the game is new. The error names the players whom
    /// the name could mean.
    pub fn select(&mut self, record: &PgnGame) -> Result<Option<Color>, String> {
        let side = self.match_side(record);
        self.has_used_partial_match |= side.is_some() && !self.has_full_match;
        let is_ambiguous = match self.has_full_match {
            true => self.has_used_partial_match,
            false => self.partial_matches.len() > 1,
        };
        if is_ambiguous {
            let full = side.filter(|_| self.has_full_match).map(|it| about::player(record, it));
            let names = self.partial_matches.values().cloned().chain(full.map(excerpt));
            let names = list(names.map(|name| format!("'{name}'")), "or");
            return Err(format!("'{}' could be {names}: give more of the name", self.typed));
        }
        let is_repeat = side.is_some() && !self.selected.insert(game_hash(record));
        self.repeats += u64::from(is_repeat);
        Ok(side.filter(|_| !is_repeat))
    }

    /// A line about the games that came again, if any did.
    pub fn repeats(&self) -> Option<String> {
        (self.repeats > 0).then(|| format!("copies of earlier games, left out: {}", self.repeats))
    }

    fn match_side(&mut self, record: &PgnGame) -> Option<Color> {
        let mut partial = None;
        for side in Color::ALL {
            let name = about::player(record, side);
            let (all, surname) = (words(name), name.split_once(',').map(|it| words(it.0)));
            if all == self.words || surname.as_ref() == Some(&self.words) {
                self.has_full_match = true;
                return Some(side);
            }
            if self.words.iter().all(|word| all.contains(word))
                && self.partial_matches.len() < MOST_OFFERED
            {
                self.partial_matches.insert(all, excerpt(name));
                partial = Some(side);
            }
        }
        partial.filter(|_| !self.has_full_match)
    }
}

/// It is the same for a game and for its annotated copy.
fn game_hash(record: &PgnGame) -> u64 {
    let mut hasher = DefaultHasher::new();
    record.full_tags().hash(&mut hasher);
    record.line.moves.iter().for_each(|node| node.san.hash(&mut hasher));
    hasher.finish()
}

fn words(name: &str) -> Vec<String> {
    let mut words: Vec<_> =
        name.replace(',', " ").split_whitespace().map(str::to_lowercase).collect();
    words.sort_unstable();
    words
}

/// How often names come, in bounded memory: when it is full, the rarer half is forgotten.
#[derive(Default)]
pub struct NameCounts(BTreeMap<String, u64>);

impl NameCounts {
    pub fn add(&mut self, name: &str) {
        if self.0.len() >= MOST_NAMES {
            self.0 = self.commonest(MOST_NAMES / 2).into_iter().collect();
        }
        *self.0.entry(excerpt(name)).or_default() += 1;
    }

    pub fn commonest(&self, most: usize) -> Vec<(String, u64)> {
        let mut names: Vec<_> = self.0.iter().collect();
        names.sort_by_key(|&(_, &count)| Reverse(count));
        names.into_iter().take(most).map(|(name, &count)| (name.clone(), count)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_common_name_outlasts_any_number_of_rare_ones() {
        let mut counts = NameCounts::default();
        for number in 0..3 * MOST_NAMES {
            counts.add(&format!("Guest {number}"));
            if number % 1000 == 0 {
                counts.add("Zoe");
            }
        }
        assert!(counts.0.len() <= MOST_NAMES);
        assert_eq!(counts.commonest(1), [("Zoe".to_owned(), 30)]);
    }
}
