//! Choosing positions from games, and what the network should say about each.

use bytemuck::{Pod, Zeroable};
use shakmaty::{Bitboard, CastlingMode, Color, PositionError, Role, Setup, Square};

use super::dice::scramble;
use super::games::PlayedGame;
use crate::board::{Board, Move, Piece};
use crate::cpu::SCALAR;
use crate::eval::bare_king_score;
use crate::search::score::is_decisive;

/// The score that the network's output of 1 stands for: odds of e to 1.
pub(super) const SCALE: f32 = 400.0;
pub(super) const MAX_PIECES: usize = 32;

/// A search's score also holds along its PV. This far, it still rests on some search.
const INHERITED_PLIES: usize = 2;

#[inline(always)]
pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// How a position's target is mixed. The rest is the position's own search.
#[derive(Clone, Copy, Debug)]
pub(super) struct TargetMix {
    /// The share of the later scores.
    pub future: f32,
    /// The share of the game's result.
    pub result: f32,
    /// Deeper games win more surely from the same lead. A result counts as far as it differs from
    /// the forecast of a score so many times larger, so that scores keep their scale.
    pub stretch: f32,
}

/// What became of a position, all as White sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Label {
    pub score: i16,
    /// The later scores, fading into the result: expected points, in 65535ths.
    pub future: u16,
    /// Points, doubled.
    pub result: u8,
    /// 1 if White is to move, or else 0.
    pub white_moves: u8,
}

impl Label {
    /// For a position whose worth to the `mover` is known without a game.
    pub fn of_score(mover: Color, score: i32) -> Self {
        let score = mover.fold_wb(score, -score);
        Self {
            score: score as i16,
            future: (sigmoid(score as f32 / SCALE) * f32::from(u16::MAX)) as u16,
            result: (1 + score.signum()) as u8,
            white_moves: mover.is_white().into(),
        }
    }

    /// The mover's expected points.
    #[inline(always)]
    pub fn target(self, mix: TargetMix) -> f32 {
        let logit = f32::from(self.score) / SCALE;
        let searched = sigmoid(logit);
        let white = searched
            + mix.future * (f32::from(self.future) / f32::from(u16::MAX) - searched)
            + mix.result * (f32::from(self.result) / 2.0 - sigmoid(mix.stretch * logit));
        if self.white_moves == 1 { white } else { 1.0 - white }
    }
}

/// A position and its label, as `docs/training.md` lays them out in a sample file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sample {
    occupied: u64,
    /// Four bits for each piece, in the order of their squares.
    codes: [u64; 2],
    pub label: Label,
    checksum: u16,
}

impl Sample {
    pub fn new(board: &Board, label: Label) -> Self {
        let pieces = board.occupied().into_iter().rev().filter_map(|square| board.piece_at(square));
        let codes = pieces.fold(0u128, |codes, piece| codes << 4 | piece as u128);
        let codes = [codes as u64, (codes >> 64) as u64];
        let sample = Self { occupied: board.occupied().0, codes, label, checksum: 0 };
        Self { checksum: sample.right_checksum(), ..sample }
    }

    fn right_checksum(self) -> u16 {
        let words: [u64; 4] = bytemuck::cast(Self { checksum: 0, ..self });
        let terms = words.into_iter().zip([1, 3, 5, 7]).map(|(word, odd)| word.wrapping_mul(odd));
        (scramble(terms.fold(0, u64::wrapping_add)) >> 48) as u16
    }

    /// Whether one that was read from a file is as it was written.
    pub fn is_intact(&self) -> bool {
        self.checksum == self.right_checksum()
    }

    /// The mover, then the opponent, each with its king.
    #[inline(always)]
    pub fn sides(&self) -> [(Color, Square); 2] {
        let mut kings = [Square::A1; 2];
        for (piece, square) in self.pieces().filter(|(piece, _)| piece.role() == Role::King) {
            kings[piece.color() as usize] = square;
        }
        let mover = Color::from_white(self.label.white_moves == 1);
        [mover, !mover].map(|side| (side, kings[side as usize]))
    }

    /// The position, if it is legal.
    pub fn board(&self) -> Option<Board> {
        let board = self.pieces().map(|(piece, at)| (at, piece.role().of(piece.color()))).collect();
        let setup =
            Setup { board, turn: Color::from_white(self.label.white_moves == 1), ..Setup::empty() };
        let position = setup.position(CastlingMode::Standard);
        Some(Board::from_position(&position.or_else(PositionError::ignore_too_much_material).ok()?))
    }

    /// Any bits give some pieces, so damage that the checksum misses does no harm.
    #[inline(always)]
    pub fn pieces(&self) -> impl Iterator<Item = (Piece, Square)> {
        let mut codes = u128::from(self.codes[1]) << 64 | u128::from(self.codes[0]);
        Bitboard(self.occupied).into_iter().take(MAX_PIECES).filter_map(move |square| {
            let piece = Piece::ALL.get(codes as usize & 15);
            codes >>= 4;
            Some((*piece?, square))
        })
    }
}

/// The game's positions that a network can learn from. Later scores fade by `lambda`.
pub(super) fn samples_of(game: &PlayedGame, lambda: f32) -> Vec<Sample> {
    let (mut board, mut keys, mut samples) = (game.start, Vec::new(), Vec::new());
    for (played, label) in game.moves.iter().zip(labels(game, lambda)) {
        if !board.is_legal(SCALAR, played.mv) {
            break;
        }
        if let Some(label) = label
            && !is_decisive(label.score.into())
            && is_for_the_network(&board, played.mv)
            && !keys.contains(&board.key())
        {
            samples.push(Sample::new(&board, label));
        }
        keys.push(board.key());
        board = board.play(SCALAR, played.mv);
        if board.halfmove_clock() == 0 {
            keys.clear();
        }
    }
    samples
}

/// Checks, promotions and captures are the search's business, but quiescence misses a sacrifice.
fn is_for_the_network(board: &Board, best: Move) -> bool {
    let is_sacrifice = || best.promotion().is_none() && !board.see_at_least(SCALAR, best, 0);
    (!best.is_noisy() || is_sacrifice())
        && !board.in_check()
        && bare_king_score(board).is_none()
        && board.occupied().count() <= MAX_PIECES
}

/// The label before each move that is near a search. Later scores fade by `lambda` with each
/// search: at 0 the future is the next score, and at 1 the result.
pub(super) fn labels(game: &PlayedGame, lambda: f32) -> Vec<Option<Label>> {
    let white_moves = |ply: usize| game.start.turn().is_white() == ply.is_multiple_of(2);
    let (result, mut labels) = (game.result, vec![None; game.moves.len()]);
    let (mut later, mut next_search) = (f32::from(result) / 2.0, game.moves.len());
    for (ply, played) in game.moves.iter().enumerate().rev() {
        let Some(score) = played.score else { continue };
        let score = if white_moves(ply) { score } else { score.saturating_neg() };
        let future = (later * f32::from(u16::MAX)) as u16;
        for heir in (ply..next_search).take(1 + INHERITED_PLIES) {
            let label = Label { score, future, result, white_moves: white_moves(heir).into() };
            labels[heir] = Some(label);
        }
        let searched = sigmoid(f32::from(score) / SCALE);
        (later, next_search) = (searched + lambda * (later - searched), ply);
    }
    labels
}
