//! Playing a whole game inside the process.

use shakmaty::Color;

use super::games::{PlayedGame, ScoredMove};
use super::player::NodePlayer;
use crate::board::{Board, Move};
use crate::cpu::SCALAR;
use crate::search::Score;

/// A start that is already this lopsided teaches little.
const MAX_OPENING_SCORE: Score = 900;
const WIN_SCORE: Score = 1400;
const WIN_PLIES: usize = 3;
const DRAW_SCORE: Score = 12;
const DRAW_PLIES: usize = 12;
const DRAW_FROM_PLY: usize = 40;

/// The winner, or `None` for a draw.
type Winner = Option<Color>;

/// How a game is run.
#[derive(Clone, Copy)]
pub(super) struct Referee {
    /// End a game whose scores leave no doubt.
    pub adjudicate: bool,
    /// Play no game from a start that is already decided.
    pub reject_lopsided: bool,
    /// How many plies of each search's line are played. Above 1, it is for a single player.
    pub stride: usize,
}

impl Referee {
    /// For a game whose result counts.
    pub const MATCH: Self = Self { adjudicate: true, reject_lopsided: false, stride: 1 };

    /// Plays from `start`. The `players` take turns, so a single one plays both sides.
    pub fn play(self, start: Board, players: &mut [NodePlayer]) -> Option<PlayedGame> {
        players.iter_mut().for_each(NodePlayer::new_game);
        let mut game = GameInProgress { board: start, earlier_keys: Vec::new(), moves: Vec::new() };
        let (mut nodes, mut forecast) = (0, Forecast::default());
        let winner = loop {
            let (mover, ply) = (game.board.turn(), game.moves.len());
            let player = &mut players[ply % players.len()];
            let Some((line, spent)) = player.think(&game.board, &game.earlier_keys) else {
                break game.board.in_check().then_some(!mover);
            };
            if game.is_drawn() {
                break None;
            }
            if self.reject_lopsided && ply == 0 && line.score.abs() > MAX_OPENING_SCORE {
                return None;
            }
            nodes += spent;
            game.play(line.pv[0], Some(line.score as i16));
            if let Some(outcome) = forecast.update(mover, line.score, ply)
                && self.adjudicate
            {
                break outcome;
            }
            if self.stride > 1 {
                game.follow(&line.pv[1..], self.stride - 1);
            }
        };
        let result = winner.map_or(1, |winner| winner.fold_wb(2, 0));
        Some(PlayedGame { start, moves: game.moves, result, nodes })
    }
}

struct GameInProgress {
    board: Board,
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
    outcome: Option<Winner>,
    since: usize,
}

impl Forecast {
    /// Takes in a score, and gives the outcome once it has stood for long enough.
    fn update(&mut self, mover: Color, score: Score, ply: usize) -> Option<Winner> {
        let outcome = match score.abs() {
            WIN_SCORE.. => Some(Some(if score > 0 { mover } else { !mover })),
            ..=DRAW_SCORE => Some(None),
            _ => None,
        };
        if outcome != self.outcome {
            *self = Self { outcome, since: ply };
        }
        outcome.filter(|winner| match winner {
            Some(_) => ply - self.since >= WIN_PLIES,
            None => ply - self.since >= DRAW_PLIES && ply >= DRAW_FROM_PLY,
        })
    }
}
