//! Going on from a search that was saved with its TT.

use crate::board::{Board, Move};
use crate::cpu::{Cpu, SCALAR};
use crate::search::job::PvLine;
use crate::search::score::{Bound, INFINITE, is_decisive};
use crate::search::thread::SearchThread;
use crate::search::tt::TtEntry;

impl<C: Cpu> SearchThread<'_, C> {
    /// Notes in the root's entry that this iteration is done, even if it ended at a lower depth.
    pub fn mark_iteration(&self) {
        let key = self.job.board.tt_key();
        if let Some(known) = self.tt.probe(key).filter(|known| known.bound == Bound::Exact) {
            self.tt.store(key, TtEntry { depth: self.root.depth as i32, ..known });
        }
    }

    /// Takes over the last iteration that the table remembers, and gives its line. Running the
    /// earlier ones again would only overwrite what it found.
    pub fn resume(&mut self, last_depth: u32) -> Option<PvLine> {
        let job = self.job;
        let known = self.tt.probe(job.board.tt_key()).filter(|known| known.depth > 1)?;
        self.root.open_line(0);
        let index = self.root.find_open(known.mv).filter(|_| !is_decisive(known.score))?;

        // The table knows neither this game's earlier positions nor its exact halfmove clock.
        let (pv, boards): (Vec<_>, Vec<_>) = self.stored_line().take(known.depth as usize).unzip();
        let may_draw = |board: &Board| {
            job.earlier_keys.contains(&board.key()) || board.halfmove_clock() >= 100
        };
        let finished = known.bound == Bound::Exact && !boards.iter().any(may_draw);
        let depth = last_depth.min(known.depth as u32) - u32::from(!finished);

        self.root.depth = depth;
        self.root.moves[..=index].rotate_right(1);
        let best = &mut self.root.moves[0];
        best.record(known.score, -INFINITE..INFINITE, (depth, depth), pv.get(1..)?);
        Some(best.line())
    }

    /// The table's moves from the root on, each with the position that it leads to.
    fn stored_line(&self) -> impl Iterator<Item = (Move, Board)> {
        let next = |&(_, board): &(Move, Board)| {
            let mv = self.tt.probe(board.tt_key())?.mv;
            (mv.is_some() && board.is_legal(SCALAR, mv)).then(|| (mv, board.play(SCALAR, mv)))
        };
        std::iter::successors(Some((Move::NONE, self.job.board)), next).skip(1)
    }
}
