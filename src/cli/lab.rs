//! `jadoube lab`. Each command that plays or trains stands for a recipe.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{Subcommand, value_parser};
use indicatif::{ProgressBar, ProgressFinish};

use super::args::EncodingArgs;
use super::{Error, Result, terminal};
use crate::eval::{MAX_OUTPUT_BUCKETS, MAX_WIDTH, Network};
use crate::formats::replace;
use crate::lab::{self, Cycle, Monitor, OpeningSet, RecipeOrder, Verb, Workbench, load_network};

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
    /// Only print the recipe, with every setting that is in force
    #[arg(long, global = true)]
    dry_run: bool,
    #[command(flatten)]
    text: EncodingArgs,
}

#[derive(Subcommand)]
enum LabCommand {
    /// Follow a recipe
    Follow {
        /// A file of orders, or `-` for standard input
        #[arg(default_value = "-")]
        recipe: PathBuf,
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
        #[arg(default_value = "embedded")]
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
        #[arg(default_value = "embedded")]
        network: PathBuf,
        #[command(flatten)]
        games: GameArgs,
        /// Tune only these tunables; a name that ends in `*` stands for all that begin so
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        only: Vec<String>,
    },
    /// Fit the levels of the strength limit, and the estimate of a rating, to people's games
    Calibrate(super::levels::CalibrateArgs),
    /// Learn which moves people consider, for the strength limit, or check the levels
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
    /// How fast weights decay to what they were: by e to this power in one pass
    #[arg(long, default_value_t = 0.5, value_parser = up_to(1.0))]
    decay: f32,
    /// What the finished output is multiplied by
    #[arg(long, default_value_t = 1.1, value_parser = within(0.1, 4.0))]
    gain: f32,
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

/// The usual start of an order that plays.
fn playing(verb: Verb, nodes: u32, openings: &OpeningSet) -> RecipeOrder {
    let variety = openings.usual_variety();
    let order = RecipeOrder::new(verb).with("nodes", nodes);
    order.with("random", variety.random_plies).with("chess960", variety.chess960_share)
}

/// The usual start of an order that trains on few games.
fn training(passes: u32, future_share: f32, decay: f32) -> RecipeOrder {
    let order = RecipeOrder::new(Verb::Train).with("replay", passes).with("window", 1);
    order.with("future", future_share).with("batch", 4096).with("decay", decay).with("seed", 0)
}

impl EffortArgs {
    fn record(&self, openings: &OpeningSet) -> RecipeOrder {
        playing(Verb::Record, self.nodes, openings).with("stride", self.stride)
    }
}

impl CycleArgs {
    fn cycle(self, folder: PathBuf, openings: &OpeningSet) -> Cycle {
        let take = RecipeOrder::new(Verb::Take).with("output-buckets", self.output_buckets);
        let train = training(self.passes, self.future_share, self.decay).with("huber", 0.05);
        let orders = [
            self.effort.record(openings),
            self.king_buckets
                .into_iter()
                .fold(take, |take, count| take.with("king-buckets", count)),
            RecipeOrder::new(Verb::Games).with("lambda", self.lambda),
            train.with("batch", self.batch).with("rate", self.rate),
        ];
        let Self { positions, growth, window, width, .. } = self;
        Cycle { folder, positions, growth, window, width, orders }
    }
}

impl RelationArgs {
    fn recipe(self, network: &Path, games: &Path, output: &Path) -> Vec<RecipeOrder> {
        let train = training(self.passes, self.future_share, self.decay);
        vec![
            RecipeOrder::new(Verb::Take).on(network),
            RecipeOrder::new(Verb::Games).on(games).with("lambda", self.lambda),
            train.with("rate", 0).with("relation-rate", self.rate),
            RecipeOrder::new(Verb::Centre).with("gain", self.gain),
            RecipeOrder::new(Verb::Save).on(output),
        ]
    }
}

pub fn run(args: LabArgs) -> Result {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    lab::with_threads(args.threads.unwrap_or(cores), || carry_out(args))?
}

fn carry_out(args: LabArgs) -> Result {
    let LabArgs { step, folder, openings, dry_run, text: EncodingArgs { encoding }, .. } = args;
    let folder = folder.unwrap_or_else(default_folder);
    let openings = openings.map(|path| OpeningSet::load(&path, encoding)).transpose()?;
    let (openings, games) = (Arc::new(openings.unwrap_or_default()), folder.join("games"));
    let follow = |recipe: Vec<RecipeOrder>| {
        let mut workbench = Workbench::new(Arc::clone(&openings), encoding, MONITOR);
        for order in recipe {
            say(if dry_run { order.to_string() } else { workbench.follow(&order)? })?;
        }
        Result::Ok(workbench)
    };
    let take = |network: &Path| RecipeOrder::new(Verb::Take).on(network);
    // A path that cannot be written should not cost a whole training.
    let check = |path: &Path| replace::check(path).map_err(|error| Error::file(path, error));
    let recipe = match step {
        LabCommand::Follow { recipe } => lab::load_recipe(&recipe, encoding)?,
        LabCommand::Run { mut from, generations, settings } => {
            let cycle = settings.cycle(folder, &openings);
            if dry_run {
                return follow(cycle.next(from.as_deref(), MONITOR)?.1).map(drop);
            }
            cycle.prepare()?;
            return (0..generations.unwrap_or(u32::MAX)).try_for_each(|_| {
                let (number, recipe) = cycle.next(from.take().as_deref(), MONITOR)?;
                say(cycle.log(number, &follow(recipe)?)?)
            });
        }
        LabCommand::Play { network, positions, effort } => {
            vec![take(&network), effort.record(&openings).on(&games).with("positions", positions)]
        }
        LabCommand::Train { network, output, settings } => {
            check(&output)?;
            settings.cycle(folder, &openings).training(&network, &output, 0)?
        }
        LabCommand::FitRelations { network, output, settings } => {
            check(&output)?;
            settings.recipe(&network, &games, &output)
        }
        LabCommand::Match {
            first,
            second,
            games: GameArgs { games, nodes },
            second_nodes,
            seed,
        } => {
            let order = playing(Verb::Match, nodes, &openings).on(&first).on(&second);
            let order = order.with("second-nodes", second_nodes.unwrap_or(nodes));
            vec![order.with("games", games).with("seed", seed)]
        }
        LabCommand::FitWdl { network, games: GameArgs { games, nodes } } => {
            // It is stored where it came from, so it cannot be a network that has only a name.
            network.metadata().map_err(|error| Error::file(&network, error))?;
            check(&network)?;
            let fit = playing(Verb::FitWdl, nodes, &openings).with("games", games).with("seed", 0);
            vec![take(&network), fit, RecipeOrder::new(Verb::Save).on(&network)]
        }
        _ if dry_run => {
            return Err(Error::usage("this command has no recipe for --dry-run to print"));
        }
        LabCommand::Import { network, files } => {
            let network = Network::new(&load_network(&network)?);
            let import = lab::Import { network, encoding, folder: &games, monitor: MONITOR };
            let imported = import.run(&files)?;
            say(imported.to_string())?;
            return imported.shortfall().map_or(Ok(()), |cause| Err(Error::new(cause)));
        }
        #[cfg(feature = "tune")]
        LabCommand::Tune { network, games: GameArgs { games, nodes }, only } => {
            let network = Arc::new(Network::new(&load_network(&network)?));
            let spsa = lab::Spsa { network, nodes, openings: &openings, only: &only };
            // The last line reports a closed output.
            return say(spsa
                .run(games, MONITOR, &|tuned| drop(say(tuned.to_string())))?
                .to_string());
        }
        LabCommand::Calibrate(args) => return super::levels::calibrate(args, encoding),
        LabCommand::Human(step) => return super::levels::human(step, encoding),
    };
    follow(recipe).map(drop)
}

fn say(report: String) -> Result {
    Ok(report.lines().try_for_each(|line| writeln!(io::stdout(), "{line}"))?)
}

/// `jadoube` in the user's cache folder.
fn default_folder() -> PathBuf {
    let cache = std::env::var_os("XDG_CACHE_HOME").filter(|path| !path.is_empty());
    let usual = || std::env::home_dir().unwrap_or_default().join(".cache");
    cache.map_or_else(usual, PathBuf::from).join("jadoube")
}

fn bar(step: &'static str, length: u64) -> ProgressBar {
    terminal::progress_bar(Some(length)).with_message(step).with_finish(ProgressFinish::AndClear)
}
