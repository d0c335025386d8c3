//! The command line: one file for each subcommand.

pub mod args;
mod error;
#[cfg(feature = "lab")]
mod lab;
pub mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

pub use error::{Error, Result};

/// A strong UCI chess engine. With no command, it speaks UCI on standard input and output.
#[derive(Parser)]
#[command(name = "jadoube", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Make networks: self-play, training, and the whole loop
    #[cfg(feature = "lab")]
    Lab(lab::Args),
}

impl Command {
    fn run(self) -> Result {
        match self {
            #[cfg(feature = "lab")]
            Self::Lab(args) => lab::run(args),
        }
    }
}

/// Runs the program.
#[allow(unreachable_code)]
pub fn main() -> ExitCode {
    Cli::parse().command.run().map_or_else(Error::report, |()| ExitCode::SUCCESS)
}
