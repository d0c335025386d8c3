//! The record of the game.

use std::io;
use std::path::Path;
use std::time::Duration;

use shakmaty::{Chess, Color, Move};

use super::archive::Archive;
use super::clock;
use super::end::End;
use super::terms::{ENGINE_NAME, ID_TAG, Terms, elo_tag, engines_side};
use crate::formats::pgn::{GameResult, MoveNode, PgnGame};
use crate::formats::replace::Backup;
use crate::rules::Game;
use crate::rules::words::{excerpt, player_name};

/// The tag for the ply at which the clocks were set anew. The times before it count no more.
const CLOCK_TAG: &str = "TimeControlPly";

/// The record of a game in play, and the file that it is kept in.
pub struct Scoresheet {
    record: PgnGame,
    archive: Archive,
    /// Whether the game was in the file before this sitting.
    is_resumed: bool,
    /// Whether the last attempt to save failed.
    is_stale: bool,
}

impl Scoresheet {
    /// The record of a game that starts today, after any moves that `start` has.
    pub fn blank(start: &Game) -> PgnGame {
        let mut record = PgnGame::with_moves(start);
        record.set_tag("Event", "Casual game");
        record.set_tag("Date", jiff::ZonedDateTime::now().strftime("%Y.%m.%d").to_string());
        record.set_tag("Round", "-");
        record
    }

    /// Goes on with `record`. One of the engine's own games takes the place of its `source` text in
    /// `archive`; any other stays as it is there, and is continued as a new game.
    pub fn new(
        mut record: PgnGame,
        source: Option<String>,
        terms: Terms,
        mut archive: Archive,
    ) -> Self {
        let (player, engine) = (player_name(terms.player), player_name(!terms.player));
        let (plies, old_side) = (record.line.moves.len(), engines_side(&record));
        let has_new_clock = source.is_some() && Terms::of(&record).control != terms.control;
        let source = source.filter(|_| old_side.is_some());
        let is_resumed = source.map(|source| archive.adopt(source, record.to_string())).is_some();
        if has_new_clock {
            record.set_tag(CLOCK_TAG, plies.to_string());
        }
        if old_side == Some(terms.player) {
            record.tags.retain(|(name, _)| *name != elo_tag(terms.player) && name != player);
        }
        if record.tag(player).is_none_or(|name| name == "?") {
            record.set_tag(player, "Player");
        }
        record.set_tag(engine, format!("{ENGINE_NAME} {}", env!("CARGO_PKG_VERSION")));
        match terms.elo {
            Some(elo) => record.set_tag(&elo_tag(!terms.player), elo.to_string()),
            None => record.tags.retain(|(name, _)| *name != elo_tag(!terms.player)),
        }
        record.set_tag("TimeControl", terms.control.map_or("-".into(), |it| it.to_string()));
        record.set_tag("Termination", End::Unfinished.termination());
        if !is_resumed || record.tag(ID_TAG).is_none() {
            record.set_tag(ID_TAG, (0..6).map(|_| fastrand::lowercase()).collect::<String>());
        }
        Self { record, archive, is_resumed, is_stale: false }
    }

    /// What `--game` knows this game by.
    pub fn id(&self) -> &str {
        self.record.tag(ID_TAG).unwrap_or_default()
    }

    pub fn record(&self) -> &PgnGame {
        &self.record
    }

    pub fn path(&self) -> &Path {
        self.archive.path()
    }

    /// Whether it is a new game with neither a move nor a result, and so nothing to keep.
    pub fn is_empty(&self) -> bool {
        !self.is_resumed
            && self.record.line.moves.is_empty()
            && self.record.result == GameResult::Unknown
    }

    /// Whether the file lacks some of the game.
    pub fn is_stale(&self) -> bool {
        self.is_stale
    }

    /// The time that was left after each move, where it is recorded and still counts.
    pub(super) fn times(&self) -> impl Iterator<Item = Option<Duration>> {
        let moves = self.record.line.moves.iter();
        let times = moves.map(|node| node.comments.iter().find_map(|text| clock::in_comment(text)));
        times.enumerate().map(|(ply, time)| time.filter(|_| ply >= self.first_timed_ply()))
    }

    fn first_timed_ply(&self) -> usize {
        self.record.tag(CLOCK_TAG).and_then(|ply| ply.parse().ok()).unwrap_or(0)
    }

    /// Records `m`, played in `position`, with the time then left on the mover's clock.
    pub(super) fn add(&mut self, position: &Chess, m: Move, time_left: Option<Duration>) {
        let mut node = MoveNode::new(position, m);
        node.comments.extend(time_left.map(clock::comment));
        self.record.line.moves.push(node);
    }

    pub(super) fn undo(&mut self) {
        self.record.line.moves.pop();
        if self.record.line.moves.len() < self.first_timed_ply() {
            self.record.set_tag(CLOCK_TAG, self.record.line.moves.len().to_string());
        }
    }

    pub(super) fn add_illegal_move(&mut self, side: Color, text: &str) {
        self.remark(format!("{}{}.", offence_of(side), excerpt(text)));
    }

    /// How many illegal moves of `side` are recorded.
    pub(super) fn illegal_moves(&self, side: Color) -> usize {
        let line = &self.record.line;
        let comments = line.moves.iter().flat_map(|node| &node.comments).chain(&line.intro);
        comments.filter(|text| text.replace('\n', " ").starts_with(&offence_of(side))).count()
    }

    /// Saves the game so far. Of failures in a row only the first is returned, as the game goes on.
    pub(super) fn save(&mut self) -> io::Result<Option<Backup>> {
        if self.archive.is_stream() { Ok(None) } else { self.store() }
    }

    /// Records how the game ended, and saves it.
    pub(super) fn close(&mut self, end: End, position: &Chess) -> io::Result<Option<Backup>> {
        self.record.result = end.result(position);
        self.record.set_tag("Termination", end.termination());
        if self.record.result != GameResult::Unknown {
            self.remark(end.description(position));
        }
        self.store()
    }

    /// Adds a comment after the last move.
    fn remark(&mut self, text: String) {
        let line = &mut self.record.line;
        line.moves.last_mut().map_or(&mut line.intro, |node| &mut node.comments).push(text);
    }

    fn store(&mut self) -> io::Result<Option<Backup>> {
        let stored = self.archive.store((!self.is_empty()).then(|| self.record.to_string()));
        let was_stale = std::mem::replace(&mut self.is_stale, stored.is_err());
        if was_stale && self.is_stale { Ok(None) } else { stored }
    }
}

fn offence_of(side: Color) -> String {
    format!("Illegal move by {}: ", player_name(side))
}
