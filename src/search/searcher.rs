//! What a thread keeps from one search to the next.

use std::sync::Arc;

use super::correction::Corrections;
use super::depth::MAX_PLY;
use super::job::{Job, SearchProgress, SearchResult};
use super::ordering::Histories;
use super::repetition::Trail;
use super::root::RootMoves;
use super::thread::{Frame, POLL_INTERVAL, Pv, SearchThread};
use crate::cpu::dispatch;
use crate::cpu::memory::HugeSlice;
use crate::eval::Evaluator;

/// One thread's memory. It needs a stack of [`STACK_BYTES`](super::STACK_BYTES).
pub struct Searcher {
    experience: HugeSlice<(Histories, Corrections)>,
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
            experience: HugeSlice::small(1),
            pv_table: vec![Pv::new(); MAX_PLY + 1],
            evaluator: None,
        }
    }

    /// Forgets what earlier searches taught it.
    pub fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.experience);
    }

    /// Forgets only where the network was wrong, which does not carry over to another game.
    pub fn clear_corrections(&mut self) {
        bytemuck::write_zeroes(&mut self.experience[0].1);
    }

    /// Searches until the job's budget is spent or it is stopped. Thread 0 decides when that is,
    /// and stops the others.
    pub fn run(
        &mut self,
        job: &Job,
        thread: usize,
        report: &mut dyn FnMut(SearchProgress),
    ) -> SearchResult {
        self.evaluator.take_if(|evaluator| !Arc::ptr_eq(evaluator.network(), &job.network));
        let evaluator =
            self.evaluator.get_or_insert_with(|| Evaluator::new(Arc::clone(&job.network)));
        let (histories, corrections) = &mut self.experience[0];
        dispatch!(job.level, cpu => SearchThread {
            cpu,
            job,
            tt: &job.table,
            tune: job.tunables,
            thread,
            report,
            histories,
            corrections,
            pv_table: &mut self.pv_table,
            evaluator,
            trail: Trail::new(&job.earlier_keys, &job.board),
            frames: [Frame::BLANK; _],
            root: RootMoves::new(job),
            ply: 0,
            seldepth: 0,
            null_move_from: 0,
            nodes: 0,
            tablebase_hits: 0,
            next_poll: POLL_INTERVAL,
            stopped: false,
        }
        .deepen())
    }
}
