//! A recipe's text: on each line a verb, then words and `name=number` settings.
//!
//! `gpu/recipe.h` has the part of the table that a GPU follows, and `gpu/check` compares the two.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::formats::text::{Encoding, read_to_string};
use crate::lab::dice::scramble;
use crate::lab::{LabError, Result};
use crate::rules::words::excerpt;

/// A setting's name, usual value, least and most. One with no usual value may stay unset.
type SettingRule = (&'static str, &'static str, f64, f64);
/// A verb, what its words mean, and its settings.
type VerbRule = (Verb, &'static str, &'static [&'static str], &'static [SettingRule]);

/// What an order does. `docs/training.md` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Verb {
    Load,
    Save,
    Openings,
    Samples,
    Adjudicate,
    Play,
    Train,
    Match,
    Probe,
    Gradient,
    Take,
    Record,
    Games,
    Endings,
    Correct,
    Centre,
    FitWdl,
}

#[rustfmt::skip]
const GRAMMAR: &[VerbRule] = &[
    (Verb::Load, "load", &["the network"], &[("width", "", 1.0, 4096.0)]),
    (Verb::Save, "save", &["the file"], &[]),
    (Verb::Openings, "openings", &["the file"], &[]),
    (Verb::Samples, "samples", &["the file"], &[]),
    (Verb::Adjudicate, "adjudicate", &[], &[
        ("lopsided", "700", 0.0, 3e4), ("win", "1500", 1.0, 3e4), ("win-plies", "4", 1.0, 400.0),
        ("draw", "8", 0.0, 3e4), ("draw-plies", "16", 1.0, 400.0), ("draw-from", "40", 0.0, 400.0),
        ("clock", "70", 1.0, 100.0), ("played-out", "0.1", 0.0, 1.0)]),
    (Verb::Play, "play", &[], &[
        ("samples", "", 0.0, 1e12), ("seconds", "10", 0.0, 1e6), ("nodes", "300", 1.0, 1e6),
        ("random", "4", 0.0, 100.0), ("chess960", "0", 0.0, 1.0), ("lambda", "0.92", 0.0, 1.0),
        ("seed", "", 0.0, 1e15)]),
    (Verb::Train, "train", &[], &[
        ("samples", "", 0.0, 1e12), ("seconds", "", 0.0, 1e6), ("replay", "5", 0.0, 1e3),
        ("window", "0.9", 0.2, 1.0), ("future", "0.25", 0.0, 1.0), ("result", "0", 0.0, 1.0),
        ("stretch", "1", 0.1, 10.0), ("huber", "1", 0.0, 1.0), ("batch", "16384", 1.0, 16_777_216.0),
        ("rate", "0.0005", 0.0, 1.0), ("relation-rate", "0", 0.0, 1.0), ("decay", "2", 0.0, 100.0),
        ("settle", "0.1", 0.0, 1.0), ("seed", "", 0.0, 1e15)]),
    (Verb::Match, "match", &["the first network", "the second network"], &[
        ("games", "6000", 1.0, 1e7), ("nodes", "1000", 1.0, 1e6), ("second-nodes", "", 1.0, 1e6),
        ("random", "", 0.0, 100.0), ("chess960", "0", 0.0, 1.0), ("seed", "", 0.0, 1e15)]),
    (Verb::Probe, "probe", &[], &[("nodes", "1000", 1.0, 1e6)]),
    (Verb::Gradient, "gradient", &[], &[
        ("future", "0.25", 0.0, 1.0), ("result", "0", 0.0, 1.0), ("huber", "1", 0.0, 1.0)]),
    // For the processor alone.
    (Verb::Take, "take", &["the network"], &[
        ("width", "", 1.0, 4096.0), ("king-buckets", "", 1.0, 8.0), ("output-buckets", "", 1.0, 32.0)]),
    (Verb::Record, "record", &["the folder"], &[
        ("positions", "", 0.0, 1e12), ("seconds", "10", 0.0, 1e6), ("nodes", "250", 1.0, 1e6),
        ("stride", "4", 1.0, 100.0), ("random", "4", 0.0, 100.0), ("chess960", "0", 0.0, 1.0),
        ("seed", "", 0.0, 1e15)]),
    (Verb::Games, "games", &["the folder"], &[("positions", "", 1.0, 1e12), ("lambda", "0.7", 0.0, 1.0)]),
    (Verb::Endings, "endings", &["the folder"], &[("samples", "100000", 0.0, 1e8), ("seed", "", 0.0, 1e15)]),
    (Verb::Correct, "correct", &[], &[
        ("samples", "4000000", 0.0, 1e9), ("ridge", "25", 0.0, 1e6), ("drawishness", "0.6", 0.0, 1.0),
        ("seed", "", 0.0, 1e15)]),
    (Verb::Centre, "centre", &[], &[("gain", "1", 0.1, 4.0)]),
    (Verb::FitWdl, "fit-wdl", &[], &[
        ("games", "2000", 1.0, 1e7), ("nodes", "20000", 1.0, 1e6), ("random", "", 0.0, 100.0),
        ("chess960", "0", 0.0, 1.0), ("seed", "", 0.0, 1e15)]),
];

/// Only one setting says how long an order lasts: the first of these that it has.
const LENGTHS: [&str; 4] = ["samples", "positions", "seconds", "replay"];

/// One line of a recipe. It displays with every setting that is in force.
#[derive(Clone, Debug)]
pub struct RecipeOrder {
    /// In a recipe's text, if it came from one.
    pub(super) line: Option<usize>,
    rule: &'static VerbRule,
    pub(super) words: Vec<PathBuf>,
    /// As written, or else the usual value.
    settings: HashMap<&'static str, String>,
}

/// Reads a recipe from a file, or from standard input for `-`. It is read whole, so that a
/// misspelling near the end wastes no work.
pub fn load_recipe(path: &Path, encoding: Option<Encoding>) -> Result<Vec<RecipeOrder>> {
    let text = if path == "-" {
        read_to_string(io::stdin(), encoding)
    } else {
        read_to_string(File::open(path).map_err(LabError::at(path))?, encoding)
    };
    let read = |(line, text): (usize, &str)| {
        let mut tokens = text.split_whitespace().take_while(|token| !token.starts_with('#'));
        let order = RecipeOrder::read(tokens.next()?, tokens);
        let order = order.map(|order| RecipeOrder { line: Some(line), ..order });
        Some(order.map_err(|cause| LabError::Order { line, cause }))
    };
    (1..).zip(text.map_err(LabError::at(path))?.lines()).filter_map(read).collect()
}

impl RecipeOrder {
    /// With its usual settings, and no words yet.
    pub fn new(verb: Verb) -> Self {
        let rule = GRAMMAR.iter().find(|rule| rule.0 == verb).expect("each verb has a rule");
        let usual = rule.3.iter().filter(|setting| !setting.1.is_empty());
        let settings = usual.map(|&(name, usual, ..)| (name, usual.into())).collect();
        Self { line: None, rule, words: Vec::new(), settings }
    }

    /// Adds a word.
    pub fn on(mut self, path: &Path) -> Self {
        self.words.push(path.into());
        self
    }

    /// Changes a setting. The caller vouches for its range.
    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        debug_assert!(self.rule.3.iter().any(|setting| setting.0 == name), "{name}");
        self.settings.insert(name, value.to_string());
        self
    }

    fn read<'a>(
        verb: &str,
        tokens: impl Iterator<Item = &'a str>,
    ) -> std::result::Result<Self, String> {
        let rule = GRAMMAR.iter().find(|rule| rule.1 == verb);
        let &(verb, _, meanings, settings) =
            rule.ok_or(format!("unknown verb {}", excerpt(verb)))?;
        let mut order = Self::new(verb);
        for token in tokens {
            let Some((name, text)) = token.split_once('=') else {
                order.words.push(token.into());
                continue;
            };
            let rule = settings.iter().find(|setting| setting.0 == name);
            let &(name, _, least, most) = rule.ok_or(format!("unknown setting {name}"))?;
            if !text.parse().is_ok_and(|value| (least..=most).contains(&value)) {
                return Err(format!("{name} is not a number from {least} to {most}"));
            }
            order = order.with(name, text);
        }
        match (meanings.get(order.words.len()), order.words.get(meanings.len())) {
            (Some(meaning), _) => Err(format!("{meaning} is missing")),
            (_, Some(word)) => Err(format!("unexpected word {}", word.display())),
            _ => Ok(order),
        }
    }

    /// A setting that is in force.
    fn text(&self, name: &str) -> Option<&String> {
        let length = LENGTHS.into_iter().find(|length| self.settings.contains_key(length));
        self.settings.get(name).filter(|_| !LENGTHS.contains(&name) || length == Some(name))
    }

    pub(super) fn verb(&self) -> Verb {
        self.rule.0
    }

    /// A setting that may be unset.
    pub(super) fn setting(&self, name: &str) -> Option<f64> {
        self.text(name)?.parse().ok()
    }

    /// A setting that has a usual value.
    pub(in crate::lab) fn number(&self, name: &str) -> f64 {
        self.setting(name).expect("the grammar gives this setting a value")
    }

    pub(super) fn seed(&self) -> u64 {
        scramble(self.setting("seed").map_or_else(|| fastrand::u64(..), |seed| seed as u64))
    }

    /// A seed that depends on how much is there already, so that a recipe that goes on adds new games.
    pub(super) fn seed_after(&self, earlier: usize) -> u64 {
        scramble(self.seed().wrapping_add(earlier as u64))
    }
}

impl fmt::Display for RecipeOrder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let &(_, verb, _, settings) = self.rule;
        formatter.write_str(verb)?;
        self.words.iter().try_for_each(|word| write!(formatter, " {}", word.display()))?;
        let mut set = settings.iter().filter_map(|&(name, ..)| Some((name, self.text(name)?)));
        set.try_for_each(|(name, text)| write!(formatter, " {name}={text}"))
    }
}
