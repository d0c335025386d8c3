//! The file that a review goes to. It may be the very file that the games come from, and other
//! programs may write to it meanwhile, so it is replaced only when that loses nothing.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use same_file::Handle;

use super::stream::{Assignment, is_standard};
use crate::formats::pgn::PgnReader;
use crate::formats::replace::Replacement;
use crate::formats::text::doubtful_encoding;

/// Why the old file is left alone.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Spared {
    #[error("the output would replace the games")]
    NotPgn,
    #[error("the text between its games, or what --encoding cannot read, would be lost")]
    OtherText,
    #[error("a game that is too large to copy would be lost")]
    LargeGame,
    #[error("it changed during the review")]
    Changed,
    #[error("some of the input could not be read")]
    Incomplete,
    #[error("the review was interrupted")]
    Interrupted,
}

/// The new contents of a file.
pub struct ReviewFile {
    path: PathBuf,
    draft: Replacement,
    old: Option<Stamp>,
    /// Whether one of the inputs is this file.
    is_input: bool,
    /// Whether one of the inputs is a pipe, which may be fed from this file.
    has_pipe: bool,
    is_pgn: bool,
    /// Whether the user has named the encoding.
    has_encoding: bool,
    /// What the output lacks of the input that is being read.
    dropped: Option<Spared>,
    spared: Option<Spared>,
}

/// A file's size and time of change.
type Stamp = (u64, Option<SystemTime>);

fn stamp(path: &Path) -> Option<Stamp> {
    let about = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some((about.len(), about.modified().ok()))
}

/// The plain file behind a path, or for `-` behind a standard stream.
fn handle(path: &Path, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    // Merely opening a FIFO would block.
    let handle = if is_standard(path) {
        standard()
    } else {
        stamp(path).map(|_| Handle::from_path(path))?
    };
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|about| about.is_file()))
}

/// Whether `output`, or for `-` standard output, is one of the input files under any name.
pub fn is_input(output: &Path, assignment: &Assignment) -> bool {
    let mut inputs = assignment.files.iter().filter_map(|path| handle(path, Handle::stdin));
    handle(output, Handle::stdout).is_some_and(|output| inputs.any(|input| input == output))
}

impl ReviewFile {
    /// Starts the file. It refuses at once what is sure to be refused at the end.
    pub fn create(path: &Path, assignment: &Assignment, is_pgn: bool) -> io::Result<Self> {
        let (old, is_input) = (stamp(path), is_input(path, assignment));
        if is_input {
            let reader = PgnReader::with_encoding(File::open(path)?, assignment.encoding);
            let mut reader = reader.map_err(io::Error::other)?;
            reader.by_ref().for_each(drop);
            if reader.has_skipped_text() {
                let refusal = format!("{}: give -o another name", Spared::OtherText);
                return Err(io::Error::other(refusal));
            }
        }
        let has_pipe = assignment.files.iter().any(|path| handle(path, Handle::stdin).is_none());
        let (draft, path) = (Replacement::create(path)?, path.to_owned());
        let has_encoding = assignment.encoding.is_some();
        Ok(Self {
            path,
            draft,
            old,
            is_input,
            has_pipe,
            is_pgn,
            has_encoding,
            dropped: None,
            spared: None,
        })
    }

    /// Copies the text of a game that could not be read, if this may be its only home.
    pub fn keep_unread(&mut self, source: Option<&str>) -> io::Result<()> {
        match source {
            Some(source)
                if self.is_pgn && (self.is_input || self.has_pipe && self.old.is_some()) =>
            {
                return writeln!(self.draft, "{}\n", source.trim());
            }
            Some(_) => {}
            None => self.dropped = Some(Spared::LargeGame),
        }
        Ok(())
    }

    /// Takes note of an input that has been read. A pipe that gave exactly as many bytes as the
    /// old file has is taken to be that file.
    pub fn end_of_input(&mut self, bytes: u64, has_other_text: bool) {
        let dropped = self.dropped.take().or(has_other_text.then_some(Spared::OtherText));
        let dropped = if self.is_pgn { dropped } else { Some(Spared::NotPgn) };
        let is_old_size = self.old.is_some_and(|(size, _)| size == bytes && size > 0);
        if let Some(reason) = dropped.filter(|_| is_old_size && (self.is_input || self.has_pipe)) {
            self.spare(reason);
        }
    }

    /// Has the old file left alone, if there is one. An interrupted review never passes for a
    /// whole one.
    pub fn spare(&mut self, reason: Spared) {
        if self.old.is_some() || matches!(reason, Spared::Interrupted) {
            self.spared = Some(reason);
        }
    }

    /// A wrong guess at the old file's encoding would garble it for good. So if it is about to be
    /// rewritten by a guess, this copies it, and gives the guess and the copy's name.
    pub fn keep_original(&self) -> io::Result<Option<(&'static str, PathBuf)>> {
        let is_rewritten =
            self.old.is_some() && self.spared.is_none() && (self.is_input || self.has_pipe);
        if self.has_encoding || !is_rewritten {
            return Ok(None);
        }
        let Some(guess) = File::open(&self.path).ok().and_then(doubtful_encoding) else {
            return Ok(None);
        };
        let mut copy = Replacement::create(&self.path)?;
        io::copy(&mut File::open(&self.path)?, &mut copy)?;
        Ok(Some((guess, copy.commit_beside("original")?)))
    }

    /// Puts the file in place, or else beside the old one, and then says why and where.
    pub fn commit(self) -> io::Result<Option<(Spared, PathBuf)>> {
        let changed = (stamp(&self.path) != self.old).then_some(Spared::Changed);
        let Some(reason) = self.spared.or(changed) else {
            return self.draft.commit().map(|()| None);
        };
        let is_partial = matches!(reason, Spared::Incomplete | Spared::Interrupted);
        let path = self.draft.commit_beside(if is_partial { "partial" } else { "reviewed" })?;
        Ok(Some((reason, path)))
    }
}

impl Write for ReviewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}
