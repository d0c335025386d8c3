//! `jadoube lab`: making networks.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{Subcommand, value_parser};
use indicatif::{ProgressBar, ProgressFinish};

use super::args::EncodingArgs;
use super::{Error, Result, terminal};
use crate::eval::{MAX_OUTPUT_BUCKETS, MAX_WIDTH, Weights};
use crate::formats::replace::Replacement;
use crate::lab::{
    self, Contestant, Cycle, CycleSettings, Duel, EMBEDDED, Folder, Losses, Monitor, Objective,
    OpeningSet, RelationTraining, SelfPlay, TargetMix, Training, Workbench, load_network,
};

const MONITOR: Monitor = Monitor { bar: &bar, warn: &terminal::warn };

#[derive(clap::Args)]
pub struct LabArgs {
    #[command(subcommand)]
    step: LabCommand,
    /// The folder for games and networks [default: ~/.cache/jadoube]
    #[arg(long, global = true)]
    folder: Option<PathBuf>,
    /// [default: all cores]
    #[arg(long, global = true, value_parser = between(1, 4096))]
    threads: Option<usize>,
    /// Start games near the positions of this FEN or EPD file, which may be gzipped
    #[arg(long, global = true, value_name = "FILE")]
    openings: Option<PathBuf>,
    #[command(flatten)]
    text: EncodingArgs,
}

#[derive(Subcommand)]
enum LabCommand {
    /// Follow a recipe, as the lab for a GPU would
    Follow {
        /// A file of orders, or `-` for standard input
        #[arg(default_value = "-")]
        recipe: PathBuf,
        /// Only print its orders, with every setting that is in force
        #[arg(long)]
        dry_run: bool,
    },
    /// Play and train, generation after generation, resuming whatever the folder holds
    Run {
        /// Start an empty folder from this network file, or `embedded`, and not from piece values
        #[arg(long, value_name = "NETWORK")]
        from: Option<PathBuf>,
        /// Stop after so many generations
        #[arg(long)]
        generations: Option<u32>,
        #[command(flatten)]
        settings: CycleArgs,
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
    /// Add the games of an OpenBench job, or of other PGN with scores, to the folder
    Import {
        /// The network that played: a file, or `embedded`
        network: PathBuf,
        /// PGN with a score on each move: plain, `.bz2`, or OpenBench's `.tar`
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Only train one network on the folder's games
    Train {
        /// The network to start from: a file, or `embedded`
        network: PathBuf,
        /// Where to write the result
        #[arg(short, long)]
        output: PathBuf,
        #[command(flatten)]
        settings: CycleArgs,
    },
    /// Train a network's relation network, or a new one, on all the folder's games
    FitRelations {
        /// The network whose errors it learns: a file, or `embedded`
        network: PathBuf,
        /// Where to write the two together
        #[arg(short, long)]
        output: PathBuf,
        #[command(flatten)]
        settings: RelationArgs,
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
        /// Tune only these tunables; a name that ends in `*` stands for all that begin so
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        only: Vec<String>,
    },
    /// Measure the levels of the strength limit, against Stockfish and one another
    Calibrate(super::levels::CalibrateArgs),
    /// Learn which moves people consider, for the strength limit, or measure the likeness
    #[command(subcommand)]
    Human(super::levels::HumanStep),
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
    /// How many plies of each search's PV are played
    #[arg(long, default_value_t = 4, value_parser = between(1, 100))]
    stride: usize,
}

#[derive(clap::Args)]
struct GameArgs {
    /// How many games to play
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u64).range(1..=100_000_000))]
    games: u64,
    /// The limit on a move's nodes: soft, except in `tune`
    #[arg(long, default_value_t = 3000, value_parser = value_parser!(u32).range(1..))]
    nodes: u32,
}

#[derive(clap::Args)]
struct CycleArgs {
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
    /// Output layers, chosen by the number of pieces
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
    /// How fast weights decay: by e to this power in one pass
    #[arg(long, default_value_t = 4.0, value_parser = up_to(100.0))]
    decay: f32,
}

#[derive(clap::Args)]
struct RelationArgs {
    /// The target's share of later scores and the result
    #[arg(long, default_value_t = 0.3, value_parser = up_to(1.0))]
    future_share: f32,
    /// How far that share looks ahead: 0 is the next score, 1 the result
    #[arg(long, default_value_t = 0.5, value_parser = up_to(1.0))]
    lambda: f32,
    /// How often each position is seen
    #[arg(long, default_value_t = 8, value_parser = value_parser!(u32).range(1..=1000))]
    passes: u32,
    /// The learning rate, which falls to zero
    #[arg(long, default_value_t = 0.002, value_parser = up_to(1.0))]
    rate: f32,
    /// The share of the rate by which weights decay in each step
    #[arg(long, default_value_t = 0.5, value_parser = up_to(1.0))]
    decay: f32,
    /// What the finished output is multiplied by
    #[arg(long, default_value_t = 1.1, value_parser = within(0.1, 4.0))]
    gain: f32,
}

impl RelationArgs {
    fn training(self) -> RelationTraining {
        let Self { future_share, lambda, passes, rate, decay, gain } = self;
        let mix = TargetMix { future: future_share, result: 0.0 };
        RelationTraining { mix, lambda, passes, rate, decay, gain }
    }
}

fn between(least: usize, most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least as u64..=most as u64)
}

fn up_to(most: f32) -> impl Fn(&str) -> std::result::Result<f32, String> + Clone {
    within(0.0, most)
}

fn within(least: f32, most: f32) -> impl Fn(&str) -> std::result::Result<f32, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("not a number from {least} to {most}"))
    }
}

impl CycleArgs {
    fn cycle(self, folder: &Path) -> Result<Cycle<'static>> {
        let Self { effort: EffortArgs { nodes, stride }, positions, growth, window, .. } = self;
        let Self {
            width, king_buckets, output_buckets, lambda, passes, batch, rate, decay, ..
        } = self;
        let mix = TargetMix { future: self.future_share, result: 0.0 };
        let objective = Objective { mix, huber: 0.05 };
        let training = Training { objective, batch, rate, decay, settle: 0.1, seed: 0 };
        #[rustfmt::skip]
        let settings = CycleSettings {
            nodes, stride, positions, growth, window, width, king_buckets, output_buckets, lambda,
            passes, training,
        };
        Ok(Cycle { folder: Folder::open(folder)?, settings, monitor: MONITOR })
    }
}

pub fn run(args: LabArgs) -> Result {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    lab::with_threads(args.threads.unwrap_or(cores), || carry_out(args))?
}

fn carry_out(
    LabArgs { step, folder, openings, text: EncodingArgs { encoding }, .. }: LabArgs,
) -> Result {
    let folder = folder.unwrap_or_else(Folder::default_path);
    let openings = openings.map(|path| OpeningSet::load(&path, encoding)).transpose()?;
    let (openings, mut out) = (openings.unwrap_or_default(), io::stdout());
    let contestant = |path: &Path, nodes| Result::Ok(Contestant::new(&load_network(path)?, nodes));
    match step {
        LabCommand::Follow { recipe, dry_run } => {
            let mut workbench = Workbench::new(openings, encoding, MONITOR);
            for order in lab::load_recipe(&recipe, encoding)? {
                let lines =
                    if dry_run { vec![order.to_string()] } else { workbench.follow(&order)? };
                lines.iter().try_for_each(|line| writeln!(out, "{line}"))?;
            }
        }
        LabCommand::Run { from, generations, settings } => {
            let start = from.as_deref().map(load_network).transpose()?;
            let mut cycle = settings.cycle(&folder)?;
            let (first, mut weights) = cycle.resume(start)?;
            for number in first..first.saturating_add(generations.unwrap_or(u32::MAX)) {
                let generation = cycle.advance(number, &mut weights, &openings)?;
                writeln!(out, "{}: {generation}", cycle.folder.network_path(number + 1).display())?;
            }
        }
        LabCommand::Play { network, positions, effort: EffortArgs { nodes, stride } } => {
            let self_play =
                SelfPlay::new(contestant(&network, nodes)?.network, nodes, stride, &openings);
            self_play.store(&Folder::open(&folder)?.games_path(), positions, MONITOR)?;
        }
        LabCommand::Import { network, files } => {
            let (weights, games) = (load_network(&network)?, Folder::open(&folder)?.games_path());
            let import = lab::Import::new(&weights, encoding, &games, MONITOR);
            let imported = import.run(&files)?;
            writeln!(out, "{imported}")?;
            imported.shortfall().map_or(Ok(()), |cause| Err(Error::new(cause)))?;
        }
        LabCommand::Train { network, output, settings } => {
            train_into(&output, || {
                Ok(settings.cycle(&folder)?.train(&load_network(&network)?)?)
            })?;
        }
        LabCommand::FitRelations { network, output, settings } => train_into(&output, || {
            let (old, mut folder) = (load_network(&network)?, Folder::open(&folder)?);
            Ok(settings.training().run(old, &mut folder, MONITOR)?)
        })?,
        LabCommand::Match {
            first,
            second,
            games: GameArgs { games, nodes },
            second_nodes,
            seed,
        } => {
            let second = contestant(&second, second_nodes.unwrap_or(nodes))?;
            let duel = Duel::new([contestant(&first, nodes)?, second], &openings, seed);
            writeln!(out, "{}", duel.run(games, MONITOR)?)?;
        }
        #[cfg(feature = "tune")]
        LabCommand::Tune { network, games: GameArgs { games, nodes }, only } => {
            let network = contestant(&network, nodes)?.network;
            let spsa = lab::Spsa { network, nodes, openings: &openings, only: &only };
            // The last line reports a closed output.
            let tuned =
                spsa.run(games, MONITOR, &|tuned| drop(writeln!(io::stdout(), "{tuned}")))?;
            writeln!(out, "{tuned}")?;
        }
        LabCommand::Calibrate(args) => super::levels::calibrate(args)?,
        LabCommand::Human(step) => super::levels::human(step, encoding)?,
        LabCommand::FitWdl { network, games: GameArgs { games, nodes } } => {
            writeln!(out, "{}", lab::fit_wdl(&network, &openings, games, nodes, MONITOR)?)?;
        }
    }
    Ok(())
}

fn train_into(output: &Path, train: impl FnOnce() -> Result<(Weights, Losses)>) -> Result {
    // A path that cannot be written should not cost a whole training.
    Replacement::create(output).map_err(|error| Error::file(output, error))?;
    let (trained, losses) = train()?;
    lab::save_network(output, &trained)?;
    Ok(writeln!(io::stdout(), "{losses}")?)
}

fn bar(step: &'static str, length: u64) -> ProgressBar {
    terminal::progress_bar(Some(length)).with_message(step).with_finish(ProgressFinish::AndClear)
}
