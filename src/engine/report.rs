//! The position being searched, and the search's lines as people and clients should see them.

use shakmaty::{CastlingMode, Position};

use super::{Bound, Line, Score, Wdl};
use crate::board::{self, Board};
use crate::cpu::SCALAR;
use crate::eval::WdlModel;
use crate::rules::{Game, Move, dead};
use crate::search;
use crate::search::score::{self, TABLEBASE_WIN};
use crate::tablebase::{self, RankedMove};

/// The plies without a capture or pawn move that draw a game.
pub const FIFTY_MOVES: u32 = 100;
/// How a tablebase win is shown, less the plies until the tables are reached.
const TABLEBASE_CP: i32 = 20_000;
/// No mere evaluation may pass for a tablebase win.
const MAX_EVALUATION_CP: i32 = 10_000;

const WON: Wdl = Wdl { win: 1000, draw: 0, loss: 0 };
const DRAWN: Wdl = Wdl { win: 0, draw: 1000, loss: 0 };
const LOST: Wdl = Wdl { win: 0, draw: 0, loss: 1000 };

pub struct Root {
    pub board: Board,
    /// The positions that could still be repeated, oldest first.
    pub earlier_keys: Vec<u64>,
    /// What the tablebases say of each move; empty if they say nothing.
    pub ranked: Vec<RankedMove>,
    /// Whether the side to move, and then the other side, is proved unable ever to mate.
    cannot_win: [bool; 2],
    notation: CastlingMode,
    model: WdlModel,
}

impl Root {
    pub fn new(game: &Game, model: WdlModel) -> Self {
        let position = game.position();
        let reversible =
            game.moves().iter().rev().take(position.halfmoves().min(FIFTY_MOVES) as usize);
        let reach = reversible.take_while(|mv| mv.is_some()).count();
        let earlier = &game.positions()[game.plies() - reach..game.plies()];
        Self {
            board: Board::from_position(position),
            earlier_keys: earlier
                .iter()
                .map(|position| Board::from_position(position).key())
                .collect(),
            ranked: Vec::new(),
            cannot_win: [position.turn(), !position.turn()]
                .map(|side| dead::can_never_mate(position, side)),
            notation: position.castles().mode(),
            model,
        }
    }

    pub fn ranking_of(&self, mv: board::Move) -> Option<&RankedMove> {
        self.ranked.iter().find(|ranked| ranked.mv == mv)
    }

    pub fn show_move(&self, mv: board::Move) -> Move {
        Move::new(self.board.to_shakmaty_move(mv), self.notation)
    }

    pub fn show_line(&self, line: &search::PvLine) -> Line {
        let is_dead = self.cannot_win == [true; 2];
        let known = if is_dead { Some((Score::Cp(0), DRAWN)) } else { self.table_score(line) };
        let (score, wdl) = known.unwrap_or_else(|| self.possible(self.show_score(line.score)));
        let bound = match line.bound {
            search::Bound::Lower if known.is_none() => Bound::Lower,
            search::Bound::Upper if known.is_none() => Bound::Upper,
            _ => Bound::Exact,
        };
        let (depth, seldepth) = (line.depth, line.seldepth.max(line.depth.min(1)));
        Line { depth, seldepth, score, bound, wdl, pv: self.playable(&line.pv) }
    }

    /// The line for when there is no search to tell of: `mv`, or the end of the game.
    pub fn bare_line(&self, mv: Option<board::Move>) -> Line {
        let mated = mv.is_none() && self.board.in_check();
        let (score, wdl) = if mated { (Score::Mate(0), LOST) } else { (Score::Cp(0), DRAWN) };
        let pv = mv.map(|mv| self.show_move(mv)).into_iter().collect();
        Line { depth: 0, seldepth: 0, score, bound: Bound::Exact, wdl, pv }
    }

    /// The tables know better than the search, unless it has found the mate.
    fn table_score(&self, line: &search::PvLine) -> Option<(Score, Wdl)> {
        let outcome = self.ranking_of(line.pv[0])?.outcome?;
        match (outcome, score::moves_to_mate(line.score)) {
            (tablebase::Wdl::Win, Some(1..)) | (tablebase::Wdl::Loss, Some(..0)) => None,
            (tablebase::Wdl::Win, _) => Some((Score::Cp(TABLEBASE_CP), WON)),
            (tablebase::Wdl::Loss, _) => Some((Score::Cp(-TABLEBASE_CP), LOST)),
            _ => Some((Score::Cp(0), DRAWN)),
        }
    }

    /// A side that can never mate is not ahead, and has no chance to win.
    fn possible(&self, (score, wdl): (Score, Wdl)) -> (Score, Wdl) {
        match (self.cannot_win, score) {
            ([true, _], Score::Cp(cp)) => {
                (Score::Cp(cp.min(0)), Wdl { win: 0, draw: wdl.draw + wdl.win, ..wdl })
            }
            ([_, true], Score::Cp(cp)) => {
                (Score::Cp(cp.max(0)), Wdl { loss: 0, draw: wdl.draw + wdl.loss, ..wdl })
            }
            _ => (score, wdl),
        }
    }

    fn show_score(&self, score: search::Score) -> (Score, Wdl) {
        if score::is_decisive(score) {
            let plies = TABLEBASE_WIN - score.abs();
            let in_tables = Score::Cp(score.signum() * (TABLEBASE_CP - plies));
            let shown = score::moves_to_mate(score).map_or(in_tables, Score::Mate);
            return (shown, if score > 0 { WON } else { LOST });
        }
        let centipawns = self.model.centipawns(score, &self.board);
        let [win, draw, loss] = self.model.per_mille(score, &self.board);
        (
            Score::Cp(centipawns.clamp(-MAX_EVALUATION_CP, MAX_EVALUATION_CP)),
            Wdl { win, draw, loss },
        )
    }

    /// `pv` as far as a game could follow it: clients warn of a line that runs past a draw.
    pub fn playable(&self, pv: &[board::Move]) -> Vec<Move> {
        let (mut board, mut keys) = (self.board, self.earlier_keys.clone());
        let mut moves = Vec::with_capacity(pv.len());
        for &mv in pv {
            moves.push(Move::new(board.to_shakmaty_move(mv), self.notation));
            keys.push(board.key());
            board = board.play(SCALAR, mv);
            let third_time = keys.iter().filter(|&&key| key == board.key()).count() >= 2;
            let fifty_moves = board.halfmove_clock() >= FIFTY_MOVES;
            if third_time || fifty_moves || board.is_insufficient_material() {
                break;
            }
        }
        moves
    }
}
