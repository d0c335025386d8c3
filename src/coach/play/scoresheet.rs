//! The record of the game.

use std::io;
use std::path::Path;
use std::time::Duration;

use shakmaty::{Chess, Color, Move};

use super::archive::Archive;
use super::clock;
use super::end::End;
use super::terms::{ENGINE_NAME, Terms, elo_tag, engines_side};
use crate::formats::pgn::{GameResult, MoveNode, PgnGame};
use crate::rules::Game;
use crate::rules::words::{excerpt, player_name};

/// The record of a game in play, and the file that it is kept in.
pub struct Scoresheet {
    record: PgnGame,
    archive: Archive,
    /// Whether the recorded times were played under the present time control.
    has_same_clock: bool,
    /// Whether the last attempt to save failed.
    is_stale: bool,
}

impl Scoresheet {
    /// The record of a game that starts today from `start`.
    pub fn blank(start: Game) -> PgnGame {
        let mut record = PgnGame::new(start);
        record.set_tag("Event", "Casual game");
        record.set_tag("Date", jiff::ZonedDateTime::now().strftime("%Y.%m.%d").to_string());
        record.set_tag("Round", "-");
        record
    }

    /// Goes on with `record`. One of the engine's own games keeps its place in `archive`; any other
    /// stays as it is there, and is continued as a copy.
    pub fn new(mut record: PgnGame, terms: Terms, mut archive: Archive) -> Self {
        let (player, engine) = (player_name(terms.player), player_name(!terms.player));
        let has_same_clock = Terms::of(&record).control == terms.control;
        if let Some(old_side) = engines_side(&record) {
            archive.adopt(record.to_string());
            record
                .tags
                .retain(|(name, _)| *name != elo_tag(old_side) && name != player_name(old_side));
        }
        if record.tag(player).is_none_or(|name| name == "?") {
            record.set_tag(player, "Player");
        }
        record.set_tag(engine, format!("{ENGINE_NAME} {}", env!("CARGO_PKG_VERSION")));
        record.tags.retain(|(name, _)| *name != elo_tag(!terms.player));
        record.tags.extend(terms.elo.map(|elo| (elo_tag(!terms.player), elo.to_string())));
        record.set_tag("TimeControl", terms.control.map_or("-".into(), |it| it.to_string()));
        record.set_tag("Termination", End::Unfinished.termination());
        Self { record, archive, has_same_clock, is_stale: false }
    }

    pub fn record(&self) -> &PgnGame {
        &self.record
    }

    pub fn path(&self) -> &Path {
        self.archive.path()
    }

    /// Whether there is neither a move nor a result, and so nothing to keep.
    pub fn is_empty(&self) -> bool {
        self.record.line.moves.is_empty() && self.record.result == GameResult::Unknown
    }

    /// Whether the file lacks some of the game.
    pub fn is_stale(&self) -> bool {
        self.is_stale
    }

    /// The time that was left after each move, where it is recorded and still counts.
    pub(super) fn times(&self) -> impl Iterator<Item = Option<Duration>> {
        let moves = self.record.line.moves.iter();
        let times = moves.map(|node| node.comments.iter().find_map(|text| clock::in_comment(text)));
        times.map(|time| time.filter(|_| self.has_same_clock))
    }

    /// Records `m`, played in `position`, with the time then left on the mover's clock.
    pub(super) fn add(&mut self, position: &Chess, m: Move, time_left: Option<Duration>) {
        let mut node = MoveNode::new(position, m);
        node.comments.extend(time_left.map(clock::comment));
        self.record.line.moves.push(node);
    }

    pub(super) fn undo(&mut self) {
        self.record.line.moves.pop();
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
    pub(super) fn save(&mut self) -> io::Result<()> {
        if self.archive.is_stream() { Ok(()) } else { self.store() }
    }

    /// Records how the game ended, and saves it.
    pub(super) fn close(&mut self, end: End, position: &Chess) -> io::Result<()> {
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

    fn store(&mut self) -> io::Result<()> {
        let stored = self.archive.store((!self.is_empty()).then(|| self.record.to_string()));
        let was_stale = std::mem::replace(&mut self.is_stale, stored.is_err());
        if was_stale { Ok(()) } else { stored }
    }
}

fn offence_of(side: Color) -> String {
    format!("Illegal move by {}: ", player_name(side))
}
