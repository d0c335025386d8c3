//! The engine in the other chair, which also gives advice.

use std::time::Duration;

use shakmaty::{Color, Move, Position};

use super::clock::Clocks;
use crate::coach::analyst::Analyst;
use crate::coach::appraisal::Appraisal;
use crate::coach::review::{self, Review};
use crate::engine::{Clock, Engine, EngineError, Limits, Score};
use crate::formats::pgn::PgnGame;
use crate::rules::Game;

/// The time for a move when there are no clocks.
const THINKING_TIME: Duration = Duration::from_secs(1);
/// The most that it then takes at a person's pace.
const PACED_TIME: Duration = Duration::from_secs(3);
/// The search for a piece of advice, or for weighing a draw: some tenths of a second.
const GLANCE_NODES: u64 = 300_000;

pub struct Opponent {
    engine: Engine,
    is_limited: bool,
    /// For a move when there are neither clocks nor `limits`.
    time: Duration,
    /// For its moves. Its advice does not depend on them.
    limits: Option<Limits>,
    warnings: Vec<String>,
}

impl Opponent {
    /// With `elo` it plays at that strength, and `is_paced` then lets it take a person's time.
    pub fn new(
        mut engine: Engine,
        elo: Option<u32>,
        is_paced: bool,
        limits: Option<Limits>,
    ) -> Result<Self, EngineError> {
        engine.set_elo(elo)?;
        engine.options().human_pace = is_paced;
        let time = if is_paced && elo.is_some() { PACED_TIME } else { THINKING_TIME };
        Ok(Self { engine, is_limited: elo.is_some(), time, limits, warnings: Vec::new() })
    }

    pub(super) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Its move, if there is a legal one.
    pub(super) fn think(&mut self, game: &Game, clocks: Option<&Clocks>) -> Option<Move> {
        let limits = match (self.limits.clone(), clocks) {
            (limits, Some(clocks)) => {
                let clock = Clock::new(clocks.running(game.position().turn()));
                limits.unwrap_or_default().clock(clock.increment(clocks.control.increment))
            }
            (limits, None) => limits.unwrap_or(Limits::new().movetime(self.time)),
        };
        let outcome = self.engine.search(game, &limits);
        self.warnings.extend(outcome.warnings);
        outcome.best.map(|best| best.legal())
    }

    /// The best of `allowed`.
    pub(super) fn hint(&mut self, game: &Game, allowed: &[Move]) -> Option<Appraisal> {
        let limits = glance().root_moves(allowed.iter().map(|&m| game.typed(m)));
        self.consult(|analyst| Appraisal::of_best(game, &analyst.opinion(game, &limits)))
    }

    /// The last few plies of `game`, in order.
    pub(super) fn appraise(&mut self, game: &Game, plies: usize) -> Vec<Appraisal> {
        self.consult(|analyst| {
            let appraise = |ply: usize| {
                let mut before = game.clone();
                (ply..game.plies()).for_each(|_| _ = before.undo());
                Appraisal::search(analyst, &before, game.moves()[ply]?, &glance()).ok()
            };
            (game.plies().saturating_sub(plies)..game.plies()).filter_map(appraise).collect()
        })
    }

    pub(super) fn review(&mut self, record: PgnGame) -> Review {
        let limits = Limits::new().nodes(review::DEFAULT_NODES);
        self.at_full_strength(|engine| review::review(engine, record, &limits))
    }

    /// Whether it takes a draw as `color`: when it is worse, or level with little play left.
    pub(super) fn accepts_draw(&mut self, game: &Game, color: Color) -> bool {
        let position = game.position();
        let for_mover = match self.at_full_strength(|it| it.search(game, &glance())).score() {
            Score::Cp(centipawns) => centipawns,
            Score::Mate(1..) => i32::MAX,
            Score::Mate(_) => -i32::MAX,
        };
        let score = if position.turn() == color { for_mover } else { -for_mover };
        let is_late = position.fullmoves().get() > 30 || position.board().occupied().count() <= 10;
        score <= -100 || (is_late && score <= 15)
    }

    fn consult<T>(&mut self, ask: impl FnOnce(&mut Analyst) -> T) -> T {
        let (answer, warnings) = self.at_full_strength(|engine| {
            let mut analyst = Analyst::new(engine);
            (ask(&mut analyst), analyst.warnings)
        });
        self.warnings.extend(warnings);
        answer
    }

    fn at_full_strength<T>(&mut self, work: impl FnOnce(&mut Engine) -> T) -> T {
        let answer = self.engine.impartially(work);
        if self.is_limited || self.limits.is_some() {
            // What the full search saw must not make the weakened one stronger.
            self.engine.clear_hash();
        }
        answer
    }
}

fn glance() -> Limits {
    Limits::new().nodes(GLANCE_NODES)
}
