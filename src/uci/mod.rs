//! The Universal Chess Interface: text to commands, events to text, and the loop between them.

pub mod chores;
mod command;
mod diagram;
mod go;
pub mod input;
mod outbox;
mod output;
mod report;
mod schedule;
mod session;

use std::io::{self, Read};
use std::thread;

pub use command::KEYWORDS;
use input::InputLine;
use outbox::Outbox;
use output::Output;
use schedule::Schedule;
use session::UciSession;

use crate::engine::Engine;

/// How far the reader may run ahead of the loop, in lines.
const READ_AHEAD: usize = 16;

/// Runs `first` and then the commands of `input`, until `quit` or the end of input, and answers on
/// standard output. Returns whether that went without an error line.
pub fn serve(
    engine: Engine,
    first: Vec<String>,
    input: impl Read + Send + 'static,
) -> io::Result<bool> {
    let (sender, lines) = crossbeam_channel::bounded(READ_AHEAD);
    let mut all = first.into_iter().map(InputLine::argument).chain(input::lines(input));
    // Never joined: at `quit` it is still waiting for a line.
    let reader = thread::Builder::new().name("input".into());
    reader.spawn(move || all.try_for_each(|line| sender.send(line)))?;

    Schedule::new(UciSession::new(engine, Output::new(Outbox::open()?)), lines).run()
}
