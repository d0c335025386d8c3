//! Finding a player by name, and saying which names there are.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use shakmaty::Color;

use super::about;
use crate::formats::pgn::PgnGame;
use crate::rules::words::excerpt;

/// The most names that are counted at once.
const MOST_NAMES: usize = 10_000;

/// A name as someone typed it. It matches in any case and word order, or as the surname before a
/// comma: `magnus carlsen` and `Carlsen` both find `Carlsen, Magnus`.
#[derive(Clone, Debug)]
pub struct PlayerName(Vec<String>);

impl PlayerName {
    /// Takes the name apart.
    pub fn new(name: &str) -> Self {
        Self(words(name))
    }

    /// The side that this player has in a game.
    pub fn side_in(&self, record: &PgnGame) -> Option<Color> {
        Color::ALL.into_iter().find(|&side| {
            let name = about::player(record, side);
            let surname = name.split_once(',').map(|(surname, _)| surname);
            [Some(name), surname].into_iter().flatten().any(|name| words(name) == self.0)
        })
    }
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
