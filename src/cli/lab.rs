//! `jadoube lab`: making networks.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{Subcommand, value_parser};
use indicatif::{ProgressBar, ProgressFinish};

use super::{Error, Result, terminal};
use crate::eval::{MAX_OUTPUT_BUCKETS, MAX_WIDTH, Network, Weights};
use crate::formats::replace::Replacement;
use crate::lab::{
    self, Contestant, Cycle, Duel, Folder, OpeningSet, Recipe, SelfPlay, TargetMix, Training,
};
use crate::search::Tunables;

/// Wherever a network is named, this names the one that is built in.
const EMBEDDED: &str = "embedded";

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    step: Step,
    /// The folder for games and networks [default: ~/.cache/jadoube]
    #[arg(long, global = true)]
    folder: Option<PathBuf>,
    /// [default: all cores]
    #[arg(long, global = true, value_parser = between(1, 4096))]
    threads: Option<usize>,
    /// Start games near the positions of this FEN or EPD file, which may be gzipped
    #[arg(long, global = true, value_name = "FILE")]
    openings: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Step {
    /// Play and train, generation after generation, resuming whatever the folder holds
    Run {
        /// Start an empty folder from this network file, or `embedded`, and not from piece values
        #[arg(long, value_name = "NETWORK")]
        from: Option<PathBuf>,
        /// Stop after so many generations
        #[arg(long)]
        generations: Option<u32>,
        #[command(flatten)]
        recipe: RecipeArgs,
    },
    /// Only add games to the folder
    Play {
        /// A network file, or `embedded`
        network: PathBuf,
        /// How many positions to search in all
        #[arg(long)]
        positions: u64,
        #[command(flatten)]
        effort: EffortArgs,
    },
    /// Only train one network on the folder's games
    Train {
        /// The network to start from: a file, or `embedded`
        network: PathBuf,
        /// Where to write the result
        #[arg(short, long)]
        output: PathBuf,
        #[command(flatten)]
        recipe: RecipeArgs,
    },
    /// Play two networks against each other at fixed nodes
    Match {
        /// A network file, or `embedded`
        first: PathBuf,
        /// Its opponent
        #[arg(default_value = EMBEDDED)]
        second: PathBuf,
        #[command(flatten)]
        games: GameArgs,
        /// Another limit for the opponent, to allow for its speed
        #[arg(long, value_parser = value_parser!(u32).range(1..))]
        second_nodes: Option<u32>,
        /// Fixes the choice of openings
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
    /// Tune the search's numbers by SPSA, and print their values after each tenth of the games
    #[cfg(feature = "tune")]
    Tune {
        /// A network file, or `embedded`
        #[arg(default_value = EMBEDDED)]
        network: PathBuf,
        #[command(flatten)]
        games: GameArgs,
    },
    /// Measure the levels of the strength limit, against Stockfish and one another
    Calibrate(super::levels::CalibrateArgs),
    /// Fit a network's win/draw/loss model to its own games, and store it in the file
    FitWdl {
        /// The network file
        network: PathBuf,
        #[command(flatten)]
        games: GameArgs,
    },
}

#[derive(clap::Args)]
struct EffortArgs {
    /// The soft limit on a search's nodes
    #[arg(long, default_value_t = 250, value_parser = value_parser!(u32).range(1..))]
    nodes: u32,
    /// How many plies of each search's best line are played
    #[arg(long, default_value_t = 4, value_parser = between(1, 100))]
    stride: usize,
}

#[derive(clap::Args)]
struct GameArgs {
    /// How many games to play
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u64).range(1..=100_000_000))]
    games: u64,
    /// The soft limit on a move's nodes
    #[arg(long, default_value_t = 3000, value_parser = value_parser!(u32).range(1..))]
    nodes: u32,
}

#[derive(clap::Args)]
struct RecipeArgs {
    #[command(flatten)]
    effort: EffortArgs,
    /// The positions of each generation [default: by --growth]
    #[arg(long)]
    positions: Option<u64>,
    /// A generation's positions, as a share of all those before it
    #[arg(long, default_value_t = 0.15, value_parser = up_to(1.0))]
    growth: f32,
    /// The newest share of all positions to train on
    #[arg(long, default_value_t = 0.7, value_parser = up_to(1.0))]
    window: f32,
    /// Hidden neurons, rounded up to a multiple of 128 [default: by the number of positions]
    #[arg(long, value_parser = between(1, MAX_WIDTH))]
    width: Option<usize>,
    /// Zones of the king with their own inputs [default: as before]
    #[arg(long, value_parser = PossibleValuesParser::new(["1", "2", "4", "8"]).try_map(|n| n.parse::<usize>()))]
    king_buckets: Option<usize>,
    /// Output layers, chosen by the number of men
    #[arg(long, default_value_t = 8, value_parser = between(1, MAX_OUTPUT_BUCKETS))]
    output_buckets: usize,
    /// The target's share of later scores and the result
    #[arg(long, default_value_t = 0.3, value_parser = up_to(1.0))]
    future_share: f32,
    /// How far that share looks ahead: 0 is the next score, 1 the result
    #[arg(long, default_value_t = 0.7, value_parser = up_to(1.0))]
    lambda: f32,
    /// How often each position is seen in a generation
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    passes: u32,
    /// Positions in one step
    #[arg(long, default_value_t = 4096, value_parser = between(1, 1 << 24))]
    batch: usize,
    /// The learning rate, which falls to zero in each generation
    #[arg(long, default_value_t = 0.002, value_parser = up_to(1.0))]
    rate: f32,
    /// How fast weights fade: by e to this power in one pass
    #[arg(long, default_value_t = 4.0, value_parser = up_to(100.0))]
    decay: f32,
}

fn between(least: usize, most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least as u64..=most as u64)
}

fn up_to(most: f32) -> impl Fn(&str) -> std::result::Result<f32, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (0.0..=most).contains(number));
        number.ok_or_else(|| format!("not a number from 0 to {most}"))
    }
}

impl RecipeArgs {
    fn cycle(self, folder: &Path) -> Result<Cycle<'static>> {
        let Self {
            effort: EffortArgs { nodes, stride },
            positions,
            width,
            king_buckets,
            output_buckets,
            future_share,
            lambda,
            ..
        } = self;
        let Self { passes, batch, rate, decay, .. } = self;
        let recipe = Recipe {
            nodes,
            stride,
            positions,
            growth: self.growth.into(),
            window: self.window.into(),
            width,
            king_buckets,
            output_buckets,
            target: TargetMix { future_share, lambda },
            training: Training { passes, batch, rate, decay },
        };
        Ok(Cycle { folder: Folder::open(folder)?, recipe, bar: &bar, warn: &terminal::warn })
    }
}

pub fn run(args: Args) -> Result {
    let threads = args
        .threads
        .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get));
    let folder = args.folder.unwrap_or_else(Folder::default_path);
    let openings = args.openings.as_deref().map(OpeningSet::load).transpose()?.unwrap_or_default();
    lab::with_threads(threads, || args.step.run(&folder, &openings))?
}

impl Step {
    fn run(self, folder: &Path, openings: &OpeningSet) -> Result {
        match self {
            Self::Run { from, generations, recipe } => {
                let start = from.as_deref().map(load).transpose()?;
                run_loop(recipe.cycle(folder)?, start, generations.unwrap_or(u32::MAX), openings)
            }
            Self::Play { network, positions, effort: EffortArgs { nodes, stride } } => {
                let self_play = SelfPlay {
                    network: contestant(&network, nodes)?.network,
                    nodes,
                    stride,
                    openings,
                };
                Ok(self_play.run(
                    &Folder::open(folder)?.games_path(),
                    positions,
                    &bar("playing", positions),
                )?)
            }
            Self::Train { network, output, recipe } => {
                // A path that cannot be written should not cost a whole training.
                Replacement::create(&output).map_err(|error| Error::file(&output, error))?;
                let (trained, losses) = recipe.cycle(folder)?.train(&load(&network)?)?;
                save(&output, &trained)?;
                Ok(writeln!(io::stdout(), "{losses}")?)
            }
            Self::Match { first, second, games: GameArgs { games, nodes }, second_nodes, seed } => {
                let contestants = [
                    contestant(&first, nodes)?,
                    contestant(&second, second_nodes.unwrap_or(nodes))?,
                ];
                let standing = Duel { contestants, openings, seed }
                    .run(games.div_ceil(2), &bar("playing", games))?;
                Ok(writeln!(io::stdout(), "{standing}")?)
            }
            #[cfg(feature = "tune")]
            Self::Tune { network, games } => tune(&network, &games, openings),
            Self::Calibrate(args) => super::levels::calibrate(args),
            Self::FitWdl { network, games: GameArgs { games, nodes } } => {
                let weights =
                    Weights::load(&network).map_err(|error| Error::file(&network, error))?;
                let wdl = lab::fit_wdl(
                    &contestant(&network, nodes)?,
                    openings,
                    games,
                    &bar("playing", games),
                )?;
                save(&network, &Weights { wdl, ..weights })?;
                let ([bare, full], [bare_spread, full_spread]) = (wdl.half_won, wdl.spread);
                Ok(writeln!(
                    io::stdout(),
                    "half of the games are won at {full} (spread {full_spread}) with all material, \
                     at {bare} (spread {bare_spread}) with none"
                )?)
            }
        }
    }
}

fn run_loop(
    mut cycle: Cycle,
    start: Option<Weights>,
    generations: u32,
    openings: &OpeningSet,
) -> Result {
    let (first, mut weights) = cycle.resume(start)?;
    for number in first..first.saturating_add(generations) {
        let (generation, trained) = cycle.advance(number, &weights, openings)?;
        let path = cycle.folder.network_path(generation.generation);
        let (games, positions) = (generation.totals.games, generation.totals.positions);
        let (width, losses) = (generation.width, generation.losses);
        writeln!(
            io::stdout(),
            "{}: {width} wide, {games} games, {positions} positions, {losses}",
            path.display()
        )?;
        weights = trained;
    }
    Ok(())
}

#[cfg(feature = "tune")]
fn tune(network: &Path, &GameArgs { games, nodes }: &GameArgs, openings: &OpeningSet) -> Result {
    let (pairs, bar) = (games.div_ceil(2), bar("playing", games));
    let line = |played: u64, tuned: &lab::Tuned| {
        let values = tuned.iter().map(|(tunable, value)| format!(" {}={value:.0}", tunable.name));
        format!("{} games:{}", 2 * played, values.collect::<String>())
    };
    let report = |played: u64, tuned: &lab::Tuned| {
        bar.inc(2);
        if played < pairs && played.is_multiple_of(pairs.div_ceil(10)) {
            // The last line reports a closed output.
            let _ = bar.suspend(|| writeln!(io::stdout(), "{}", line(played, tuned)));
        }
    };
    let network = contestant(network, nodes)?.network;
    let tuned = lab::Spsa { network, nodes, openings }.run(pairs, &report)?;
    bar.finish_and_clear();
    Ok(writeln!(io::stdout(), "{}", line(pairs, &tuned))?)
}

fn bar(step: &'static str, length: u64) -> ProgressBar {
    terminal::progress_bar(Some(length)).with_message(step).with_finish(ProgressFinish::AndClear)
}

fn load(path: &Path) -> Result<Weights> {
    if path == EMBEDDED {
        return Ok(Weights::embedded());
    }
    Weights::load(path).map_err(|error| Error::file(path, error))
}

fn save(path: &Path, weights: &Weights) -> Result {
    crate::formats::replace::replace(path, &weights.encode())
        .map_err(|error| Error::file(path, error))
}

fn contestant(path: &Path, nodes: u32) -> Result<Contestant> {
    Ok(Contestant {
        network: Arc::new(Network::new(&load(path)?)),
        nodes,
        tunables: Tunables::DEFAULT,
    })
}
