//! The orders that search.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::grammar::RecipeOrder;
use super::workbench::Workbench;
use crate::board::{Board, perft};
use crate::cpu::{Level, SCALAR};
use crate::eval::{Evaluator, WdlModel};
use crate::lab::duel::{Duel, elo};
use crate::lab::folder::{Totals, list};
use crate::lab::games::{GameWriter, PlayedGame};
use crate::lab::monitor::Quota;
use crate::lab::openings::{PLIES_FROM_START, Variety};
use crate::lab::player::NodePlayer;
use crate::lab::referee::{Adjudication, Conditions};
use crate::lab::samples::samples_of;
use crate::lab::selfplay::SelfPlay;
use crate::lab::{LabError, OpeningSet, Result, wdl_fit};
use crate::search::score::mated_at;

const PERFT_DEPTH: u32 = 3;

impl Workbench<'_> {
    pub(super) fn adjudicate(&mut self, order: &RecipeOrder) -> Result<String> {
        let [lopsided, win, draw] =
            ["lopsided", "win", "draw"].map(|name| order.number(name) as i32);
        let [win_plies, draw_plies, draw_from, clock] =
            ["win-plies", "draw-plies", "draw-from", "clock"]
                .map(|name| order.number(name) as usize);
        let played_out = order.number("played-out") as f32;
        self.adjudication = Adjudication {
            lopsided,
            win,
            win_plies,
            draw,
            draw_plies,
            draw_from,
            clock,
            played_out,
        };
        Ok(String::new())
    }

    pub(super) fn play(&mut self, order: &RecipeOrder) -> Result<String> {
        let (lambda, seed) = (order.number("lambda") as f32, order.seed_after(self.samples.len()));
        let report = self.self_play(order, "samples", seed, |this, game| {
            let samples = samples_of(game, lambda);
            this.add_samples(&samples).map(|()| samples.len() as u64)
        })?;
        Ok(format!("play: {report}, {} samples", self.samples.len()))
    }

    pub(super) fn record(&mut self, folder: &Path, order: &RecipeOrder) -> Result<String> {
        fs::create_dir_all(folder).map_err(LabError::at(folder))?;
        let (seed, nodes) = (order.seed_after(list(folder, "games")?.len()), order.number("nodes"));
        let mut writer = GameWriter::create(folder, self.network().checksum(), nodes as u32)?;
        let write =
            |_: &mut Self, game: &PlayedGame| writer.write(game).map(|()| game.scored_positions());
        Ok(format!("record: {}", self.self_play(order, "positions", seed, write)?))
    }

    pub(super) fn fit_wdl(&mut self, order: &RecipeOrder) -> Result<String> {
        let mut games = Vec::new();
        self.self_play(order, "games", order.seed(), |_, game| {
            games.push(game.clone());
            Ok(1)
        })?;
        self.weights.wdl = wdl_fit::fit(&games)?;
        let WdlModel { half_won: [bare, full], spread: [bare_spread, spread] } = self.weights.wdl;
        Ok(format!(
            "fit-wdl: half of the games are won at {full} (spread {spread}) with all material, at \
             {bare} (spread {bare_spread}) with none"
        ))
    }

    /// Hands games to `take`, which says how much each counts towards the setting named `amount`.
    fn self_play(
        &mut self,
        order: &RecipeOrder,
        amount: &str,
        seed: u64,
        mut take: impl FnMut(&mut Self, &PlayedGame) -> Result<u64> + Send,
    ) -> Result<String> {
        let (openings, before, began) = (Arc::clone(&self.openings), self.played, Instant::now());
        let self_play = SelfPlay {
            network: self.network(),
            nodes: order.number("nodes") as u32,
            stride: order.setting("stride").map_or(1, |plies| plies as usize),
            conditions: conditions(order, &openings, self.adjudication),
            seed,
        };
        let quota = match order.setting(amount) {
            Some(count) => Quota::Count(count as u64),
            None => Quota::Seconds(order.number("seconds")),
        };
        self_play.run(quota, self.monitor, |game| {
            self.played = self.played + Totals::of(game);
            take(self, game)
        })?;
        let (Totals { games, positions, nodes }, seconds) =
            (self.played, began.elapsed().as_secs_f64());
        self.play_seconds += seconds;
        let new_nodes = (nodes - before.nodes) as f64;
        Ok(format!(
            "{:.1} million nodes a second, {:.0} a search; in all {games} games, {positions} \
             searches, {nodes} nodes",
            new_nodes / seconds / 1e6,
            new_nodes / (positions - before.positions).max(1) as f64,
        ))
    }

    pub(super) fn play_match(&self, order: &RecipeOrder) -> Result<String> {
        let (first, second, began) = (&order.words[0], &order.words[1], Instant::now());
        let nodes = order.number("nodes");
        let second_nodes = order.setting("second-nodes").unwrap_or(nodes);
        let contestants = [
            (Self::contestant(first)?, nodes as u32),
            (Self::contestant(second)?, second_nodes as u32),
        ];
        let conditions = conditions(order, &self.openings, self.adjudication);
        let duel = Duel { contestants, conditions, seed: order.seed() };
        let pairs = duel.run(order.number("games") as u64, self.monitor)?;
        let ((elo, margin), games) = (elo(&pairs), 2 * pairs.len());
        let (first, second, seconds) =
            (first.display(), second.display(), began.elapsed().as_secs_f64());
        Ok(format!(
            "match: {first} against {second}: {elo:+.0} +/- {margin:.0} Elo in {games} games; {seconds:.1} s"
        ))
    }

    pub(super) fn probe(&self, order: &RecipeOrder) -> Result<String> {
        let network = self.network();
        let mut player = NodePlayer::new(&network, order.number("nodes") as u32)?;
        let mut evaluator = Evaluator::new(network);
        let probe = |board: &Board| {
            evaluator.reset(SCALAR, board);
            let leaves = perft(Level::current(), board, PERFT_DEPTH);
            let eval = evaluator.evaluate(SCALAR, board);
            let (score, best) = match player.think(board, &[]) {
                Some((line, _)) => (line.score, line.pv[0].to_uci(true)),
                None => (if board.in_check() { mated_at(0) } else { 0 }, "0000".into()),
            };
            format!("probe: leaves {leaves} eval {eval} score {score} move {best}")
        };
        Ok(Vec::from_iter(self.openings.positions().iter().map(probe)).join("\n"))
    }
}

fn conditions<'a>(
    order: &RecipeOrder,
    openings: &'a OpeningSet,
    adjudication: Adjudication,
) -> Conditions<'a> {
    // Games from the usual start need random plies, or they would all be the same.
    let unset = if openings.is_from_file() { 0 } else { PLIES_FROM_START };
    let random_plies = order.setting("random").map_or(unset, |plies| plies as u32);
    let variety = Variety { random_plies, chess960_share: order.number("chess960") as f32 };
    Conditions { openings, variety, adjudication }
}
