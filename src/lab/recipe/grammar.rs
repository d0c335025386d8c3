//! A recipe's text: on each line a verb, then words and `name=number` settings.
//!
//! `gpu/recipe.h` has the same table, and `gpu/check` compares the two.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;
use std::{fmt, io};

use crate::formats::text::{Encoding, read_to_string};
use crate::lab::{LabError, Result};
use crate::rules::words::excerpt;

/// A setting's name, usual value, least and most. One with no usual value may stay unset.
type SettingRule = (&'static str, &'static str, f64, f64);
/// A verb, what its words mean, and its settings.
type VerbRule = (Verb, &'static str, &'static [&'static str], &'static [SettingRule]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verb {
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
        ("huber", "1", 0.0, 1.0), ("batch", "16384", 1.0, 16_777_216.0), ("rate", "0.0005", 0.0, 1.0),
        ("decay", "2", 0.0, 100.0), ("settle", "0.1", 0.0, 1.0), ("seed", "", 0.0, 1e15)]),
    (Verb::Match, "match", &["the first network", "the second network"], &[
        ("games", "6000", 1.0, 1e7), ("nodes", "1000", 1.0, 1e6), ("second-nodes", "", 1.0, 1e6),
        ("random", "", 0.0, 100.0), ("chess960", "0", 0.0, 1.0), ("seed", "", 0.0, 1e15)]),
    (Verb::Probe, "probe", &[], &[("nodes", "1000", 1.0, 1e6)]),
    (Verb::Gradient, "gradient", &[], &[
        ("future", "0.25", 0.0, 1.0), ("result", "0", 0.0, 1.0), ("huber", "1", 0.0, 1.0)]),
];

/// One line of a recipe. It displays with every setting that is in force.
#[derive(Debug)]
pub struct RecipeOrder {
    pub(super) line: usize,
    rule: &'static VerbRule,
    pub(super) words: Vec<String>,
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
    read_recipe(&text.map_err(LabError::at(path))?)
}

pub(super) fn read_recipe(text: &str) -> Result<Vec<RecipeOrder>> {
    let read = |(line, text): (usize, &str)| {
        let mut tokens = text.split_whitespace().take_while(|token| !token.starts_with('#'));
        let order = RecipeOrder::read(line, tokens.next()?, tokens);
        Some(order.map_err(|cause| LabError::Order { line, cause }))
    };
    (1..).zip(text.lines()).filter_map(read).collect()
}

impl RecipeOrder {
    fn read<'a>(
        line: usize,
        verb: &str,
        tokens: impl Iterator<Item = &'a str>,
    ) -> std::result::Result<Self, String> {
        let rule = GRAMMAR
            .iter()
            .find(|rule| rule.1 == verb)
            .ok_or(format!("unknown verb {}", excerpt(verb)))?;
        let &(verb, _, meanings, settings) = rule;
        let usual = settings.iter().filter(|setting| !setting.1.is_empty());
        let settings = usual.map(|&(name, usual, ..)| (name, usual.into())).collect();
        let mut order = Self { line, rule, words: Vec::new(), settings };
        for token in tokens {
            match token.split_once('=') {
                Some((name, text)) => order.set(name, text)?,
                None => order.words.push(token.into()),
            }
        }
        if let Some(meaning) = meanings.get(order.words.len()) {
            return Err(format!("{meaning} is missing"));
        }
        if let Some(word) = order.words.get(meanings.len()) {
            return Err(format!("unexpected word {word}"));
        }
        // Only one setting says how long an order lasts.
        if verb == Verb::Play && order.setting("samples") == Some(0.0) {
            order.settings.remove("samples");
        }
        for (stronger, weaker) in
            [("samples", "seconds"), ("samples", "replay"), ("seconds", "replay")]
        {
            if order.settings.contains_key(stronger) {
                order.settings.remove(weaker);
            }
        }
        Ok(order)
    }

    fn set(&mut self, name: &str, text: &str) -> std::result::Result<(), String> {
        // Its name in 0.1.0.
        let name = if name == "pull" { "huber" } else { name };
        let rule = self.rule.3.iter().find(|setting| setting.0 == name);
        let &(name, _, least, most) = rule.ok_or(format!("unknown setting {name}"))?;
        if !text.parse().is_ok_and(|value| (least..=most).contains(&value)) {
            return Err(format!("{name} is not a number from {least} to {most}"));
        }
        self.settings.insert(name, text.into());
        Ok(())
    }

    pub(super) fn verb(&self) -> Verb {
        self.rule.0
    }

    /// A setting that may be unset.
    pub(super) fn setting(&self, name: &str) -> Option<f64> {
        self.settings.get(name)?.parse().ok()
    }

    /// A setting that has a usual value.
    pub(super) fn number(&self, name: &str) -> f64 {
        self.setting(name).expect("the grammar gives this setting a value")
    }
}

impl fmt::Display for RecipeOrder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let &(_, verb, _, settings) = self.rule;
        formatter.write_str(verb)?;
        self.words.iter().try_for_each(|word| write!(formatter, " {word}"))?;
        let mut set = settings.iter().filter_map(|setting| self.settings.get_key_value(setting.0));
        set.try_for_each(|(name, text)| write!(formatter, " {name}={text}"))
    }
}
