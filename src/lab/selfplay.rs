//! A network playing itself on every thread.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use indicatif::ProgressBar;

use super::games::GameWriter;
use super::player::NodePlayer;
use super::referee::Referee;
use super::{OpeningSet, Result};
use crate::eval::Network;

/// So that the network also sees how won games are finished.
const PLAYED_OUT_ONE_IN: u32 = 10;

/// The settings of self-play.
pub struct SelfPlay<'a> {
    /// Plays both sides.
    pub network: Arc<Network>,
    /// The soft limit on a search's nodes.
    pub nodes: u32,
    /// How many plies of each search's best line are played. Neighbouring positions teach much the
    /// same, so it pays to search few in each game, and to play more games.
    pub stride: usize,
    /// Where games start.
    pub openings: &'a OpeningSet,
}

impl SelfPlay<'_> {
    /// Adds games of at least so many `positions` to `folder`, one file for each thread.
    pub fn run(&self, folder: &Path, positions: u64, bar: &ProgressBar) -> Result<()> {
        let played = AtomicU64::new(0);
        let play = |_: rayon::BroadcastContext| {
            let mut players = [NodePlayer::new(&self.network, self.nodes)?];
            let mut writer = GameWriter::create(folder, self.network.checksum(), self.nodes)?;
            let mut dice = fastrand::Rng::new();
            while played.load(Relaxed) < positions {
                let adjudicate = dice.u32(..PLAYED_OUT_ONE_IN) > 0;
                let referee = Referee { adjudicate, reject_lopsided: true, stride: self.stride };
                if let Some(game) = referee.play(self.openings.pick(&mut dice), &mut players) {
                    writer.write(&game)?;
                    played.fetch_add(game.scored_positions(), Relaxed);
                    bar.inc(game.scored_positions());
                }
            }
            Ok(())
        };
        if positions == 0 { Ok(()) } else { rayon::broadcast(play).into_iter().collect() }
    }
}
