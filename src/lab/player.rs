//! A search inside the process, at so many nodes a move.

use std::sync::Arc;

use super::{LabError, Result};
use crate::board::Board;
use crate::eval::Network;
use crate::search::{Budget, Candidate, Control, Job, PvLine, Searcher, TranspositionTable};

/// The hard limit on a move's nodes, as a multiple of the soft one.
const HARD_NODES: u64 = 40;

pub(super) struct NodePlayer {
    searcher: Searcher,
    job: Job,
}

impl NodePlayer {
    /// A player that starts no iteration after `nodes` nodes.
    pub fn new(network: &Arc<Network>, nodes: u32) -> Result<Self> {
        // A small TT stays in the cache.
        let table = TranspositionTable::new((nodes as usize / 2000).min(64));
        let table = Arc::new(table.map_err(|error| LabError::Resources(error.to_string()))?);
        let nodes = u64::from(nodes);
        let budget = Budget {
            soft_nodes: Some(nodes),
            nodes: Some(nodes * HARD_NODES),
            ..Budget::default()
        };
        let job = Job { budget, ..Job::new(Board::startpos(), Arc::clone(network), table) };
        Ok(Self { searcher: Searcher::new(), job })
    }

    /// A player that stops after `nodes` nodes, wherever it is.
    #[cfg(feature = "tune")]
    pub fn exact(network: &Arc<Network>, nodes: u32) -> Result<Self> {
        let mut player = Self::new(network, nodes)?;
        player.job.budget = Budget { nodes: Some(nodes.into()), ..Budget::default() };
        Ok(player)
    }

    #[cfg(feature = "tune")]
    pub fn set_tunables(&mut self, tunables: crate::search::Tunables) {
        self.job.tunables = tunables;
    }

    /// Keeps the move histories, as a short game would hardly have time to fill them.
    pub fn new_game(&mut self) {
        self.searcher.clear_corrections();
        self.job.table.clear(0, 1);
    }

    /// The PV and the nodes that it took, if there is a legal move.
    pub fn think(&mut self, board: &Board, earlier_keys: &[u64]) -> Option<(PvLine, u64)> {
        let job = &mut self.job;
        (job.board, job.candidates, job.control) =
            (*board, Candidate::all(board), Arc::new(Control::new(1)));
        earlier_keys.clone_into(&mut job.earlier_keys);
        job.table.advance_age();
        let line = self.searcher.run(job, 0, &mut |_| {}).lines.pop()?;
        Some((line, job.control.nodes()))
    }
}
