//! Starting a search: from the options, a game and limits to a job for the threads.

use std::sync::Arc;
use std::time::{Duration, Instant};

use shakmaty::Position;

use super::handle::SearchControl;
use super::main_thread::MainThread;
use super::report::Root;
use super::{Clock, Engine, Event, Limits, Outcome, Search, TableState};
use crate::board::{self, Repetitions};
use crate::cpu::SCALAR;
use crate::formats::polyglot::BookError;
use crate::levels::{Handicap, TimeLeft, thinking_time};
use crate::rules::Game;
use crate::search::{Budget, Candidate, Control, GameClock, Job, Probing, TimeLimits};

impl Engine {
    /// Searches the game's position and waits for the answer. As nothing can stop it meanwhile,
    /// give it a limit; `infinite` and `ponder` are ignored.
    pub fn search(&mut self, game: &Game, limits: &Limits) -> Outcome {
        let limits = Limits { infinite: false, ponder: false, ..limits.clone() };
        let Some(Event::Done(outcome)) = self.start(game, &limits).last() else {
            unreachable!("every search ends with its answer")
        };
        outcome
    }

    /// Starts to search the game's position, and returns at once.
    pub fn start(&mut self, game: &Game, limits: &Limits) -> Search {
        self.start_at(game, limits, Instant::now())
    }

    /// As [`Self::start`], for a search whose clock began to run at `start`.
    pub(crate) fn start_at(&mut self, game: &Game, limits: &Limits, start: Instant) -> Search {
        // No need to wait for an earlier search: the main thread takes its tasks in order.
        self.running.iter().for_each(SearchControl::stop);
        let (main, job, search) = self.plan(game, limits, start);
        (self.running, self.table_state) = (Some(search.control.clone()), TableState::Searched);
        self.threads.workers[0].give(move |searcher| main.run(job, searcher));
        search
    }

    /// The bare search on the caller's thread, for the lab's many tiny ones: the best line as it
    /// is shown, all lines as they were found, and the handicap that would choose among them.
    #[cfg(feature = "lab")]
    pub(crate) fn search_with(
        &mut self,
        searcher: &mut crate::search::Searcher,
        game: &Game,
        limits: &Limits,
    ) -> (super::Line, Vec<crate::search::PvLine>, Option<Handicap>) {
        // Dropping the handle would stop the search.
        let (MainThread { root, handicap, .. }, job, _handle) =
            self.plan(game, limits, Instant::now());
        job.table.advance_age();
        let lines = searcher.run(&job, 0, &mut |_| {}).lines;
        (lines.first().map_or(root.bare_line(None), |it| root.show_line(it)), lines, handicap)
    }

    pub(super) fn plan(
        &mut self,
        game: &Game,
        limits: &Limits,
        start: Instant,
    ) -> (MainThread, Job, Search) {
        let root = Root::new(game, *self.network.wdl());
        let Limits { depth, nodes, mate, infinite, ponder, .. } = *limits;
        let multi_pv = self.options.multi_pv as usize;
        let mut job = Job {
            earlier_keys: root.earlier_keys.clone(),
            budget: Budget { depth, nodes, mate, ..Budget::default() },
            multipv: multi_pv,
            tunables: self.options.tunables,
            ..Job::new(root.board, Arc::clone(&self.network), Arc::clone(&self.table))
        };
        let mut warnings = Vec::from_iter(restrict(&mut job.candidates, game, limits));

        let is_playing = !infinite && !self.options.analyse_mode;
        if is_playing {
            job.contempt = self.network.wdl().score(self.options.contempt, &root.board);
        }
        if is_playing && !ponder && mate.is_none() && multi_pv == 1 {
            warnings.extend(self.use_book(game, &mut job).err().map(|error| error.to_string()));
        }
        let handicap =
            self.options.limit().map(|elo| Handicap::new(game, &mut job, elo, &mut self.rng));
        if handicap.is_none() {
            self.use_tables(limits, &mut job);
        }

        let alone = handicap.is_some() || job.budget.depth == Some(1);
        let helpers = if alone { Vec::new() } else { self.threads.workers[1..].to_vec() };
        let control = Arc::new(Control::started_at(start, 1 + helpers.len(), ponder));
        job.control = Arc::clone(&control);
        let hardness = handicap.as_ref().filter(|_| is_playing).map(|it| it.hardness);
        let pace = self.allot_time(game, limits, hardness, &mut job);

        let (events, received) = crossbeam_channel::unbounded();
        let (signal, signals) = crossbeam_channel::unbounded();
        let search = Search { events: received, control: SearchControl(control.clone(), signal) };
        let main = MainThread {
            root,
            control,
            helpers,
            handicap,
            pace,
            multi_pv,
            infinite,
            ponder,
            events,
            signals,
            table: Arc::clone(&self.table),
            tablebase: Arc::clone(&self.tablebase),
            lines: Vec::new(),
            prover_nodes: 0,
            warnings,
        };
        (main, job, search)
    }

    /// Leaves only the book's move, if it has one. A book that fails is closed.
    fn use_book(&mut self, game: &Game, job: &mut Job) -> Result<(), BookError> {
        let position = game.position();
        let ply = 2 * i64::from(position.fullmoves().get() - 1) + position.turn().fold_wb(0, 1);
        let wanted = self.options.own_book && ply < self.options.book_depth.into();
        let Some(book) = self.book.take_if(|_| wanted) else { return Ok(()) };
        // A book knows nothing of the game's past, and would walk into a draw.
        let repetitions = Repetitions::new(&job.board, &job.earlier_keys);
        let allowed = |mv| {
            let mv = board::Move::from_shakmaty(mv);
            let after = job.board.play(SCALAR, mv);
            let draws = repetitions.is_third(&after) || repetitions.offers_third(&after);
            !draws && job.candidates.iter().any(|candidate| candidate.mv == mv)
        };
        if let Some(mv) = book.choose(game, allowed, &mut self.rng)? {
            job.candidates = vec![Candidate { mv: board::Move::from_shakmaty(mv), rank: 0 }];
            // The least of searches, because clients demand a score with every move.
            job.budget.depth = Some(1);
        }
        self.book = Some(book);
        Ok(())
    }

    /// Lets the job probe the tablebases, and go on from a saved hash table.
    fn use_tables(&self, limits: &Limits, job: &mut Job) {
        let max_pieces = self.tablebase.max_pieces().min(self.options.probe_limit as usize);
        job.probing = (max_pieces > 0).then(|| Probing {
            tablebase: Arc::clone(&self.tablebase),
            max_pieces,
            min_depth: self.options.probe_depth,
            fifty_move_rule: self.options.fifty_move_rule,
        });
        // A move on the clock cannot wait for a deep first iteration.
        if let (TableState::Loaded { old_keys }, None) = (self.table_state, limits.clock) {
            if old_keys {
                self.table.rekey(&job.board);
            }
            job.resumed = true;
        }
    }

    /// Gives the job its time, and returns how long `Human Pace` holds a choice of that `hardness`.
    fn allot_time(
        &mut self,
        game: &Game,
        limits: &Limits,
        hardness: Option<f64>,
        job: &mut Job,
    ) -> Duration {
        let overhead = Duration::from_millis(self.options.move_overhead_ms as u64);
        let move_number = game.position().fullmoves().get();
        let clock = limits.clock.map(|clock @ Clock { remaining, increment, moves_to_go }| {
            let lag = self.lag.measure(game.plies(), clock, &job.control, overhead);
            GameClock { remaining, increment, moves_to_go, move_number, lag }
        });
        job.budget.time = TimeLimits::new(&job.tunables, clock, limits.movetime, overhead);
        hardness.filter(|_| self.options.human_pace).map_or(Duration::ZERO, |hardness| {
            let clock = clock.map(|GameClock { remaining, increment, moves_to_go, .. }| TimeLeft {
                remaining,
                increment,
                moves_to_go,
            });
            thinking_time(clock, limits.movetime, overhead, move_number, hardness, &mut self.rng)
        })
    }
}

/// Keeps the moves that the limits name, and warns of the first that is illegal. If none is legal,
/// every move stays: there must be an answer.
fn restrict(candidates: &mut Vec<Candidate>, game: &Game, limits: &Limits) -> Option<String> {
    let spelled = limits.search_moves.iter().map(|text| game.parse_uci(text));
    let named = spelled.chain(limits.root_moves.iter().map(|mv| mv.legal_in(game)));
    let mut error = None;
    let legal = named.filter_map(|mv| mv.map_err(|it| _ = error.get_or_insert(it)).ok());
    let legal: Vec<_> = legal.map(board::Move::from_shakmaty).collect();
    candidates.retain(|candidate| legal.is_empty() || legal.contains(&candidate.mv));
    error.map(|error| format!("searchmoves: {error}"))
}
