//! Playing a whole game inside the process.

use std::sync::Arc;

use shakmaty::Color;

use super::games::{PlayedGame, ScoredMove};
use super::openings::Variety;
use super::player::NodePlayer;
use super::{Monitor, OpeningSet, Result};
use crate::board::{Board, Move};
use crate::cpu::SCALAR;
use crate::eval::{Network, bare_king_score};
use crate::search::Score;
use crate::search::score::is_decisive;

const MAX_GAME_PLIES: usize = 400;
/// After so many starts that gave nothing, there is no hope of the next.
pub(super) const MAX_FRUITLESS_STARTS: u64 = 500;

/// `None` for a draw.
type Winner = Option<Color>;

/// When a game is dropped, or ended early: the settings of a recipe's `adjudicate`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Adjudication {
    /// A start that scores beyond this teaches little.
    pub lopsided: Score,
    pub win: Score,
    pub win_plies: usize,
    pub draw: Score,
    pub draw_plies: usize,
    pub draw_from: usize,
    /// Shallow players seldom find a plan after so many plies with no capture or pawn move.
    pub clock: usize,
    /// The share of self-play that goes on, so that the network sees how won games are finished.
    pub played_out: f32,
}

impl Adjudication {
    pub const USUAL: Self = Self {
        lopsided: 700,
        win: 1500,
        win_plies: 4,
        draw: 8,
        draw_plies: 16,
        draw_from: 40,
        clock: 70,
        played_out: 0.1,
    };
}

/// How games begin and end.
#[derive(Clone, Copy)]
pub(super) struct Conditions<'a> {
    pub openings: &'a OpeningSet,
    pub variety: Variety,
    pub adjudication: Adjudication,
}

impl Conditions<'_> {
    pub fn warn_if_lopsided(&self, network: &Arc<Network>, monitor: Monitor) -> Result<()> {
        self.openings.warn_if_lopsided(network, self.adjudication.lopsided, monitor.warn)
    }
}

/// How one game is run.
#[derive(Clone, Copy)]
pub(super) struct Referee {
    pub adjudication: Adjudication,
    /// Call no game won before a mate is seen or a king is bare.
    pub play_out: bool,
    /// Play no game from a start that is already decided.
    pub drop_lopsided: bool,
    /// How many plies of each search's PV are played. Above 1, it is for a single player.
    pub stride: usize,
}

impl Referee {
    /// For a game whose result counts.
    pub const MATCH: Self = Self {
        adjudication: Adjudication::USUAL,
        play_out: false,
        drop_lopsided: false,
        stride: 1,
    };

    /// Plays from `start`. The `players` take turns, so a single one plays both sides.
    pub fn play(self, start: Board, players: &mut [NodePlayer]) -> Option<PlayedGame> {
        players.iter_mut().for_each(NodePlayer::new_game);
        let mut game = GameInProgress { board: start, earlier_keys: Vec::new(), moves: Vec::new() };
        let (mut nodes, mut forecast) = (0, Forecast::default());
        let winner = loop {
            let (board, ply, clock) = (game.board, game.moves.len(), game.earlier_keys.len());
            let player = &mut players[ply % players.len()];
            let Some((line, spent)) = player.think(&board, &game.earlier_keys) else {
                break board.in_check().then_some(!board.turn());
            };
            if self.drop_lopsided
                && ply == 0
                && (game.is_drawn() || line.score.abs() > self.adjudication.lopsided)
            {
                return None;
            }
            if game.is_drawn() {
                break None;
            }
            nodes += spent;
            game.play(line.pv[0], Some(line.score as i16));
            let likely = self.likely_winner(&board, line.score);
            if let Some(winner) = forecast.update(likely, ply, &self.adjudication) {
                break winner;
            }
            if clock >= self.adjudication.clock || ply + 1 >= MAX_GAME_PLIES {
                break None;
            }
            if self.stride > 1 {
                game.follow(&line.pv[1..], self.stride - 1);
            }
        };
        let result = winner.map_or(1, |winner| winner.fold_wb(2, 0));
        Some(PlayedGame { start, moves: game.moves, result, nodes })
    }

    /// The result that the mover's `score` points to, if it points to any.
    fn likely_winner(&self, board: &Board, score: Score) -> Option<Winner> {
        let end_in_sight = || is_decisive(score) || bare_king_score(board).is_some();
        if score.abs() >= self.adjudication.win && (!self.play_out || end_in_sight()) {
            return Some(Some(if score > 0 { board.turn() } else { !board.turn() }));
        }
        (score.abs() <= self.adjudication.draw).then_some(None)
    }
}

struct GameInProgress {
    board: Board,
    /// Since the last capture or pawn move.
    earlier_keys: Vec<u64>,
    moves: Vec<ScoredMove>,
}

impl GameInProgress {
    fn play(&mut self, mv: Move, score: Option<i16>) {
        self.moves.push(ScoredMove { mv, score });
        self.earlier_keys.push(self.board.key());
        self.board = self.board.play(SCALAR, mv);
        if self.board.halfmove_clock() == 0 {
            self.earlier_keys.clear();
        }
    }

    /// Plays so many `plies` of `line`, and on through checks and captures: the next search is of
    /// use in training only if its position is quiet.
    fn follow(&mut self, line: &[Move], plies: usize) {
        for (played, &mv) in line.iter().enumerate() {
            if self.is_drawn() || (played >= plies && !mv.is_noisy() && !self.board.in_check()) {
                return;
            }
            self.play(mv, None);
        }
    }

    fn is_drawn(&self) -> bool {
        let Self { board, earlier_keys, .. } = self;
        let occurrences = earlier_keys.iter().filter(|&&key| key == board.key()).count() + 1;
        occurrences >= 3 || board.halfmove_clock() >= 100 || board.is_insufficient_material()
    }
}

/// What the latest scores have all pointed to, and since which ply.
#[derive(Default)]
struct Forecast {
    likely: Option<Winner>,
    since: usize,
}

impl Forecast {
    /// Takes in what a score points to, and gives that once it has stood for long enough.
    fn update(
        &mut self,
        likely: Option<Winner>,
        ply: usize,
        rules: &Adjudication,
    ) -> Option<Winner> {
        if likely != self.likely {
            *self = Self { likely, since: ply };
        }
        let plies = ply + 1 - self.since;
        likely.filter(|winner| match winner {
            Some(_) => plies >= rules.win_plies,
            None => plies >= rules.draw_plies && ply >= rules.draw_from,
        })
    }
}
