//! The flags that several commands share.

use std::num::NonZero;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::value_parser;

use super::{Result, terminal};
use crate::engine::{Engine, Limits, MAX_HASH_MIB, MAX_THREADS};
use crate::formats::text::Encoding;
use crate::tablebase::split_folders;

/// How a command's text files are read.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct EncodingArgs {
    /// The encoding of the text, if it is guessed wrongly: utf-8, latin1, windows-1251, ...
    #[arg(long, global = true, value_name = "NAME")]
    pub encoding: Option<Encoding>,
}

/// How long to search each position. The first limit reached ends the search.
#[derive(clap::Args, Clone, Debug)]
pub struct LimitArgs {
    /// Search to this depth, in plies
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub depth: Option<u32>,
    /// Search this many nodes
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub nodes: Option<u64>,
    /// Search for this many milliseconds
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..))]
    pub movetime: Option<u64>,
}

impl LimitArgs {
    /// The limits, or `None` if no flag was given.
    pub fn limits(&self) -> Option<Limits> {
        let limits = Limits {
            depth: self.depth,
            nodes: self.nodes,
            movetime: self.movetime.map(Duration::from_millis),
            ..Limits::new()
        };
        limits.is_bounded().then_some(limits)
    }
}

/// What the engine may use.
#[derive(clap::Args, Clone, Debug)]
pub struct EngineArgs {
    /// Search on this many threads
    #[arg(long, value_name = "N", value_parser = from_one_to(MAX_THREADS))]
    pub threads: Option<usize>,
    /// Memory for the hash table, in MiB
    #[arg(long, value_name = "MIB", value_parser = from_one_to(MAX_HASH_MIB))]
    pub hash: Option<usize>,
    /// Folders of Syzygy tablebases, separated as in PATH
    #[arg(long, value_name = "PATH")]
    pub syzygy: Option<String>,
}

fn from_one_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

impl EngineArgs {
    /// `--threads`, or else one for each core.
    pub fn threads_or_all(&self) -> usize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get))
    }

    /// An engine with so many threads, and these other settings.
    pub fn engine(&self, threads: usize) -> Result<Engine> {
        let (engine, warnings) = self.build(threads, self.hash)?;
        warnings.iter().for_each(terminal::warn);
        Ok(engine)
    }

    /// One-thread engines for so many parallel jobs. They share out `--hash`.
    pub fn engines(&self, jobs: usize) -> Result<Vec<Engine>> {
        let share = self.hash.map(|hash| (hash / jobs.max(1)).max(1));
        let build = |job| {
            let (engine, warnings) = self.build(1, share)?;
            warnings.iter().filter(|_| job == 0).for_each(terminal::warn);
            Ok(engine)
        };
        (0..jobs).map(build).collect()
    }

    fn build(&self, threads: usize, hash: Option<usize>) -> Result<(Engine, Vec<String>)> {
        let mut engine = hash.map_or_else(Engine::new, Engine::with_hash)?;
        engine.set_threads(threads)?;
        let warnings = engine.open_tablebases(split_folders(self.syzygy.as_deref().unwrap_or("")));
        Ok((engine, warnings))
    }
}
