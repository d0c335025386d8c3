//! One search, from its plan to its answer. The main thread starts the helpers, and alone reports.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use super::handle::Signal;
use super::report::{FIFTY_MOVES, Root};
use super::threads::Worker;
use super::{Event, Info, Line, Outcome};
use crate::levels::Handicap;
use crate::search::prover::Prover;
use crate::search::score::MATE;
use crate::search::{self, Bound, Control, Job, PvLine, SearchProgress, Searcher};
use crate::search::{TimeLimits, TranspositionTable};
use crate::tablebase::Tablebase;

/// Until a search has run this long, only whole iterations are worth telling of.
const DETAIL_AFTER: Duration = Duration::from_secs(3);
/// `go mate` goes to the prover up to this length. A longer mate is found sooner by the search.
const LONGEST_PROOF: u32 = 4;
/// Enough for that. A larger table would only cost the time of touching its pages.
const PROOF_TABLE_BYTES: usize = 1 << 20;
/// How deep the search looks for a move when there is no such mate, and no other limit.
const DEPTH_WITHOUT_MATE: u32 = 10;

/// All that a search needs beside its job, so that it never looks back at its engine.
pub struct MainThread {
    pub root: Root,
    pub control: Arc<Control>,
    pub table: Arc<TranspositionTable>,
    pub tablebase: Arc<Tablebase>,
    pub helpers: Vec<Worker>,
    pub handicap: Option<Handicap>,
    /// `Human Pace`: the answer waits until the clock has run so long.
    pub pace: Duration,
    /// Under a handicap the job scores more lines than this.
    pub multi_pv: usize,
    pub infinite: bool,
    pub ponder: bool,
    pub events: Sender<Event>,
    pub signals: Receiver<Signal>,
    /// The best lines so far.
    pub lines: Vec<PvLine>,
    pub prover_nodes: u64,
    pub warnings: Vec<String>,
}

impl MainThread {
    pub fn run(mut self, job: Job, searcher: &mut Searcher) {
        std::mem::take(&mut self.warnings).into_iter().for_each(|warning| self.warn(warning));
        // Even a panic must leave a move to play.
        let any_move = job.candidates.first().map(|candidate| candidate.mv);
        if any_move.is_some() {
            let searched = guarded(searcher, |searcher| self.search(job, searcher));
            self.control.stop();
            searched.unwrap_or_else(|panic| self.warn(panic));
        }
        self.choose_as_a_person();
        self.pass_on_tablebase_warnings();
        let mut info = self.info(&self.lines);
        if info.lines.is_empty() {
            info.lines.push(self.root.bare_line(any_move));
        }
        self.hold_answer(&info);
        let Line { pv, .. } = &info.lines[0];
        let (best, ponder, warnings) = (pv.first().copied(), pv.get(1).copied(), self.warnings);
        // Here and below, the caller may have lost interest.
        let _ = self.events.send(Event::Done(Outcome { best, ponder, info, warnings }));
    }

    fn search(&mut self, mut job: Job, searcher: &mut Searcher) {
        if !job.resumed {
            job.table.advance_age();
        }
        self.rank_by_tablebase(&mut job);
        if let Some(mate) = self.prove_mate(&mut job) {
            return self.lines.push(mate);
        }

        searcher.share_corrections(&mut job);
        let job = Arc::new(job);
        let (sender, answers) = crossbeam_channel::unbounded();
        for (thread, helper) in (1..).zip(&self.helpers) {
            let (job, sender) = (Arc::clone(&job), sender.clone());
            helper.give(move |searcher| {
                let _ = sender.send(guarded(searcher, |it| it.run(&job, thread, &mut |_| {})));
            });
        }
        drop(sender);
        let own = guarded(searcher, |it| it.run(&job, 0, &mut |news| self.report(news)));
        self.control.stop();

        let all = std::iter::once(own).chain(answers);
        let results: Vec<_> = all.filter_map(|it| it.map_err(|bug| self.warn(bug)).ok()).collect();
        if !results.is_empty() {
            self.lines.clone_from(&search::vote(&job, &results).lines);
        }
    }

    /// Lets the tablebases order the candidates, if they know the position.
    fn rank_by_tablebase(&mut self, job: &mut Job) {
        let Root { board, earlier_keys, .. } = &self.root;
        // A guess at the fifty-move limit can throw a win away, so only a proof or a clock stops.
        let one_will_do =
            job.multipv == 1 && job.candidates.len() == search::Candidate::all(board).len();
        let goes_on = |has_proof| !(has_proof && one_will_do || is_half_time(job));
        let probing = job.probing.as_ref().filter(|it| board.occupied().count() <= it.max_pieces);
        let Some(ranking) = probing.and_then(|it| {
            it.tablebase.rank_root(board, earlier_keys, it.fifty_move_rule, &goes_on)
        }) else {
            return;
        };
        self.root.ranked = ranking.moves;
        for candidate in &mut job.candidates {
            candidate.rank = self.root.ranking_of(candidate.mv).map_or(i32::MIN, |it| it.rank);
        }
        // The ranking alone now makes progress, and equal scores in the tree would hide the mate.
        job.probing.take_if(|_| ranking.has_dtz);
    }

    /// The mate that the job asks for, if it is short and proved. Otherwise the job is left with
    /// the limits for a normal search.
    fn prove_mate(&mut self, job: &mut Job) -> Option<PvLine> {
        let (budget, board) = (job.budget, &self.root.board);
        let moves = budget.mate.filter(|&moves| moves <= LONGEST_PROOF)?;
        let moves = budget.depth.map_or(moves, |depth| moves.min(depth.div_ceil(2))) as u8;
        let must_stop = |nodes| is_half_time(job) || budget.nodes.is_some_and(|it| nodes >= it / 2);
        let candidates: Vec<_> = job.candidates.iter().map(|candidate| candidate.mv).collect();
        let pv = Prover::new(PROOF_TABLE_BYTES, &must_stop).ok().and_then(|mut prover| {
            let found = prover.first_mate(board, &candidates, moves);
            self.prover_nodes = prover.nodes();
            found.ok()?
        });

        job.budget.nodes = budget.nodes.map(|most| most.saturating_sub(self.prover_nodes));
        if !self.infinite && budget.nodes.is_none() && budget.time == TimeLimits::default() {
            job.budget.depth.get_or_insert(DEPTH_WITHOUT_MATE);
        }
        // The prover ignores the move counter and earlier positions, but a game does not.
        let pv = pv.filter(|pv| self.root.playable(pv).len() == pv.len())?;
        let (depth, score) = (pv.len() as u32, MATE - pv.len() as i32);
        let line = PvLine { depth, seldepth: depth, score, bound: Bound::Exact, pv };
        (board.halfmove_clock() + depth <= FIFTY_MOVES).then_some(line)
    }

    fn report(&mut self, progress: SearchProgress) {
        let detailed = || self.control.elapsed() >= DETAIL_AFTER;
        let event = match progress {
            SearchProgress::Iteration(lines) => {
                self.lines = lines.to_vec();
                self.pass_on_tablebase_warnings();
                Event::Info(self.info(lines))
            }
            SearchProgress::Surprise(line) if detailed() => {
                Event::Info(self.info(std::slice::from_ref(line)))
            }
            SearchProgress::RootMove { depth, mv, number } if detailed() => {
                Event::Trying { depth, mv: self.root.show_move(mv), number }
            }
            _ => return,
        };
        // Under a handicap the lines would show moves that are not going to be played.
        if self.handicap.is_none() {
            let _ = self.events.send(event);
        }
    }

    /// Under a handicap, puts first the line that such a player would choose.
    fn choose_as_a_person(&mut self) {
        let Some(handicap) = self.handicap.as_ref().filter(|_| !self.lines.is_empty()) else {
            return;
        };
        let chosen = handicap.choose(&self.lines);
        self.lines[..=chosen].rotate_right(1);
        self.lines.truncate(self.multi_pv);
    }

    /// `infinite` waits for a stop, `ponder` for that or a ponder hit, and the pace for its time.
    fn hold_answer(&self, info: &Info) {
        if self.infinite || self.ponder {
            let _ = self.events.send(Event::Info(info.clone()));
            let release = self.signals.iter().find(|it| !self.infinite || *it == Signal::Stop);
            if release != Some(Signal::PonderHit) {
                return;
            }
        }
        let spent = self.control.time_on_clock().unwrap_or(self.pace);
        let end = Instant::now() + self.pace.saturating_sub(spent);
        while self.signals.recv_deadline(end) == Ok(Signal::PonderHit) {}
    }

    fn info(&self, lines: &[PvLine]) -> Info {
        Info {
            lines: lines.iter().map(|line| self.root.show_line(line)).collect(),
            nodes: self.control.nodes() + self.prover_nodes,
            time: self.control.elapsed(),
            hashfull: self.table.hashfull(),
            tbhits: self.control.tablebase_hits() + self.root.ranked.len() as u64,
        }
    }

    fn pass_on_tablebase_warnings(&mut self) {
        self.tablebase.take_warnings().into_iter().for_each(|warning| self.warn(warning));
    }

    fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            let _ = self.events.send(Event::Warning(warning.clone()));
            self.warnings.push(warning);
        }
    }
}

/// Whether work that comes before the search must end, so as to leave it half of the time.
fn is_half_time(job: &Job) -> bool {
    let time = job.budget.time.soft.into_iter().chain(job.budget.time.hard).min();
    let spent = job.control.time_on_clock();
    job.control.is_stopped() || spent.zip(time).is_some_and(|(spent, time)| spent >= time / 2)
}

/// Runs `work`. A panic becomes a warning, and the searcher, which it left midway, is replaced.
fn guarded<T>(searcher: &mut Searcher, work: impl FnOnce(&mut Searcher) -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(|| work(searcher))).map_err(|panic| {
        *searcher = Searcher::new();
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown cause");
        format!("a search thread failed, which is a bug in Jadoube: {cause}")
    })
}
