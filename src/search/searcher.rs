//! What a thread keeps from one search to the next.

use std::sync::Arc;

use super::correction::Corrections;
use super::depth::MAX_PLY;
use super::job::{Job, SearchProgress, SearchResult};
use super::ordering::Histories;
use super::repetition::Trail;
use super::root::RootMoves;
use super::score::Score;
use super::thread::{Frame, POLL_INTERVAL, Pv, SearchThread};
use crate::cpu::dispatch;
use crate::cpu::memory::HugeSlice;
use crate::eval::{Evaluator, Network};

/// One thread's memory. It needs a stack of [`STACK_BYTES`](super::STACK_BYTES).
pub struct Searcher {
    histories: HugeSlice<Histories>,
    corrections: Arc<Corrections>,
    /// The score of the last search.
    last_score: Option<Score>,
    pv_table: Vec<Pv>,
    evaluator: Option<Evaluator>,
}

impl Default for Searcher {
    fn default() -> Self {
        Self::new()
    }
}

impl Searcher {
    /// A searcher that has learned nothing.
    pub fn new() -> Self {
        Self {
            histories: HugeSlice::small(1),
            corrections: bytemuck::zeroed_box::<Corrections>().into(),
            last_score: None,
            pv_table: vec![Pv::new(); MAX_PLY + 1],
            evaluator: None,
        }
    }

    /// Forgets what earlier searches taught it.
    pub fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.histories);
        self.clear_corrections();
    }

    /// Forgets only where the network was wrong, which does not carry over to another game.
    pub fn clear_corrections(&mut self) {
        self.corrections.clear();
        self.last_score = None;
    }

    /// Lets every thread that runs `job` use this searcher's corrections.
    pub fn share_corrections(&self, job: &mut Job) {
        job.corrections = Some(Arc::clone(&self.corrections));
    }

    /// Allocates what a search with `network` needs, unless that has been done.
    pub fn prepare(&mut self, network: &Arc<Network>) {
        if !self.evaluator.as_ref().is_some_and(|it| Arc::ptr_eq(it.network(), network)) {
            self.evaluator = None;
            self.evaluator = Some(Evaluator::new(Arc::clone(network)));
        }
    }

    /// Searches until the job's budget is spent or it is stopped. Thread 0 stops the others
    /// when it ends.
    pub fn run(
        &mut self,
        job: &Job,
        thread: usize,
        report: &mut dyn FnMut(SearchProgress),
    ) -> SearchResult {
        self.prepare(&job.network);
        let evaluator = self.evaluator.as_mut().expect("it has just been prepared");
        dispatch!(job.level, cpu => SearchThread {
            cpu,
            job,
            tt: &job.table,
            tune: job.tunables,
            thread,
            report,
            histories: &mut self.histories[0],
            corrections: job.corrections.as_ref().unwrap_or(&self.corrections),
            pv_table: &mut self.pv_table,
            evaluator,
            trail: Trail::new(&job.earlier_keys, &job.board),
            frames: [Frame::BLANK; _],
            root: RootMoves::new(job),
            optimism: 0,
            assured: 0,
            ply: 0,
            seldepth: 0,
            null_move_from: 0,
            nodes: 0,
            tablebase_hits: 0,
            next_poll: POLL_INTERVAL,
            stopped: false,
        }
        .deepen(&mut self.last_score))
    }
}
