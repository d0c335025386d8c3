//! Trying a node's moves: principal variation search (PVS).

use std::ops::ControlFlow::Continue;

use arrayvec::ArrayVec;

use super::state::{Node, NodeType, Request, Step, Tally, Trial};
use crate::board::{Board, Move, Threats};
use crate::cpu::Cpu;
use crate::search::depth::PLY;
use crate::search::job::SearchProgress;
use crate::search::ordering::{FromTo, Guide, MoveBuffer, MovePicker, PieceTo};
use crate::search::score::{INFINITE, Score};
use crate::search::thread::SearchThread;

impl<C: Cpu> SearchThread<'_, C> {
    #[inline(always)]
    pub(super) fn guide<'g>(&'g self, node: &'g Node, threats: &'g Threats) -> Guide<'g> {
        Guide {
            board: node.board,
            threats,
            histories: self.histories,
            recent: &node.recent,
            tune: &self.tune,
        }
    }

    /// Searches the moves until one reaches beta. Raises the node's alpha as it goes.
    #[inline(always)]
    pub(super) fn search_moves(&mut self, node: &mut Node) -> Step<Tally> {
        let mut tally = Tally {
            best_score: node.floor,
            best_move: Move::NONE,
            move_count: 0,
            failures: ArrayVec::new(),
            threats: node.board.threats(self.cpu),
        };
        let (mut buffer, mut next) = (MoveBuffer::new(), *node.board);
        let mut picker = MovePicker::new(&mut buffer, node.tt.mv);

        while let Some(mv) = picker.next(self.cpu, &self.guide(node, &tally.threats)) {
            if mv == node.excluded || (node.is_root && !self.begin_root_move(mv, &tally)) {
                continue;
            }
            self.tt.prefetch(node.board.likely_key_after(mv));
            tally.move_count += 1;
            let trial = self.trial(node, mv, &tally);
            if self.prune_move(node, &trial, &mut tally, &mut picker) {
                continue;
            }
            let depth = node.depth - 1 + self.extension(node, mv)?;

            let nodes_before = self.nodes;
            self.frame(0).move_count = trial.number;
            self.descend(node.board, mv, tally.threats.all, &mut next);
            let score = self.pvs(node, &trial, &next, depth, tally.best_score);
            self.ascend();
            self.unless_stopped()?;

            if node.is_root {
                self.end_root_move(node, &trial, score, self.nodes - nodes_before);
            }
            self.count_result(node, &mut tally, mv, score);
            if score >= node.beta {
                self.frame(0).cutoffs += 1;
                break;
            }
        }
        Continue(tally)
    }

    #[inline(always)]
    fn trial(&self, node: &Node, mv: Move, tally: &Tally) -> Trial {
        let (board, number) = (node.board, tally.move_count);
        let history = if mv.is_noisy() {
            self.histories.noisy(board, mv)
        } else {
            let from_to = FromTo::of(board, mv, tally.threats.all);
            self.histories.quiet(from_to, PieceTo::of(board, mv), &node.recent)
        };
        Trial { mv, number, history, base_lmr: self.base_lmr(node.depth, number) }
    }

    /// Later moves only have to be proved worse, which a reduced search with a null window does
    /// cheaply. One that surprises is searched again at full depth, and then with the full window.
    #[inline(always)]
    fn pvs(
        &mut self,
        node: &Node,
        trial: &Trial,
        child: &Board,
        mut depth: i32,
        best: Score,
    ) -> Score {
        let (alpha, first) = (node.alpha, trial.number == 1);
        let mut score = -INFINITE;
        if !first && node.depth >= 2 {
            let reduction = self.lmr(node, trial, child.in_check());
            let reduced = (depth - reduction / PLY).min(depth + 1).max(1);
            self.frame(-1).reduction = (depth - reduced) * PLY;
            score = -self.search(child, Request::probe(reduced, -alpha, NodeType::Cut));
            self.frame(-1).reduction = 0;
            if score > alpha {
                depth += i32::from(
                    score > best + self.tune.deeper_margin() + 2 * depth && reduced < depth,
                );
                depth -= i32::from(score < best + self.tune.shallower_margin() && !node.is_root);
                if reduced < depth {
                    score =
                        -self.search(child, Request::probe(depth, -alpha, node.kind.of_child()));
                    if score > alpha && !trial.mv.is_noisy() {
                        self.reward_late_move(node, depth);
                    }
                }
            }
        } else if !first || !node.is_pv() {
            score = -self.search(child, Request::probe(depth, -alpha, node.kind.of_child()));
        }
        if node.is_pv() && (first || score > alpha) {
            // The expected line does not drop into quiescence while the table knows more of it.
            let known_line = trial.mv == node.tt.mv && node.tt.depth > 1 && self.root.depth > 8;
            let depth = depth.max(i32::from(known_line));
            score = -self.search(child, Request::pv(depth, -node.beta, -alpha));
        }
        score
    }

    #[inline(always)]
    fn count_result(&mut self, node: &mut Node, tally: &mut Tally, mv: Move, score: Score) {
        tally.best_score = tally.best_score.max(score);
        if score <= node.alpha {
            // When the list is full, the move merely escapes its penalty.
            let _ = tally.failures.try_push(mv);
            return;
        }
        tally.best_move = mv;
        if node.is_pv() {
            self.extend_pv(mv);
        }
        if score < node.beta {
            node.alpha = score;
        }
    }

    /// Whether `mv` competes for the line being searched.
    #[inline(never)]
    fn begin_root_move(&mut self, mv: Move, tally: &Tally) -> bool {
        let open = self.root.find_open(mv).is_some();
        if open {
            let number = self.root.open.start + tally.move_count as usize + 1;
            (self.report)(SearchProgress::RootMove { depth: self.root.depth, mv, number });
        }
        open
    }

    #[inline(always)]
    fn end_root_move(&mut self, node: &Node, trial: &Trial, score: Score, nodes: u64) {
        let Some(index) = self.root.find_open(trial.mv) else { return };
        let reach = (self.root.depth, self.seldepth as u32);
        let root_move = &mut self.root.moves[index];
        root_move.nodes += nodes;
        if trial.number == 1 || score > node.alpha {
            root_move.record(score, node.alpha..node.beta, reach, &self.pv_table[1]);
        } else {
            root_move.score = -INFINITE;
        }
    }
}
