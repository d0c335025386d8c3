//! Trying a node's moves: principal variation search (PVS).

use std::mem::MaybeUninit;
use std::ops::ControlFlow::Continue;

use arrayvec::ArrayVec;

use super::state::{Node, NodeType, Request, Step, Tally, Trial};
use crate::board::{Board, Move};
use crate::cpu::Cpu;
use crate::search::depth::PLY;
use crate::search::job::SearchProgress;
use crate::search::ordering::{Guide, MoveBuffer, MovePicker};
use crate::search::score::{INFINITE, Score};
use crate::search::thread::{FRAMES, HistorySlot, SearchThread};

impl<C: Cpu> SearchThread<'_, C> {
    #[inline(always)]
    pub(super) fn guide<'g>(&'g self, node: &'g Node) -> Guide<'g> {
        Guide {
            board: node.board,
            threats: &node.threats,
            histories: self.histories,
            recent: &node.recent,
            tune: &self.tune,
            killer: self.frames[self.ply % FRAMES].killer,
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
            raises: 0,
        };
        let mut buffer = MoveBuffer::new();
        let mut place = MaybeUninit::uninit();
        let mut picker = MovePicker::new(&mut buffer, node.tt.mv);

        while let Some(mv) = picker.next(self.cpu, &self.guide(node)) {
            if mv == node.excluded || (node.is_root && !self.begin_root_move(mv, &tally)) {
                continue;
            }
            self.tt.prefetch(node.board.likely_tt_key_after(mv));
            tally.move_count += 1;
            let trial = self.trial(node, mv, &tally);
            if self.prune_move(node, &trial, &mut tally, &mut picker) {
                continue;
            }
            let depth = node.depth - 1 + self.extension(node, &trial)?;

            let nodes_before = self.nodes;
            self.frame(0).move_count = trial.number;
            let next = self.descend(node.board, mv, node.threats.all, &mut place);
            let score = self.pvs(node, &trial, &tally, next, depth);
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
        Trial { mv, number: tally.move_count, history: self.history(node, mv) }
    }

    #[inline(always)]
    pub(super) fn history(&self, node: &Node, mv: Move) -> i32 {
        match HistorySlot::of(node.board, mv, node.threats.all) {
            HistorySlot::Quiet(from_to, piece_to) => {
                self.histories.quiet(from_to, piece_to, &node.recent)
            }
            HistorySlot::Noisy(capture) => self.histories.capture(capture),
            HistorySlot::None => 0,
        }
    }

    /// Later moves only have to be proved worse, which a null window does cheaply. At a PV node,
    /// one that turns out better is searched again with the full window.
    #[inline(always)]
    fn pvs(
        &mut self,
        node: &Node,
        trial: &Trial,
        tally: &Tally,
        child: &Board,
        mut depth: i32,
    ) -> Score {
        let (alpha, first) = (node.alpha, trial.number == 1);
        let mut score = -INFINITE;
        if !first && node.depth >= 2 {
            score = self.search_late_move(node, trial, tally, child, &mut depth);
        } else if !first || !node.is_pv() {
            // Reducing forced replies too would leave an attack no depth to finish in.
            let reducible = depth > 0 && !node.board.in_check() && !node.desperado;
            let reduction =
                if reducible { self.first_move_reduction(node, trial, tally, child) } else { 0 };
            score = -self
                .search(child, Request::probe(depth - reduction, -alpha, node.kind.of_child()));
        }
        if node.is_pv() && (first || score > alpha) {
            // The expected line does not drop into quiescence while the TT knows more of it.
            let deep = node.tt.depth > 1 && self.root.depth > 8;
            let known_line = trial.mv == node.tt.mv && (deep || node.proven);
            score =
                -self.search(child, Request::pv(depth.max(known_line.into()), -node.beta, -alpha));
        }
        score
    }

    /// Searches with LMR. A move that beats alpha all the same is searched again at `depth`, which
    /// its score may first change by a ply.
    #[inline(always)]
    fn search_late_move(
        &mut self,
        node: &Node,
        trial: &Trial,
        tally: &Tally,
        child: &Board,
        depth: &mut i32,
    ) -> Score {
        let most = match (child.in_check(), node.desperado) {
            (false, _) => i32::MAX,
            (true, false) => self.tune.reduction_check_max(),
            (true, true) => 0,
        };
        let reduction = self.lmr(node, trial, tally, child).min(most);
        let reduced = (*depth - reduction / PLY).min(*depth + 1).max(1);
        self.frame(-1).reduction = (*depth - reduced) * PLY;
        let score = -self.search(child, Request::probe(reduced, -node.alpha, NodeType::Cut));
        self.frame(-1).reduction = 0;
        if score <= node.alpha {
            return score;
        }
        let lead = score - tally.best_score;
        *depth += i32::from(lead > self.tune.deeper_margin() + 2 * *depth && reduced < *depth);
        *depth -= i32::from(lead < self.tune.shallower_margin() && !node.is_root);
        if reduced >= *depth {
            return score;
        }
        let score = -self.search(child, Request::probe(*depth, -node.alpha, node.kind.of_child()));
        if score > node.alpha {
            self.reward_late_move(node, *depth);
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
            tally.raises += 1;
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
            self.root.best_move_changes += i32::from(trial.number > 1);
        } else {
            root_move.score = -INFINITE;
        }
    }
}
