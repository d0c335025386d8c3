//! Choosing positions from games, and what the network should say about each.

use bytemuck::Zeroable;
use shakmaty::{Bitboard, Color, Role, Square};

use super::games::PlayedGame;
use crate::board::{Board, Piece};
use crate::cpu::SCALAR;
use crate::eval::bare_king_score;
use crate::search::score::is_decisive;

/// The score that the network's output of 1 stands for: odds of e to 1.
pub(super) const SCALE: f32 = 400.0;

/// A search's score also holds along its best line. This far, it still rests on some search.
const INHERITED_PLIES: usize = 2;

/// How a position's target is mixed.
#[derive(Clone, Copy, Debug)]
pub struct TargetMix {
    /// The share of what happened next, as against the position's own search.
    pub future_share: f32,
    /// How slowly later scores fade from that future: 0 is the next score alone, 1 the result.
    pub lambda: f32,
}

/// A position and its target, in 32 bytes.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Sample {
    occupied: u64,
    /// Four bits for each man, in the order of their squares.
    men: [u64; 2],
    /// The mover's expected share of the point.
    pub target: f32,
    kings: [u8; 2],
    white_moves: bool,
}

impl Sample {
    pub fn new(board: &Board, target: f32) -> Self {
        let pieces = board.occupied().into_iter().rev().filter_map(|square| board.piece_at(square));
        let men = pieces.fold(0u128, |men, piece| men << 4 | piece as u128);
        Self {
            occupied: board.occupied().0,
            men: [men as u64, (men >> 64) as u64],
            target,
            kings: [Color::Black, Color::White].map(|color| board.king(color) as u8),
            white_moves: board.turn().is_white(),
        }
    }

    /// The mover, then the opponent, each with its king.
    #[inline(always)]
    pub fn sides(&self) -> [(Color, Square); 2] {
        let mover = Color::from_white(self.white_moves);
        [mover, !mover].map(|side| (side, Square::new(self.kings[side as usize].into())))
    }

    #[inline(always)]
    pub fn men(&self) -> impl Iterator<Item = (Piece, Square)> {
        let mut men = u128::from(self.men[1]) << 64 | u128::from(self.men[0]);
        Bitboard(self.occupied).into_iter().map(move |square| {
            let piece = Piece::ALL[men as usize & 15];
            men >>= 4;
            (piece, square)
        })
    }
}

#[inline(always)]
pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

impl TargetMix {
    /// Adds the game's quiet positions to `samples`. The network is never asked about a position in
    /// check, and captures are the search's business.
    pub(super) fn extract(self, game: &PlayedGame, samples: &mut Vec<Sample>) {
        let (mut board, mut keys) = (game.start, Vec::new());
        for (turn, target) in game.moves.iter().zip(self.of_moves(game)) {
            if !board.is_legal(SCALAR, turn.mv) {
                return;
            }
            let quiet = !board.in_check() && !turn.mv.is_noisy();
            let fresh = bare_king_score(&board).is_none() && !keys.contains(&board.key());
            if let Some(target) = target.filter(|_| quiet && fresh) {
                samples.push(Sample::new(&board, target));
            }
            keys.push(board.key());
            if turn.mv.is_capture() || board.mover(turn.mv).role() == Role::Pawn {
                keys.clear();
            }
            board = board.play(SCALAR, turn.mv);
        }
    }

    /// The target before each turn, for its mover. There is none where a mate has been seen.
    pub(super) fn of_moves(self, game: &PlayedGame) -> Vec<Option<f32>> {
        let white_ends = game.start.turn().is_white() == (game.moves.len() % 2 == 1);
        let mut future = f32::from(if white_ends { game.result } else { 2 - game.result }) / 2.0;
        let (mut targets, mut next_search) = (vec![None; game.moves.len()], game.moves.len());
        for (ply, turn) in game.moves.iter().enumerate().rev() {
            if let Some(score) = turn.score {
                let searched = sigmoid(f32::from(score) / SCALE);
                let mut target = searched + self.future_share * (future - searched);
                for heir in targets[ply..next_search].iter_mut().take(1 + INHERITED_PLIES) {
                    *heir = (!is_decisive(score.into())).then_some(target);
                    target = 1.0 - target;
                }
                (future, next_search) = (searched + self.lambda * (future - searched), ply);
            }
            future = 1.0 - future;
        }
        targets
    }
}
