//! `jadoube analyse`: a review of every game in a PGN file.

use std::fs;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::args::{EngineArgs, LimitArgs};
use super::batch::{self, Progress};
use super::{Error, Result, terminal};
use crate::coach::review::pool::Pool;
use crate::coach::review::{DEFAULT_NODES, PendingReview, Review, html, json, notes, summary};
use crate::engine::Limits;
use crate::formats::pgn::{PgnEntry, PgnReader, Unread};
use crate::formats::replace::Replacement;
use crate::formats::text::TextError;

/// The arguments of `analyse`.
#[derive(clap::Args)]
pub struct AnalyseArgs {
    /// The games, in PGN; - is standard input
    file: PathBuf,
    /// What to write [default: by the extension of OUT, else summary on a terminal, else pgn]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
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
    /// The accuracies and the mistakes, as text
    Summary,
}

impl AnalyseArgs {
    fn output_file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != Path::new("-"))
    }

    fn format(&self) -> Format {
        let by_name = |path: &Path| Format::from_str(path.extension()?.to_str()?, true).ok();
        self.format.unwrap_or_else(|| match self.output_file() {
            Some(path) => by_name(path).unwrap_or(Format::Pgn),
            None if io::stdout().is_terminal() => Format::Summary,
            None => Format::Pgn,
        })
    }

    fn replaces_input(&self) -> bool {
        let real = |path: &Path| fs::canonicalize(path).ok();
        self.output_file().and_then(real).is_some_and(|output| Some(output) == real(&self.file))
    }

    /// Only PGN may take the place of the games, and only if there is no text between them.
    fn check_that_nothing_is_lost(&self) -> Result {
        if self.format() != Format::Pgn {
            return Err(Error::usage("the output would replace the games: give -o another name"));
        }
        let file = fs::File::open(&self.file).map_err(|error| Error::file(&self.file, error))?;
        let mut reader = PgnReader::new(file).map_err(|error| Error::file(&self.file, error))?;
        reader.by_ref().for_each(drop);
        if reader.has_skipped_text() {
            let cause = "the text between its games would be lost: give -o another name";
            return Err(Error::file(&self.file, cause));
        }
        Ok(())
    }
}

enum Item {
    /// A game under review, and where it ends in the input.
    Game(PendingReview, u64),
    Unread(Unread),
    Warning(String),
    Failure(TextError),
}

/// Runs the command.
pub fn run(args: AnalyseArgs) -> Result {
    if args.replaces_input() {
        args.check_that_nothing_is_lost()?;
    }
    let (input, progress) = batch::open(&args.file)?;
    let mut reader = PgnReader::new(input).map_err(|error| Error::file(&args.file, error))?;
    let mut report = Report::create(&args, progress)?;
    let limits = args.limits.limits().unwrap_or_else(|| Limits::new().nodes(DEFAULT_NODES));
    let pool = Pool::new(args.engine.engines(args.engine.threads_or_all())?)?;

    for item in pool.feed(move |pool| next_item(&mut reader, pool, &limits))? {
        match item? {
            Item::Game(pending, end) => report.game(pending, end)?,
            Item::Unread(unread) => report.unread(unread)?,
            Item::Warning(warning) => report.progress.warn(warning),
            Item::Failure(error) => return Err(Error::file(&args.file, error)),
        }
    }
    report.finish()
}

fn next_item(reader: &mut PgnReader<impl Read>, pool: &Pool, limits: &Limits) -> Option<Item> {
    Some(match reader.next()? {
        Ok(PgnEntry::Game(number, record)) => {
            Item::Game(PendingReview::start(number, record, pool, limits), reader.bytes_read())
        }
        Ok(PgnEntry::Unread(unread)) => Item::Unread(unread),
        Ok(PgnEntry::Warning(warning)) => Item::Warning(warning),
        Err(error) => Item::Failure(error),
    })
}

/// The output, which grows a game at a time.
struct Report<'a> {
    args: &'a AnalyseArgs,
    file: Option<Replacement>,
    progress: Progress,
    position: u64,
    reviewed: u64,
    unread: u64,
}

impl<'a> Report<'a> {
    fn create(args: &'a AnalyseArgs, progress: Progress) -> Result<Self> {
        let create = |path| Replacement::create(path).map_err(|error| Error::file(path, error));
        let file = args.output_file().map(create).transpose()?;
        Ok(Self { args, file, progress, position: 0, reviewed: 0, unread: 0 })
    }

    fn game(&mut self, pending: PendingReview, end: u64) -> Result {
        let (start, number) = (std::mem::replace(&mut self.position, end), pending.number);
        let advance = |done: f64| {
            let position = start + (done * (end - start) as f64) as u64;
            self.progress.advance(position, format!("game {number}"));
        };
        let review = pending.finish(advance)?;
        review.warnings.iter().for_each(|warning| self.progress.warn(warning));
        let text = self.render(review)?;
        self.reviewed += 1;
        self.write(&text)
    }

    fn render(&self, review: Review) -> Result<String> {
        Ok(match self.args.format() {
            Format::Pgn => notes::annotate(review).to_string(),
            Format::Json => json::line(&review)?,
            Format::Html if self.reviewed == 0 => html::head()? + &html::game(&review)?,
            Format::Html => html::game(&review)?,
            Format::Summary => {
                let mut text = Vec::new();
                summary::write(&mut text, &review, self.file.is_none() && terminal::colour())?;
                String::from_utf8(text)?
            }
        })
    }

    /// A game that cannot be read is left out, unless that would destroy the only copy of it.
    fn unread(&mut self, unread: Unread) -> Result {
        self.unread += 1;
        self.progress.error(&unread);
        match unread.source {
            _ if !self.args.replaces_input() => Ok(()),
            Some(source) => self.write(&format!("{}\n\n", source.trim())),
            None => {
                Err(Error::file(&self.args.file, "left as it was, so as not to lose that game"))
            }
        }
    }

    fn write(&mut self, text: &str) -> Result {
        match self.file.as_mut().zip(self.args.output_file()) {
            Some((file, path)) => {
                file.write_all(text.as_bytes()).map_err(|error| Error::file(path, error))
            }
            None => Ok(self.progress.aside(|| io::stdout().write_all(text.as_bytes()))?),
        }
    }

    /// With no game reviewed there is nothing to put in an old file's place.
    fn finish(mut self) -> Result {
        if self.reviewed + self.unread == 0 {
            return Err(Error::file(&self.args.file, "there are no games in it"));
        }
        if self.reviewed > 0 {
            if self.args.format() == Format::Html {
                self.write(html::TAIL)?;
            }
            if let Some((file, path)) = self.file.zip(self.args.output_file()) {
                file.commit().map_err(|error| Error::file(path, error))?;
            }
        }
        if self.unread > 0 { Err(Error::reported()) } else { Ok(()) }
    }
}
