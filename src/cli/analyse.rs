//! `jadoube analyse`: a review of every game in some PGN files.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use crossbeam_channel::select_biased;

use super::args::{EncodingArgs, EngineArgs, LimitArgs};
use super::batch::Progress;
use super::{Error, Result, terminal};
use crate::coach::review::output::{self, ReviewFile, Spared};
use crate::coach::review::player::{PlayerReport, PlayerStudy};
use crate::coach::review::pool::Pool;
use crate::coach::review::stream::{Assignment, Finding, is_standard};
use crate::coach::review::{DEFAULT_NODES, PlayerName, Review, epd, json, notes, page, summary};
use crate::engine::Limits;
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
    /// Write to this file instead of standard output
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
    let assignment = Assignment {
        files: args.files.clone(),
        encoding: args.text.encoding,
        player: args.player.as_deref().map(PlayerName::new),
        limits: args.limits.limits().unwrap_or_else(|| Limits::new().nodes(DEFAULT_NODES)),
        with_puzzles: matches!(format, Format::Html | Format::Epd),
    };
    let progress = Progress::new(assignment.length()?);
    if output::is_input(&args.output, &assignment) && !(is_to_file && format == Format::Pgn) {
        return Err(Error::usage("the output would replace the games: give -o another name"));
    }
    let file =
        is_to_file.then(|| ReviewFile::create(&args.output, &assignment, format == Format::Pgn));
    let file = file.transpose().map_err(|error| Error::file(&args.output, error))?;
    let interrupt = if is_to_file { Interrupt::catch()? } else { Interrupt::never() };
    let pool = Pool::new(args.engine.engines(args.engine.threads_or_all())?)?;
    let findings = assignment.start(pool)?;

    let study = PlayerStudy::default();
    let (has_written, has_erred) = (false, false);
    let mut run =
        AnalyseRun { args, format, file, progress, study, reviewed: 0, has_written, has_erred };
    loop {
        select_biased! {
            recv(interrupt.channel()) -> _ => break,
            recv(findings) -> finding => match finding {
                Ok(finding) => run.take(finding)?,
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
    file: Option<ReviewFile>,
    progress: Progress,
    study: PlayerStudy,
    reviewed: u64,
    has_written: bool,
    has_erred: bool,
}

impl AnalyseRun {
    fn take(&mut self, finding: Finding) -> Result {
        match (finding, &mut self.file) {
            (Finding::Progress(bytes, game), _) => {
                self.progress.advance(bytes, format!("game {game}"))
            }
            (Finding::Review(review), _) => self.review(*review)?,
            (Finding::Other(record), _) => {
                self.study.pass_over(&record);
                if self.format == Format::Pgn {
                    self.write(record.to_string().as_bytes())?;
                }
            }
            (Finding::Warning(warning), _) => self.progress.warn(warning),
            (Finding::Error(error), _) => self.error(error),
            (Finding::Failure(error), file) => {
                file.iter_mut().for_each(|file| file.spare(Spared::Incomplete));
                self.error(error);
            }
            (Finding::Unread(source), Some(file)) => file.keep_unread(source.as_deref())?,
            (Finding::End { bytes, has_other_text }, Some(file)) => {
                file.end_of_input(bytes, has_other_text)
            }
            (Finding::Unread(_) | Finding::End { .. }, None) => {}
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
        if let Some(mut file) = self.file.take().filter(|_| self.reviewed > 0) {
            if is_interrupted {
                file.spare(Spared::Interrupted);
            }
            let failed = |error| Error::file(&self.args.output, error);
            if let Some((guess, copy)) = file.keep_original().map_err(failed)? {
                let copy = copy.display();
                self.progress.warn(format!("the games were read as {guess}, and are now UTF-8. If letters look wrong, review {copy} with --encoding"));
            }
            if let Some((reason, beside)) = file.commit().map_err(failed)? {
                let (old, new) = (self.args.output.display(), beside.display());
                self.error(format!(
                    "{old} is not written, as {reason}. The finished reviews are in {new}"
                ));
            }
        }
        drop(self.progress);
        match (report, &self.args.player) {
            _ if is_interrupted => return Err(Error::interrupted()),
            (Ok(report), _) if is_stdout_free => {
                summary::write_report(&mut io::stdout(), &report, terminal::colour())?
            }
            (Ok(report), _) => summary::write_report(&mut io::stderr(), &report, false)?,
            (Err(names), Some(player)) if !names.is_empty() => {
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
