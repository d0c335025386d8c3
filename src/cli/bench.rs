//! `jadoube bench`.

use super::args::{EngineArgs, LimitArgs};
use super::{Result, serve};
use crate::tools::ToolRun;

#[derive(clap::Args)]
pub struct BenchArgs {
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: BenchArgs) -> Result {
    let engine = args.engine.engine(args.engine.threads.unwrap_or(1))?;
    serve::print(ToolRun::bench(engine, args.limits.limits()))
}
