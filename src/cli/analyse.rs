//! `jadoube analyse`: a review of every game in some PGN files.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use crossbeam_channel::select_biased;

use super::args::{EncodingArgs, EngineArgs, LimitArgs};
use super::batch::Progress;
use super::{Error, Result, terminal};
use crate::coach::review::player::{PlayerReport, PlayerStudy};
use crate::coach::review::pool::Pool;
use crate::coach::review::stream::{ReviewEvent, ReviewJob, is_standard};
use crate::coach::review::{DEFAULT_NODES, Review, epd, json, notes, page, summary};
use crate::engine::Limits;
use crate::formats::replace::{Replacement, is_stream};
use crate::system::Interrupt;

/// The arguments of `analyse`.
#[derive(clap::Args)]
pub struct AnalyseArgs {
    /// The games, in PGN; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What to write [default: by the extension of OUT, else summary on a terminal, else pgn]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Review this player's games, and end with what to work on
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Write to this file instead of standard output; what it held is kept beside it
    #[arg(short, long, value_name = "OUT", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    #[command(flatten)]
    text: EncodingArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// The same games, annotated
    Pgn,
    /// One JSON object for each game, one to a line
    #[value(alias = "jsonl", alias = "ndjson")]
    Json,
    /// One page that works offline
    #[value(alias = "htm")]
    Html,
    /// The mistakes as puzzles, which `suite` reads
    Epd,
    /// The accuracies and the mistakes, as text
    Summary,
}

impl AnalyseArgs {
    fn format(&self) -> Format {
        let by_name = |path: &Path| Format::from_str(path.extension()?.to_str()?, true).ok();
        let is_for_eyes = self.player.is_some() || io::stdout().is_terminal();
        let usual =
            if is_for_eyes && is_standard(&self.output) { Format::Summary } else { Format::Pgn };
        self.format.or_else(|| by_name(&self.output)).unwrap_or(usual)
    }
}

/// Runs the command.
pub fn run(args: AnalyseArgs) -> Result {
    let (format, is_to_file) = (args.format(), !is_standard(&args.output));
    let job = ReviewJob {
        files: args.files.clone(),
        encoding: args.text.encoding,
        player: args.player.clone(),
        limits: args.limits.limits().unwrap_or_else(|| Limits::new().nodes(DEFAULT_NODES)),
        with_puzzles: matches!(format, Format::Html | Format::Epd),
    };
    let progress = Progress::new(job.length()?);
    let may_be_input = is_to_file && format == Format::Pgn && !is_stream(&args.output);
    if job.reads(&args.output) && !may_be_input {
        return Err(Error::usage("the output would replace the games: give -o another name"));
    }
    let file = is_to_file.then(|| Replacement::create(&args.output));
    let file = file.transpose().map_err(|error| Error::file(&args.output, error))?;
    let interrupt = if is_to_file { Interrupt::catch()? } else { Interrupt::never() };
    let pool = Pool::new(args.engine.engines(args.engine.threads_or_all())?)?;
    let events = job.start(pool)?;

    let mut run = AnalyseRun {
        args,
        format,
        file,
        progress,
        study: PlayerStudy::default(),
        reviewed: 0,
        has_written: false,
        has_erred: false,
        is_incomplete: false,
    };
    loop {
        select_biased! {
            recv(interrupt.channel()) -> _ => break,
            recv(events) -> event => match event {
                Ok(event) => run.take(event)?,
                Err(_) => break,
            },
        }
    }
    // Ctrl-C also ends a program that feeds us, which looks like the end of the input.
    run.finish(interrupt.has_come())
}

/// The output, which grows a game at a time.
struct AnalyseRun {
    args: AnalyseArgs,
    format: Format,
    file: Option<Replacement>,
    progress: Progress,
    study: PlayerStudy,
    reviewed: u64,
    has_written: bool,
    has_erred: bool,
    is_incomplete: bool,
}

impl AnalyseRun {
    fn take(&mut self, event: ReviewEvent) -> Result {
        let is_pgn = self.format == Format::Pgn;
        match event {
            ReviewEvent::Progress(at, game) => self.progress.advance(at, format!("game {game}")),
            ReviewEvent::Review(review) => self.review(*review)?,
            ReviewEvent::Skipped(record) => {
                self.study.pass_over(&record);
                if is_pgn {
                    self.write(record.to_string().as_bytes())?;
                }
            }
            // A file may take its input's place. The program behind a pipe wants only games.
            ReviewEvent::Text(text) if is_pgn && self.file.is_some() => {
                self.write(format!("{}\n\n", text.trim_matches('\n')).as_bytes())?;
            }
            ReviewEvent::Text(_) => {}
            ReviewEvent::Warning(warning) => self.progress.warn(warning),
            ReviewEvent::Error(error) => self.error(error),
            ReviewEvent::Failure(error) => {
                self.is_incomplete = true;
                self.error(error);
            }
        }
        Ok(())
    }

    fn review(&mut self, review: Review) -> Result {
        review.warnings.iter().for_each(|warning| self.progress.warn(warning));
        self.study.add(&review);
        self.reviewed += 1;
        let mut text = Vec::new();
        match self.format {
            Format::Pgn => write!(text, "{}", notes::annotate(review)),
            Format::Json => json::write(&mut text, &review),
            Format::Html => page::write(&mut text, &review, self.reviewed == 1),
            Format::Epd => epd::write(&mut text, &review),
            Format::Summary => {
                summary::write(&mut text, &review, self.file.is_none() && terminal::colour())
            }
        }?;
        self.write(&text)
    }

    fn error(&mut self, message: String) {
        self.has_erred = true;
        self.progress.error(message);
    }

    fn write(&mut self, text: &[u8]) -> Result {
        self.has_written |= !text.is_empty();
        match &mut self.file {
            Some(file) => {
                file.write_all(text).map_err(|error| Error::file(&self.args.output, error))
            }
            None => Ok(self.progress.aside(|| io::stdout().write_all(text))?),
        }
    }

    /// The report goes into the output where the format has room, and also where people look.
    fn report(&mut self, report: &PlayerReport) -> Result {
        let mut text = Vec::new();
        match self.format {
            Format::Html => page::write_report(&mut text, report)?,
            Format::Summary if self.file.is_some() => {
                summary::write_report(&mut text, report, false)?
            }
            _ => {}
        }
        self.write(&text)
    }

    /// Part of a review never passes for a whole one, nor takes the place of an older file.
    fn save(&mut self, file: Replacement, is_interrupted: bool) -> io::Result<()> {
        let reason = if is_interrupted {
            "the review was interrupted"
        } else if self.is_incomplete && self.args.output.exists() {
            "some of the input was not read"
        } else {
            self.progress
                .aside(|| file.commit().map(|kept| kept.iter().for_each(terminal::note)))?;
            return Ok(());
        };
        if let Some(partial) = file.commit_beside("partial")? {
            let (old, new) = (self.args.output.display(), partial.display());
            self.error(format!(
                "{old} is not written, as {reason}. The finished reviews are in {new}"
            ));
        }
        Ok(())
    }

    fn finish(mut self, is_interrupted: bool) -> Result {
        let report = self.study.report();
        if let Ok(report) = &report {
            self.report(report)?;
        }
        if self.format == Format::Epd && self.reviewed > 0 && !self.has_written {
            self.progress.warn("no mistake in these games makes a puzzle, so the output is empty");
        }
        let is_stdout_free = self.file.is_some() || self.format == Format::Summary;
        // With no game reviewed there is nothing to put in an old file's place.
        if let Some(file) = self.file.take().filter(|_| self.reviewed > 0) {
            let saved = self.save(file, is_interrupted);
            saved.map_err(|error| Error::file(&self.args.output, error))?;
        }
        drop(self.progress);
        match (report, &self.args.player) {
            _ if is_interrupted => return Err(Error::interrupted()),
            (Ok(report), _) if is_stdout_free => {
                summary::write_report(&mut io::stdout(), &report, terminal::colour())?
            }
            (Ok(report), _) => summary::write_report(&mut io::stderr(), &report, false)?,
            (Err(names), Some(player)) if !names.is_empty() && !self.is_incomplete => {
                let names = names.iter().map(|(name, games)| format!("'{name}' ({games})"));
                let names = names.collect::<Vec<_>>().join(", ");
                return Err(Error::new(format!(
                    "no game has the player '{player}'. The commonest names are {names}"
                )));
            }
            (Err(_), _) => {}
        }
        if self.has_erred { Err(Error::reported()) } else { Ok(()) }
    }
}
