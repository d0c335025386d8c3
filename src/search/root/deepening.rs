//! Iterative deepening, aspiration windows, and the choice to stop.

use super::time::Confidence;
use crate::cpu::Cpu;
use crate::search::depth::MAX_DEPTH;
use crate::search::job::{PvLine, SearchProgress, SearchResult};
use crate::search::node::Request;
use crate::search::score::{self, Bound, INFINITE, MATE};
use crate::search::thread::SearchThread;

/// Shallower scores swing too much for a narrow window to pay.
const ASPIRATION_DEPTH: u32 = 4;
/// Enough for a forced move to get a fair score and a reply to ponder on.
const FORCED_MOVE_DEPTH: u32 = 6;
/// How far past a mate to look for a shorter one, when the clock is running.
const PLIES_PAST_MATE: i32 = 12;

impl<C: Cpu> SearchThread<'_, C> {
    /// Searches one ply deeper at a time. Each iteration leaves the move order for the next.
    pub fn deepen(&mut self) -> SearchResult {
        let job = self.job;
        self.evaluator.reset(self.cpu, &job.board);
        let line_count = job.multipv.max(1).min(self.root.moves.len());
        let last_depth = job.budget.depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH));
        let (mut lines, mut confidence) = (Vec::new(), Confidence::default());
        if job.resumed
            && line_count == 1
            && let Some(line) = self.resume(last_depth)
        {
            lines.push(line);
            (self.report)(SearchProgress::Iteration(&lines));
        }

        while line_count > 0 && self.root.depth < last_depth {
            self.root.depth += 1;
            if !self.iterate(line_count) {
                self.salvage(&mut lines);
                break;
            }
            lines =
                self.root.moves[..line_count].iter().map(|root_move| root_move.line()).collect();
            self.mark_iteration();
            self.poll();
            (self.report)(SearchProgress::Iteration(&lines));
            if self.stopped
                || (self.thread == 0 && self.has_seen_enough(&lines[0], &mut confidence))
            {
                break;
            }
        }
        job.control.publish(self.thread, self.nodes, self.tablebase_hits);
        if self.thread == 0 {
            job.control.stop();
        }
        SearchResult { lines }
    }

    /// Finds each line in turn, among the moves that earlier lines left. Says if it finished.
    fn iterate(&mut self, line_count: usize) -> bool {
        for line in 0..line_count {
            self.seldepth = 0;
            self.root.open_line(line);
            self.aspirate();
            if self.stopped {
                return false;
            }
            self.root.sort(0..line + 1);
        }
        true
    }

    /// Searches in a narrow window round the expected score, and widens it until the score fits.
    fn aspirate(&mut self) {
        let (job, line) = (self.job, self.root.open.start);
        let (mut alpha, mut beta, mut margin) =
            (-INFINITE, INFINITE, self.tune.aspiration_window());
        if let Some(expected) =
            self.root.moves[line].average.filter(|_| self.root.depth >= ASPIRATION_DEPTH)
        {
            // Large scores move in large steps. Threads differ, so that they spread out.
            margin += expected * expected / 16_384 + self.thread as i32 % 8;
            (alpha, beta) = ((expected - margin).max(-INFINITE), (expected + margin).min(INFINITE));
        }
        let mut fail_highs = 0;
        loop {
            let depth = (self.root.depth as i32 - fail_highs).max(1);
            let score = self.search(&job.board, Request::pv(depth, alpha, beta));
            self.root.sort(self.root.open.clone());
            if self.stopped || (alpha < score && score < beta) {
                return;
            }
            if score <= alpha {
                (alpha, beta) = ((score - margin).max(-INFINITE), (alpha + beta + 1) / 2);
                fail_highs = 0;
            } else {
                beta = (score + margin).min(INFINITE);
                // A move that keeps failing high is good already: confirm it more cheaply.
                fail_highs = if score::is_decisive(score) { 0 } else { (fail_highs + 1).min(3) };
            }
            margin = (margin + 1 + margin * self.tune.aspiration_growth_percent() / 100)
                .min(2 * INFINITE);
            if job.multipv <= 1 {
                (self.report)(SearchProgress::Surprise(&self.root.moves[line].line()));
            }
        }
    }

    /// Keeps what an unfinished iteration has proved, and makes sure that there is a move.
    fn salvage(&mut self, lines: &mut Vec<PvLine>) {
        let best = self.root.moves[0].line();
        // A loss is no proof yet, as a move that was not reached may avoid it.
        let sound = best.bound.is_lower() && !score::is_loss(best.score);
        let keeps_win =
            lines.first().is_none_or(|old| !score::is_win(old.score) || best.score >= old.score);
        if sound && keeps_win && lines.len() <= 1 {
            *lines = vec![best];
        } else if lines.is_empty() {
            let score = self.raw_evaluation(&self.job.board);
            lines.push(PvLine {
                depth: 0,
                seldepth: 0,
                score,
                bound: Bound::Exact,
                pv: vec![best.pv[0]],
            });
        }
    }

    fn has_seen_enough(&self, best: &PvLine, confidence: &mut Confidence) -> bool {
        let budget = &self.job.budget;
        let mate_found = |wanted| {
            score::moves_to_mate(best.score)
                .is_some_and(|moves| moves > 0 && moves as u32 <= wanted)
        };
        if budget.mate.is_some_and(mate_found)
            || budget.soft_nodes.is_some_and(|nodes| self.nodes >= nodes)
        {
            return true;
        }
        let Some(soft) = budget.time.soft else { return false };
        let node_share = self.root.moves[0].nodes as f64 / self.nodes.max(1) as f64;
        let factor = confidence.update(&self.tune, best.pv[0], best.score, node_share);
        let forced = self.root.moves.len() == 1 && best.depth >= FORCED_MOVE_DEPTH;
        let mate_settled = best.depth as i32 >= MATE - best.score.abs() + PLIES_PAST_MATE;
        let time_up = |spent| forced || mate_settled || spent >= soft.mul_f64(factor);
        self.job.control.time_on_clock().is_some_and(time_up)
    }
}
