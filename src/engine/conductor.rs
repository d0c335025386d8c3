//! The first worker's part in a search: it starts the helpers, reports, and gives the answer.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use super::handle::Link;
use super::plan::Plan;
use super::root::Root;
use super::strength::Handicap;
use super::workers::Worker;
use super::{Event, Info, Line, Outcome, mate};
use crate::search::{
    self, Control, Job, SearchProgress, SearchResult, Searcher, TranspositionTable,
};
use crate::tablebase::Tablebase;

/// Until a search has run this long, only whole iterations are worth telling of.
const DETAIL_AFTER: Duration = Duration::from_secs(3);

pub struct Conductor {
    root: Root,
    link: Link,
    control: Arc<Control>,
    table: Arc<TranspositionTable>,
    tablebase: Option<Arc<Tablebase>>,
    /// The best lines so far. There always is one, so that a panic still leaves a move to play.
    lines: Vec<Line>,
    infinite: bool,
    prover_nodes: u64,
    warnings: Vec<String>,
}

impl Conductor {
    /// Runs a search from its plan to its answer.
    pub fn conduct(plan: Plan, link: Link, searcher: &mut Searcher) {
        let Plan { job, root, helpers, handicap, lines_shown, pace, infinite, ponder, warnings } =
            plan;
        let mut this = Self {
            control: Arc::clone(&job.control),
            table: Arc::clone(&job.table),
            tablebase: job.probing.as_ref().map(|probing| Arc::clone(&probing.tablebase)),
            lines: vec![root.bare_line(job.candidates.first().map(|candidate| candidate.mv))],
            root,
            link,
            infinite,
            prover_nodes: 0,
            warnings: Vec::new(),
        };
        warnings.into_iter().for_each(|warning| this.warn(warning));

        let quiet = handicap.is_some();
        if !job.candidates.is_empty() {
            let thought = guarded(searcher, |searcher| this.think(job, &helpers, quiet, searcher));
            this.control.stop();
            thought.unwrap_or_else(|panic| this.warn(panic));
        }
        if let Some(handicap) = handicap {
            this.misjudge(&handicap, lines_shown);
        }
        this.pass_on_tablebase_warnings();
        let info = this.info(this.lines.clone());
        let held = infinite || ponder;
        if held {
            this.link.send(Event::Info(info.clone()));
        }
        if !held || this.link.hold(infinite) {
            this.link.linger(pace.saturating_sub(this.control.time_on_clock().unwrap_or(pace)));
        }
        let pv = &this.lines[0].pv;
        let (best, ponder) = (pv.first().copied(), pv.get(1).copied());
        this.link.send(Event::Done(Outcome { best, ponder, info, warnings: this.warnings }));
    }

    fn think(&mut self, mut job: Job, helpers: &[Worker], quiet: bool, searcher: &mut Searcher) {
        if !job.resumed {
            job.table.advance_age();
        }
        self.root.rank(&mut job);
        let (mate, nodes) = mate::prove(&mut job, &self.root, self.infinite);
        self.prover_nodes = nodes;
        if let Some(mate) = mate {
            return self.keep(&[mate]);
        }

        searcher.share_corrections(&mut job);
        let job = Arc::new(job);
        let (sender, answers) = crossbeam_channel::unbounded();
        for (thread, helper) in (1..).zip(helpers) {
            let (job, sender) = (Arc::clone(&job), sender.clone());
            helper.give(move |searcher| {
                let _ = sender.send(guarded(searcher, |s| s.run(&job, thread, &mut |_| {})));
            });
        }
        drop(sender);
        let own = guarded(searcher, |s| s.run(&job, 0, &mut |news| self.report(news, quiet)));
        self.control.stop();

        let all = std::iter::once(own).chain(answers);
        let results: Vec<SearchResult> =
            all.filter_map(|v| v.map_err(|panic| self.warn(panic)).ok()).collect();
        if !results.is_empty() {
            self.keep(&search::vote(&job, &results).lines);
        }
    }

    fn keep(&mut self, lines: &[search::PvLine]) {
        self.lines = lines.iter().map(|line| self.root.show_line(line)).collect();
    }

    /// Under a handicap it is `quiet`: the lines would show moves that are not going to be played.
    fn report(&mut self, progress: SearchProgress, quiet: bool) {
        let detailed = || self.control.elapsed() >= DETAIL_AFTER;
        let event = match progress {
            SearchProgress::Iteration(lines) => {
                self.keep(lines);
                self.pass_on_tablebase_warnings();
                Event::Info(self.info(self.lines.clone()))
            }
            SearchProgress::Surprise(line) if detailed() => {
                Event::Info(self.info(vec![self.root.show_line(line)]))
            }
            SearchProgress::RootMove { depth, mv, number } if detailed() => {
                Event::Trying { depth, mv: self.root.show_move(mv), number }
            }
            _ => return,
        };
        if !quiet {
            self.link.send(event);
        }
    }

    fn misjudge(&mut self, handicap: &Handicap, lines_shown: usize) {
        let chosen = handicap.choose(&self.lines);
        self.lines[..=chosen].rotate_right(1);
        self.lines.truncate(lines_shown);
    }

    fn info(&self, lines: Vec<Line>) -> Info {
        Info {
            lines,
            nodes: self.control.nodes() + self.prover_nodes,
            time: self.control.elapsed(),
            hashfull: self.table.hashfull(),
            tbhits: self.control.tablebase_hits() + self.root.ranked.len() as u64,
        }
    }

    fn pass_on_tablebase_warnings(&mut self) {
        let warnings = self.tablebase.as_ref().map(|tablebase| tablebase.take_warnings());
        warnings.into_iter().flatten().for_each(|warning| self.warn(warning));
    }

    fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.link.send(Event::Warning(warning.clone()));
            self.warnings.push(warning);
        }
    }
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

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;
    use crate::engine::{Engine, Limits, Search};
    use crate::rules::Game;

    #[test]
    fn a_panic_in_any_thread_still_gives_a_legal_move() {
        let (mut engine, game, limits) =
            (Engine::new().unwrap(), Game::new(), Limits::new().depth(4));
        engine.set_option("Threads", "2").unwrap();
        // A thread panics when it finds no counters of its own.
        for counters in [0, 1] {
            let mut plan = engine.plan(&game, &limits, Instant::now());
            plan.job.control = Arc::new(Control::new(counters));
            let (search, link) = Search::new(Arc::clone(&plan.job.control));
            engine.workers.first().give(|searcher| Conductor::conduct(plan, link, searcher));

            let Some(Event::Done(outcome)) = search.last() else { panic!("no answer") };
            assert!(game.legal_moves().contains(&outcome.best.unwrap().to_string()));
            assert!(outcome.warnings[0].contains("bug"));
        }
        let afterwards = engine.search(&game, &limits);
        assert_eq!((afterwards.info.lines[0].depth, afterwards.warnings), (4, vec![]));
    }
}
