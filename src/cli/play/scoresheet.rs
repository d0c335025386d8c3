//! The record of the game, and the file that it is kept in.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use shakmaty::{Chess, Color, Move};

use super::clock::{self, TimeControl};
use super::end::End;
use crate::cli::{Error, Result, terminal};
use crate::formats::pgn::{GameResult, MoveNode, PgnGame};
use crate::formats::replace as files;
use crate::rules::Game;
use crate::rules::words::player_name;

/// The whole file is rewritten after every move, so a game is not added to a large database.
const MAX_FILE_MIB: u64 = 16;

pub struct Scoresheet {
    record: PgnGame,
    path: PathBuf,
    /// Whether the player named the file.
    is_chosen: bool,
    /// This game as it stands in the file.
    saved: Option<String>,
    /// Whether the last attempt to save failed.
    is_stale: bool,
}

impl Scoresheet {
    /// Starts the record. A file that the player named is written at once, to find faults early.
    pub fn open(
        path: Option<PathBuf>,
        start: &Game,
        player: Color,
        elo: Option<u32>,
        control: Option<TimeControl>,
    ) -> Result<Self> {
        let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let date = date(seconds / 86_400);
        let mut record = PgnGame::new(start.clone());
        record.set_tag("Event", "Casual game");
        record.set_tag("Date", &date);
        record.set_tag("Round", "-");
        record.set_tag(player_name(player), "Player");
        record.set_tag(player_name(!player), concat!("Jadoube ", env!("CARGO_PKG_VERSION")));
        if let Some(elo) = elo {
            record.set_tag(&format!("{}Elo", player_name(!player)), elo.to_string());
        }
        record.set_tag("TimeControl", control.map_or("-".into(), |control| control.to_string()));
        record.set_tag("Termination", End::Unfinished.termination());

        let is_chosen = path.is_some();
        let path = path.unwrap_or_else(|| format!("jadoube-{}.pgn", date.replace('.', "-")).into());
        let mut sheet = Self { record, path, is_chosen, saved: None, is_stale: false };
        if is_chosen && !is_stream(&sheet.path) {
            sheet.write().map_err(|error| Error::file(&sheet.path, error))?;
        }
        Ok(sheet)
    }

    /// Records `m`, played in `position`, with the time then left on the mover's clock.
    pub fn add(&mut self, position: &Chess, m: Move, time_left: Option<Duration>) {
        let mut node = MoveNode::new(position, m);
        node.comments.extend(time_left.map(|time| format!("[%clk {}]", clock::in_full(time))));
        self.record.line.moves.push(node);
    }

    /// Adds a comment after the last move.
    pub fn remark(&mut self, text: String) {
        let line = &mut self.record.line;
        line.moves.last_mut().map_or(&mut line.intro, |node| &mut node.comments).push(text);
    }

    pub fn undo(&mut self) {
        self.record.line.moves.pop();
    }

    /// Saves the game so far. A failure is a warning: the game goes on, and is printed at its end.
    pub fn save(&mut self) {
        if !is_stream(&self.path) {
            self.write_or_warn();
        }
    }

    /// Records how the game ended, saves it, and returns what the player should see of that.
    pub fn close(&mut self, end: End, position: &Chess) -> String {
        self.record.result = end.result(position);
        self.record.set_tag("Termination", end.termination());
        if self.record.result != GameResult::Unknown {
            self.remark(end.description(position));
        } else if !self.is_chosen && self.saved.is_none() && self.record.line.moves.is_empty() {
            return String::new();
        }
        self.write_or_warn();
        let saved = format!("Saved in {}\n", self.path.display());
        match (self.is_stale, self.is_chosen) {
            (true, _) => format!("\n{}", self.record),
            (false, true) => saved,
            (false, false) => format!("\n{}{saved}", self.record),
        }
    }

    /// Whether a file that the player named lacks some of the game.
    pub fn has_failed(&self) -> bool {
        self.is_chosen && self.is_stale
    }

    fn write_or_warn(&mut self) {
        let written = self.write();
        if let (Err(error), false) = (&written, self.is_stale) {
            terminal::warn(format_args!(
                "cannot save the game in {}: {error}",
                self.path.display()
            ));
        }
        self.is_stale = written.is_err();
    }

    /// Replaces this game in the file, or adds it at the end. Other games stay as they are.
    fn write(&mut self) -> io::Result<()> {
        let mut contents = if is_stream(&self.path) { Vec::new() } else { read(&self.path)? };
        let text = self.record.to_string();
        let old = self.saved.as_ref().and_then(|old| {
            let start = contents.windows(old.len()).rposition(|part| part == old.as_bytes())?;
            Some(start..start + old.len())
        });
        let place = old.unwrap_or_else(|| {
            while !contents.is_empty() && !contents.ends_with(b"\n\n") {
                contents.push(b'\n');
            }
            contents.len()..contents.len()
        });
        contents.splice(place, text.bytes());
        files::replace(&self.path, &contents)?;
        self.saved = Some(text);
        Ok(())
    }
}

/// A device or a pipe cannot be rewritten, so it gets the game once, at the end.
fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|entry| !entry.is_file() && !entry.is_dir())
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let refuse = |why: &str| Err(io::Error::other(format!("{why}: choose another with --pgn")));
    if fs::metadata(path).is_ok_and(|entry| entry.len() > MAX_FILE_MIB << 20) {
        return refuse(&format!("a game is added only to a file of at most {MAX_FILE_MIB} MiB"));
    }
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        Ok(bytes) if bytes.contains(&0) => refuse("the file is binary or UTF-16, not plain text"),
        other => other,
    }
}

/// The date `days` after the start of 1970, as PGN writes it.
fn date(mut days: u64) -> String {
    let (mut year, mut month) = (1970_u64, 0);
    loop {
        let is_leap = year.is_multiple_of(if year.is_multiple_of(100) { 400 } else { 4 });
        let length = [31, 28 + u64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month];
        if days < length {
            return format!("{year}.{:02}.{:02}", month + 1, days + 1);
        }
        days -= length;
        (year, month) = if month == 11 { (year + 1, 0) } else { (year, month + 1) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_mind_leap_years() {
        let dates = [0, 11_016, 19_782, 47_541].map(date);
        assert_eq!(dates, ["1970.01.01", "2000.02.29", "2024.02.29", "2100.03.01"]);
    }

    #[test]
    fn games_that_share_a_file_keep_each_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games.pgn");
        fs::write(&path, b"1. d4 {R\xe9ti} *").unwrap();
        let game = Game::new();
        let open =
            |player| Scoresheet::open(Some(path.clone()), &game, player, None, None).unwrap();
        let mut sheets = [open(Color::White), open(Color::Black)];
        for (sheet, text) in sheets.iter_mut().zip(["e4", "c4"]) {
            sheet.add(game.position(), game.parse_move(text).unwrap(), None);
            sheet.save();
        }
        let [first, second] = sheets.map(|sheet| sheet.record.to_string().into_bytes());
        assert_eq!(
            fs::read(&path).unwrap(),
            [b"1. d4 {R\xe9ti} *\n\n".to_vec(), first, second].concat()
        );
    }
}
