//! The ways into UCI: plainly, with options as arguments, and with commands as arguments.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use super::{Error, Result};
use crate::engine::Engine;
use crate::system::Interrupt;
use crate::system::files::stdout_is_closed;
use crate::tools::ToolRun;
use crate::uci;

/// For a person who has started the program with no command.
const GREETING: &str = "Jadoube is waiting for UCI commands, such as `go depth 12` or `help`.\n\
                        To play, analyse or explain, see `jadoube --help`.";

/// Runs UCI if that is what the arguments ask for; `None` if they are for a subcommand.
pub fn run(args: &[String]) -> Option<Result> {
    if args == ["uci"] {
        return Some(converse(Vec::new()));
    }
    // lichess-bot passes its `engine_options` in this form.
    let settings: Vec<_> = args.iter().map_while(|arg| setting(arg)).collect();
    let words = &args[settings.len()..];
    let Some(first) = words.first() else { return Some(converse(settings)) };
    let has_flags = words.iter().any(|arg| arg.starts_with("--") || arg == "-h");
    let is_subcommand = args == ["bench"] || args[0] == "help" || has_flags;
    (starts_command(first) && !is_subcommand).then(|| run_script(settings, words))
}

fn setting(arg: &str) -> Option<String> {
    let (name, value) = arg.strip_prefix("--")?.split_once('=')?;
    Some(format!("setoption name {name} value {value}"))
}

fn starts_command(arg: &str) -> bool {
    arg.split_whitespace().next().is_some_and(uci::is_keyword)
}

fn engine() -> Result<Engine> {
    let mut engine = Engine::new()?;
    engine.interrupt = Interrupt::exit_when_tidy()?;
    Ok(engine)
}

fn converse(first: Vec<String>) -> Result {
    if io::stdin().is_terminal() && io::stderr().is_terminal() {
        writeln!(io::stderr(), "{GREETING}")?;
    }
    uci::serve(engine()?, first, io::stdin())?;
    Ok(())
}

/// OpenBench quotes each command, and people do not: a command's first word starts a new one.
fn run_script(mut commands: Vec<String>, words: &[String]) -> Result {
    // After a FEN's mover, `d` is a castling rook's file.
    let goes_on = |last: &String, next: &String| {
        !starts_command(next) || (next == "d" && matches!(last.as_str(), "w" | "b"))
    };
    let script = words.chunk_by(goes_on).map(|words| words.join(" "));
    // Here `quit` only marks the end: it must not cut short what came before it.
    commands.extend(script.take_while(|command| command.trim() != "quit"));
    let clean = uci::serve(engine()?, commands, io::empty())?;
    if clean { Ok(()) } else { Err(Error::reported()) }
}

/// Prints a tool that was asked for as a subcommand.
pub fn print(tool: std::result::Result<ToolRun, String>) -> Result {
    let tool = tool.map_err(Error::new)?;
    loop {
        match tool.lines.recv_timeout(Duration::from_millis(250)) {
            Ok(line) => writeln!(io::stdout(), "{}", line.map_err(Error::new)?)?,
            Err(silence) if silence.is_timeout() && !stdout_is_closed() => {}
            Err(_) => return Ok(()),
        }
    }
}
