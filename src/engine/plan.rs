//! From the settings, a game and limits to one search.

use std::sync::Arc;
use std::time::{Duration, Instant};

use shakmaty::Position;

use super::Limits;
use super::root::Root;
use super::state::{Contents, Engine};
use super::strength::{Handicap, thinking_time};
use super::workers::Worker;
use crate::board;
use crate::rules::Game;
use crate::search::{Budget, Candidate, Control, GameClock, Job, Probing, TimeLimits};

/// All that the conductor needs, so that a search never looks back at its engine.
pub struct Plan {
    pub job: Job,
    pub root: Root,
    pub helpers: Vec<Worker>,
    pub handicap: Option<Handicap>,
    /// `MultiPV`. Under a handicap the job scores more lines than that.
    pub lines_shown: usize,
    /// `Human Pace`: the answer waits until the clock has run so long.
    pub pace: Duration,
    pub infinite: bool,
    pub ponder: bool,
    pub warnings: Vec<String>,
}

impl Engine {
    pub(super) fn plan(&mut self, game: &Game, limits: &Limits, start: Instant) -> Plan {
        let root = Root::new(game, *self.network.wdl());
        let mut warnings = Vec::new();
        let mut job = Job::new(root.board, Arc::clone(&self.network), Arc::clone(&self.table));
        job.earlier_keys.clone_from(&root.earlier_keys);
        job.tunables = self.tunables;
        let Limits { depth, nodes, mate, .. } = *limits;
        job.budget = Budget { depth, nodes, mate, ..Budget::default() };
        job.multipv = self.settings.multipv as usize;
        let lines_shown = job.multipv;
        restrict(&mut job.candidates, game, &limits.search_moves, &mut warnings);

        if !self.is_analysing(limits) {
            job.contempt = self.network.wdl().score(self.settings.contempt, &root.board);
        }
        if let Some(mv) = self.book_move(game, limits, &job.candidates, &mut warnings) {
            // The least of searches, because clients demand a score with every move.
            job.candidates = vec![Candidate { mv, rank: 0 }];
            job.budget.depth = Some(1);
        }
        let handicap = self.handicap(game, &mut job);
        if handicap.is_none() {
            job.probing = self.probing();
        }

        // A move on the clock or under a handicap cannot wait for a deep first iteration.
        job.resumed =
            self.contents == Contents::Loaded && limits.clock.is_none() && handicap.is_none();

        let alone = handicap.is_some() || job.budget.depth == Some(1);
        let helpers = if alone { Vec::new() } else { self.workers.helpers().to_vec() };
        job.control = Arc::new(Control::started_at(start, 1 + helpers.len(), limits.ponder));
        job.budget.time = self.time_limits(game, limits, &job.control);
        let hardness = handicap.as_ref().map(|handicap| handicap.hardness);
        let pace = hardness.map_or(Duration::ZERO, |hardness| self.pace(game, limits, hardness));
        let Limits { infinite, ponder, .. } = *limits;
        Plan { job, root, helpers, handicap, lines_shown, pace, infinite, ponder, warnings }
    }

    /// Cuts the job down to what a limited engine looks at. `None` at full strength.
    fn handicap(&mut self, game: &Game, job: &mut Job) -> Option<Handicap> {
        let (elo, effort) = self.settings.limit()?;
        let allowed: Vec<_> = job.candidates.iter().map(|candidate| candidate.mv).collect();
        let handicap = Handicap::new(game, &allowed, elo, effort, &mut self.rng);
        // Asked for a mate, it may not overlook the key move.
        let at_least = if job.budget.mate.is_some() { allowed.len() } else { job.multipv };
        job.candidates = handicap.moves(at_least).map(|mv| Candidate { mv, rank: 0 }).collect();
        job.budget.soft_nodes = Some(handicap.nodes);
        job.multipv = job.multipv.max(handicap.compared);
        Some(handicap)
    }

    fn pace(&mut self, game: &Game, limits: &Limits, hardness: f64) -> Duration {
        if !self.settings.human_pace || self.is_analysing(limits) {
            return Duration::ZERO;
        }
        let move_number = game.position().fullmoves().get();
        thinking_time(limits, self.overhead(), move_number, hardness, &mut self.rng)
    }

    fn overhead(&self) -> Duration {
        Duration::from_millis(self.settings.overhead_ms as u64)
    }

    fn is_analysing(&self, limits: &Limits) -> bool {
        limits.infinite || self.settings.analyse_mode
    }

    fn time_limits(&mut self, game: &Game, limits: &Limits, search: &Arc<Control>) -> TimeLimits {
        let overhead = self.overhead();
        let clock = limits.clock.map(|clock| GameClock {
            remaining: clock.remaining,
            increment: clock.increment,
            moves_to_go: clock.moves_to_go,
            move_number: game.position().fullmoves().get(),
            lag: self.lag.measure(game.plies(), clock, search, overhead),
        });
        TimeLimits::new(clock, limits.movetime, overhead)
    }

    fn probing(&self) -> Option<Probing> {
        let max_pieces = self.tablebase.max_pieces().min(self.settings.probe_limit as usize);
        (max_pieces > 0).then(|| Probing {
            tablebase: Arc::clone(&self.tablebase),
            max_pieces,
            min_depth: self.settings.probe_depth,
            fifty_move_rule: self.settings.fifty_move_rule,
        })
    }

    fn book_move(
        &mut self,
        game: &Game,
        limits: &Limits,
        candidates: &[Candidate],
        warnings: &mut Vec<String>,
    ) -> Option<board::Move> {
        let (position, settings) = (game.position(), &self.settings);
        let ply = 2 * i64::from(position.fullmoves().get() - 1) + position.turn().fold_wb(0, 1);
        let wants_search = self.is_analysing(limits)
            || limits.ponder
            || limits.mate.is_some()
            || settings.multipv > 1;
        if !settings.own_book || wants_search || ply >= settings.book_depth.into() {
            return None;
        }
        let allowed = |mv| candidates.iter().any(|c| c.mv == board::Move::from_shakmaty(mv));
        match self.book.as_ref()?.choose(game, allowed, &mut self.rng) {
            Ok(choice) => choice.map(board::Move::from_shakmaty),
            Err(error) => {
                warnings.push(error.to_string());
                self.book = None;
                None
            }
        }
    }
}

/// Applies `searchmoves`. If none of them is legal, every move stays: there must be an answer.
fn restrict(
    candidates: &mut Vec<Candidate>,
    game: &Game,
    wanted: &[String],
    warnings: &mut Vec<String>,
) {
    let (mut legal, mut first_error) = (Vec::new(), None);
    for text in wanted {
        match game.parse_uci(text) {
            Ok(mv) => legal.push(board::Move::from_shakmaty(mv)),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    warnings.extend(first_error.map(|error| format!("searchmoves: {error}")));
    if !legal.is_empty() {
        candidates.retain(|candidate| legal.contains(&candidate.mv));
    }
}
