//! A network playing itself on every thread.
//!
//! Games are numbered, and handed on in that order. A fresh player takes each lot of them, so the
//! seed decides them all, however many threads there are.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use fastrand::Rng;

use super::dice::scramble;
use super::games::PlayedGame;
use super::monitor::{Quota, QuotaMeter};
use super::player::NodePlayer;
use super::referee::{Conditions, MAX_FRUITLESS_STARTS, Referee};
use super::{LabError, Monitor, Result};
use crate::eval::Network;

/// A lot has as many games as fill the player's histories: this many, over the nodes of a search.
const LOT_NODES: u32 = 16_000;
const MAX_LOT: u32 = 64;

/// The settings of self-play.
pub(super) struct SelfPlay<'a> {
    /// Plays both sides.
    pub network: Arc<Network>,
    /// The soft limit on a search's nodes.
    pub nodes: u32,
    /// How many plies of each search's PV are played. Neighbouring positions teach much the same,
    /// so where searches are scarce it pays to make few in each game, and to play more games.
    pub stride: usize,
    pub conditions: Conditions<'a>,
    pub seed: u64,
}

impl SelfPlay<'_> {
    /// Hands games to `take`, which says how much each counts towards the quota.
    pub fn run(
        &self,
        quota: Quota,
        monitor: Monitor,
        take: impl FnMut(&PlayedGame) -> Result<u64> + Send,
    ) -> Result<()> {
        self.conditions.warn_if_lopsided(&self.network, monitor)?;
        let meter = QuotaMeter::begin("playing", quota, monitor);
        let queue = Mutex::new(GameQueue {
            meter,
            take,
            waiting: BTreeMap::new(),
            next: 0,
            count: 0,
            fruitless: 0,
            failed: false,
        });
        let queue = || queue.lock().unwrap_or_else(PoisonError::into_inner);
        let (lot, begun) =
            (u64::from((LOT_NODES / self.nodes).clamp(1, MAX_LOT)), AtomicU64::new(0));
        let play_lots = || loop {
            let mut player = [NodePlayer::new(&self.network, self.nodes)?];
            let first = begun.fetch_add(lot, Relaxed);
            for number in first..first + lot {
                if !queue().wants_more() {
                    return Ok(());
                }
                let game = self.play(number, &mut player);
                queue().deliver(number, game)?;
            }
        };
        rayon::broadcast(|_| play_lots().inspect_err(|_| queue().failed = true))
            .into_iter()
            .collect()
    }

    fn play(&self, number: u64, player: &mut [NodePlayer; 1]) -> Option<PlayedGame> {
        let Conditions { openings, variety, adjudication } = self.conditions;
        let mut dice = Rng::with_seed(scramble(self.seed.wrapping_add(number)));
        let play_out = dice.f32() < adjudication.played_out;
        let referee = Referee { adjudication, play_out, drop_lopsided: true, stride: self.stride };
        referee.play(openings.try_pick(variety, &mut dice)?, player)
    }
}

/// Puts finished games back in order.
struct GameQueue<Take> {
    meter: QuotaMeter,
    take: Take,
    /// By number; `None` for a start that was dropped.
    waiting: BTreeMap<u64, Option<PlayedGame>>,
    next: u64,
    count: u64,
    fruitless: u64,
    failed: bool,
}

impl<Take: FnMut(&PlayedGame) -> Result<u64>> GameQueue<Take> {
    fn wants_more(&self) -> bool {
        !self.failed && self.meter.left(self.count).is_some()
    }

    fn deliver(&mut self, number: u64, game: Option<PlayedGame>) -> Result<()> {
        self.waiting.insert(number, game);
        while self.wants_more()
            && let Some(game) = self.waiting.remove(&self.next)
        {
            let gained = game.as_ref().map_or(Ok(0), &mut self.take)?;
            (self.next, self.count) = (self.next + 1, self.count + gained);
            self.fruitless = if gained == 0 { self.fruitless + 1 } else { 0 };
            if self.fruitless > MAX_FRUITLESS_STARTS {
                return Err(LabError::NoStarts);
            }
        }
        Ok(())
    }
}
