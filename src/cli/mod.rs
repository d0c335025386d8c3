//! The command line: one file for each subcommand.

mod analyse;
pub mod args;
mod batch;
mod bench;
mod diagram;
mod error;
mod explain;
#[cfg(feature = "lab")]
mod lab;
#[cfg(feature = "lab")]
mod levels;
mod perft;
mod play;
mod position;
mod prose;
mod serve;
mod solve;
mod suite;
pub mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

pub use error::{Error, Result};

use crate::cpu::Level;

const MORE_HELP: &str = "\
UCI options may be given as arguments:   jadoube --Hash=256 --Threads=4
So may UCI commands, to run and exit:    jadoube \"position startpos moves e2e4\" \"go depth 12\"
JADOUBE_SIMD (scalar, sse2, avx2, avx512, neon) caps the instruction set.";

/// A strong UCI chess engine. With no command, it speaks UCI on standard input and output.
#[derive(Parser)]
#[command(name = "jadoube", after_help = MORE_HELP, override_usage = "jadoube [COMMAND]")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play a game against the engine, in the terminal
    Play(play::PlayArgs),
    /// Explain a position, or whether a move is legal and what it leads to
    Explain(explain::ExplainArgs),
    /// Make networks: self-play, training, and the whole loop
    #[cfg(feature = "lab")]
    Lab(lab::LabArgs),
    /// Search a fixed set of positions, and print the node count and the speed
    Bench(bench::BenchArgs),
    /// Count the legal move sequences of a given length
    Perft(perft::PerftArgs),
    /// Review the games of a PGN file
    #[command(alias = "analyze")]
    Analyse(analyse::AnalyseArgs),
    /// Run a test suite from an EPD file
    Suite(suite::SuiteArgs),
    /// Prove or refute a forced mate
    Solve(solve::SolveArgs),
}

impl Command {
    fn run(self) -> Result {
        match self {
            Self::Play(args) => play::run(args),
            Self::Explain(args) => explain::run(args),
            #[cfg(feature = "lab")]
            Self::Lab(args) => lab::run(args),
            Self::Bench(args) => bench::run(args),
            Self::Perft(args) => perft::run(args),
            Self::Analyse(args) => analyse::run(args),
            Self::Suite(args) => suite::run(args),
            Self::Solve(args) => solve::run(args),
        }
    }
}

/// Runs the program.
pub fn main() -> ExitCode {
    crate::system::memory::share_heap_if_limited();
    Level::cap_error().iter().for_each(terminal::warn);
    let args: Vec<_> =
        std::env::args_os().skip(1).map(|arg| arg.to_string_lossy().into()).collect();
    let result = serve::run(&args).unwrap_or_else(|| parse().command.run());
    result.map_or_else(Error::report, |()| ExitCode::SUCCESS)
}

/// Reads a subcommand. It exits after `--help`, `--version` and wrong usage.
fn parse() -> Cli {
    let version = format!("{} ({})", env!("CARGO_PKG_VERSION"), Level::current().name());
    let matches = Cli::command().version(&*version.leak()).get_matches();
    Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}
