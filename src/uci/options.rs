//! The engine's options by their UCI names: how each is declared, and how text becomes its value.

use std::ops::RangeInclusive;
use std::path::Path;

use Setter::{Amount, Button, File, Flag, Folders, Number};

use crate::engine::options::{DEFAULT_HASH_MIB, MAX_HASH_MIB, MAX_MULTI_PV, MAX_THREADS};
use crate::engine::{Engine, EngineError, Options};
use crate::levels::{FULL_SKILL, MAX_ELO, MIN_ELO};
use crate::search::{Tunable, Tunables};
use crate::tablebase::split_folders;

type Applied = Result<(), EngineError>;

enum Setter {
    /// A field of [`Options`], which also gives its default.
    Number(RangeInclusive<i32>, fn(&mut Options) -> &mut i32),
    Flag(fn(&mut Options) -> &mut bool),
    /// Something that must be acquired, with its default and its maximum.
    Amount(usize, usize, fn(&mut Engine, usize) -> Applied),
    File(fn(&mut Engine, Option<&Path>) -> Applied),
    Folders,
    Button(fn(&mut Engine) -> Applied),
}

#[expect(clippy::unit_arg, reason = "one line for each option")]
const OPTIONS: &[(&str, Setter)] = &[
    ("Threads", Amount(1, MAX_THREADS, Engine::set_threads)),
    ("Hash", Amount(DEFAULT_HASH_MIB, MAX_HASH_MIB, Engine::set_hash)),
    ("Clear Hash", Button(|engine| Ok(engine.clear_hash()))),
    ("MultiPV", Number(1..=MAX_MULTI_PV, |it| &mut it.multi_pv)),
    ("Move Overhead", Number(0..=5000, |it| &mut it.move_overhead_ms)),
    ("Ponder", Flag(|it| &mut it.ponder)),
    ("Contempt", Number(-200..=200, |it| &mut it.contempt)),
    ("UCI_AnalyseMode", Flag(|it| &mut it.analyse_mode)),
    ("UCI_LimitStrength", Flag(|it| &mut it.limit_strength)),
    ("UCI_Elo", Number(MIN_ELO..=MAX_ELO, |it| &mut it.elo)),
    ("Skill Level", Number(0..=FULL_SKILL, |it| &mut it.skill)),
    ("Human Pace", Flag(|it| &mut it.human_pace)),
    ("SyzygyPath", Folders),
    ("SyzygyProbeDepth", Number(1..=100, |it| &mut it.probe_depth)),
    ("SyzygyProbeLimit", Number(0..=7, |it| &mut it.probe_limit)),
    ("Syzygy50MoveRule", Flag(|it| &mut it.fifty_move_rule)),
    ("OwnBook", Flag(|it| &mut it.own_book)),
    ("BookFile", File(Engine::open_book)),
    ("BookDepth", Number(1..=255, |it| &mut it.book_depth)),
    ("HashFile", File(|engine, file| Ok(engine.options().hash_file = file.map(Into::into)))),
    ("Save Hash", Button(Engine::save_hash)),
    ("Load Hash", Button(Engine::load_hash)),
    ("EvalFile", File(Engine::load_network)),
];

/// With the feature `tune`, the search's tunables are options too.
pub const TUNABLES: &[Tunable] = if cfg!(feature = "tune") { Tunables::ALL } else { &[] };

impl Engine {
    /// Sets a UCI option, named in any letter case, or presses a button. Returns any warnings,
    /// such as a missing tablebase file.
    ///
    /// # Errors
    ///
    /// The name or the value is wrong, or what it asks for cannot be had. The old value stays.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<Vec<String>, EngineError> {
        let options = self.options();
        #[cfg(feature = "tune")]
        if let Some(it) = TUNABLES.iter().find(|it| it.name.eq_ignore_ascii_case(name)) {
            options.tunables.set(it.name, number(it.name, value, it.min..=it.max)?);
            return Ok(Vec::new());
        }
        let found = OPTIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let (name, setter) = found.ok_or_else(|| EngineError::UnknownOption(name.into()))?;
        match setter {
            Number(range, field) => *field(options) = number(name, value, range.clone())?,
            Flag(field) => *field(options) = flag(name, value)?,
            Amount(_, max, set) => set(self, number(name, value, 1..=*max as i32)? as usize)?,
            File(set) => set(self, file(value))?,
            Folders => return Ok(self.open_tablebases(split_folders(text(value)))),
            Button(press) => press(self)?,
        }
        Ok(Vec::new())
    }
}

/// Each option's name, and what follows `type` in its declaration.
pub fn declarations() -> impl Iterator<Item = (&'static str, String)> {
    let spin = |default, min, max| format!("spin default {default} min {min} max {max}");
    let kind = move |setter: &Setter| match setter {
        Number(range, field) => spin(*field(&mut Options::default()), *range.start(), *range.end()),
        Flag(field) => format!("check default {}", field(&mut Options::default())),
        Amount(default, max, _) => spin(*default as i32, 1, *max as i32),
        File(_) | Folders => "string default <empty>".into(),
        Button(_) => "button".into(),
    };
    let tunables = TUNABLES.iter().map(move |it| (it.name, spin(it.default, it.min, it.max)));
    OPTIONS.iter().map(move |(name, setter)| (*name, kind(setter))).chain(tunables)
}

fn number(option: &str, value: &str, range: RangeInclusive<i32>) -> Result<i32, EngineError> {
    let number = value.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| EngineError::out_of(range, option, value))
}

pub fn flag(option: &str, value: &str) -> Result<bool, EngineError> {
    let flag = value.trim().to_ascii_lowercase().parse();
    flag.map_err(|_| EngineError::bad_value(option, value, "true or false".into()))
}

pub fn file(value: &str) -> Option<&Path> {
    Some(text(value)).filter(|text| !text.is_empty()).map(Path::new)
}

fn text(value: &str) -> &str {
    if value == "<empty>" { "" } else { value }
}
