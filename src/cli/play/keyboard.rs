//! What the player types. It is read on a thread, so that a flag can fall while they think.

use std::io::{self, ErrorKind, Write};
use std::thread;
use std::time::Instant;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use crate::rules::words::excerpt;
use crate::system::TerminalMode;
use crate::uci::input;

/// What came of asking the player.
pub enum PromptResult {
    Line(String),
    TooLate,
    EndOfInput,
    /// Ctrl-C, which the line editor takes as a key.
    Interrupted,
}

pub struct Keyboard {
    answers: Receiver<PromptResult>,
    /// On a terminal, the prompts for the line editor.
    prompts: Option<Sender<String>>,
    /// A fallen flag leaves the editor waiting for its line, and the terminal in the editor's mode.
    is_pending: bool,
    _mode: Option<TerminalMode>,
}

impl Keyboard {
    /// With line editing and history if `is_terminal`.
    pub fn new(is_terminal: bool) -> io::Result<Self> {
        let ((sender, answers), (prompts, asked)) = (bounded(0), bounded::<String>(1));
        let (_mode, thread) =
            (is_terminal.then(TerminalMode::save), thread::Builder::new().name("input".into()));
        if is_terminal {
            let config = Config::builder().auto_add_history(true).bracketed_paste(false).build();
            let mut editor = DefaultEditor::with_config(config).map_err(io::Error::other)?;
            let mut read = move |prompt: String| match editor.readline(&prompt) {
                Ok(line) => PromptResult::Line(line),
                Err(ReadlineError::Interrupted) => PromptResult::Interrupted,
                Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {
                    PromptResult::Line(String::new())
                }
                Err(_) => PromptResult::EndOfInput,
            };
            thread.spawn(move || asked.iter().try_for_each(|prompt| sender.send(read(prompt))))?;
        } else {
            thread.spawn(move || {
                let lines = input::lines(io::stdin().lock());
                let mut texts =
                    lines.map(|it| if it.too_long { excerpt(&it.text) } else { it.text });
                texts.try_for_each(|text| sender.send(PromptResult::Line(text)))
            })?;
        }
        Ok(Self { answers, prompts: is_terminal.then_some(prompts), is_pending: false, _mode })
    }

    /// Shows `prompt` and waits for a line, until `deadline` at the latest.
    pub fn ask(&mut self, prompt: &str, deadline: Option<Instant>) -> io::Result<PromptResult> {
        match self.prompts.as_ref().filter(|_| !self.is_pending) {
            Some(editor) => editor.send(prompt.to_owned()).map_err(io::Error::other)?,
            None => write!(io::stdout(), "{prompt}").and_then(|()| io::stdout().flush())?,
        }
        let received = match deadline {
            Some(deadline) => self.answers.recv_deadline(deadline),
            None => self.answers.recv().map_err(RecvTimeoutError::from),
        };
        self.is_pending = received.is_err();
        // Only a terminal shows what was typed, and ends the prompt's line.
        match &received {
            Ok(_) if self.prompts.is_some() => {}
            Ok(PromptResult::Line(line)) => writeln!(io::stdout(), "{}", excerpt(line))?,
            _ => writeln!(io::stdout())?,
        }
        let is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
        Ok(if is_late {
            PromptResult::TooLate
        } else {
            received.unwrap_or(PromptResult::EndOfInput)
        })
    }
}
